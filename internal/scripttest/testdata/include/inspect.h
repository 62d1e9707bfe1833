/* Looks at a class without going through the runtime, which might change it. */
#pragma once

#pragma clang diagnostic ignored "-Warc-bridge-casts-disallowed-in-nonarc"

#include "check.h"
#include <objc/NSObject.h>
#include <objc/objc-internal.h>

/* A class by its symbol: no message is sent and nothing is realized. */
#ifdef __arm64__
#define LOAD_ADDRESS(symbol) "adrp %0, " symbol "@GOTPAGE\n ldr %0, [%0, " symbol "@GOTPAGEOFF]"
#else
#define LOAD_ADDRESS(symbol) "movq " symbol "@GOTPCREL(%%rip), %0"
#endif
#define SYMBOL(name) ((__bridge Class)({ void *address_; __asm__(LOAD_ADDRESS("_OBJC_CLASS_$_" #name) : "=r"(address_)); address_; }))

static inline uintptr_t dataWord(Class cls) { return ((uintptr_t *)(__bridge void *)cls)[4]; }
static inline int isRealized(Class cls) { return dataWord(cls) >> 63; }
static inline int hasExtension(Class cls) {
    return isRealized(cls) && ((uintptr_t *)(dataWord(cls) & 0x7ffffffffff8))[1] & 1;
}

#define CALL(type, receiver, sel) ((type (*)(id, SEL))objc_msgSend)(receiver, sel)
#define NAMED(name) sel_registerName(name)

static inline long one(id self, SEL sel) { return 1; }
static inline long two(id self, SEL sel) { return 2; }
static inline long three(id self, SEL sel) { return 3; }
