// Five classes, each realized for another reason. Try --trace with their names.
#import <objc/NSObject.h>
#import <stdio.h>

@interface Eager : NSObject
@end
@implementation Eager
+ (void)load {}
@end

@interface Parent : NSObject
@end
@implementation Parent
@end

@interface Child : Parent
@end
@implementation Child
+ (void)load {}
@end

@interface Extended : NSObject
@end
@implementation Extended
@end
@implementation Extended (Hook)
+ (void)load {}
@end

@interface Lazy : NSObject
@end
@implementation Lazy
@end

static id makeLazy(void) { return [Lazy new]; }

int main(void) {
    fputs("main\n", stderr);
    makeLazy();
}
