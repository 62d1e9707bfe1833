#import <UIKit/UIKit.h>

@protocol Themed
- (UIColor *)tint;
@end

@interface Card : NSObject <Themed>
+ (void)registerKind:(Class)kind;
@end

@interface Theme : NSObject
@end

@interface Badge : NSObject
@end

@interface UIColor (Hex)
/// Takes 0xRRGGBB.
+ (UIColor *)colorWithHex:(unsigned)hex;
@end
