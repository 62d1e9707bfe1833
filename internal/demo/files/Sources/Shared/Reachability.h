#import <objc/NSObject.h>

@interface Reachability : NSObject
+ (Reachability *)shared;
@property BOOL online;
@end
