// A class gets a class_rw_ext only when its lists change.
#import <objc/NSObject.h>
#import <objc/runtime.h>
#import <stdio.h>

@interface Plain : NSObject
@end
@implementation Plain
- (void)own {}
@end

@interface Extended : NSObject
@end
@implementation Extended
- (void)own {}
@end
@implementation Extended (More)
- (void)added {}
@end

static void show(Class cls) {
    uintptr_t *rw = (uintptr_t *)(((uintptr_t *)cls)[4] & 0x7ffffffffff8);
    printf("%s: class -> rw -> %sro\n", class_getName(cls), rw[1] & 1 ? "rw_ext -> " : "");
}

int main(void) {
    show([Plain class]);
    show([Extended class]);
}
