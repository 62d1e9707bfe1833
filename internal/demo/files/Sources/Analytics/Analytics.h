#import <UIKit/UIKit.h>

@interface Tracker : NSObject
+ (void)trackScreen:(UIViewController *)screen;
@end
