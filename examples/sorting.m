// Realization sorts a method list by the addresses of its selectors.
#import <objc/NSObject.h>
#import <objc/runtime.h>
#import <stdio.h>

@interface Shape : NSObject
@end

@implementation Shape
- (id)init { return self; }
- (void)draw {}
- (NSUInteger)hash { return 0; }
- (void)move {}
@end

struct methods { uint32_t flags, count; struct { const char *name, *types; void *imp; } at[]; };
struct ro { uint32_t flags, start, size, reserved; void *layout, *name; struct methods *methods; };
struct class { void *isa, *superclass, *cache[2]; struct ro *ro; };

static void show(const char *when, struct methods *list) {
    printf("%s:", when);
    for (uint32_t i = 0; i < list->count; i++) printf(" %s", list->at[i].name);
    printf(" (%s)\n", (list->flags & 3) == 3 ? "sorted" : "as compiled");
}

int main(void) {
    // Listing an image's classes realizes none, so the data word is still the class_ro.
    __block struct methods *list;
    objc_enumerateClasses(NULL, "Shape", nil, Nil, ^(Class cls, BOOL *stop) { list = ((struct class *)cls)->ro->methods; });
    show("before", list);
    [Shape class];
    show("after", list);
}
