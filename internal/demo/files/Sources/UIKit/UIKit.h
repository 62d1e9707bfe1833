// The little of UIKit that the demo uses.
#import <objc/NSObject.h>

@interface UIResponder : NSObject
@end

@interface UIViewController : UIResponder
- (void)viewDidLoad;
- (void)viewDidAppear:(BOOL)animated;
@end

@interface UIColor : NSObject
+ (UIColor *)colorWithRed:(double)red green:(double)green blue:(double)blue alpha:(double)alpha;
@end

int UIApplicationMain(int argc, char **argv, id principalClassName, id delegateClassName);
