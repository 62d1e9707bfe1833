// Garbage collection is gone. Programs that still ask are told that it is off.
#pragma once

#include <objc/objc.h>
#include <string.h>

enum {
  OBJC_RATIO_COLLECTION = 0,
  OBJC_GENERATIONAL_COLLECTION = 1,
  OBJC_FULL_COLLECTION = 2,
  OBJC_EXHAUSTIVE_COLLECTION = 3,
  OBJC_COLLECT_IF_NEEDED = 1 << 3,
  OBJC_WAIT_UNTIL_DONE = 1 << 4,
};

static inline BOOL objc_collectingEnabled(void) { return NO; }
static inline BOOL objc_is_finalized(void *obj __attribute__((unused))) { return NO; }
static inline void objc_collect(unsigned long options __attribute__((unused))) {}
static inline void objc_clear_stack(unsigned long options __attribute__((unused))) {}
static inline void objc_registerThreadWithCollector(void) {}
static inline void objc_unregisterThreadWithCollector(void) {}
static inline void *objc_memmove_collectable(void *to, const void *from, size_t size) { return memmove(to, from, size); }
