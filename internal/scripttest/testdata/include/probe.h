/* Objects that tell when they die, and the runtime's functions on plain pointers,
   which ARC leaves alone. */
#pragma once

#include "check.h"
#include <objc/NSObject.h>
#include <objc/objc-internal.h>

/* Each death appends the probe's letter to the trail. */
static char trail[256];
static inline void mark(char letter) {
    size_t end = strlen(trail);
    if (end + 1 < sizeof trail) trail[end] = letter, trail[end + 1] = 0;
}
#define CHECK_TRAIL(want) do { CHECK_STR(trail, want); trail[0] = 0; } while (0)

@interface Probe : NSObject { @public char letter; }
@end
@implementation Probe
+ (instancetype)new:(char)letter {
    Probe *probe = [self new];
    probe->letter = letter;
    return probe;
}
- (void)dealloc {
    if (letter) mark(letter);
    SUPER_DEALLOC();
}
@end

#if __has_feature(objc_arc)
#define RAW(object) ((__bridge void *)(object))
#else
#define RAW(object) ((void *)(object))
#endif
#define ISA(object) (*(uintptr_t *)RAW(object))
#define SEND(type, receiver, name) ((type (*)(void *, SEL))objc_msgSend)(RAW(receiver), sel_registerName(name))
#define COUNT(object) SEND(unsigned long, object, "retainCount")
