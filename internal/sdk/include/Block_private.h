// The layout of blocks and of __block variables.
#pragma once

#include <Block.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  BLOCK_DEALLOCATING = 1,
  BLOCK_REFCOUNT_MASK = 0xfffe,
  BLOCK_IS_NOESCAPE = 1 << 23,
  BLOCK_NEEDS_FREE = 1 << 24,
  BLOCK_HAS_COPY_DISPOSE = 1 << 25,
  BLOCK_HAS_CTOR = 1 << 26,
  BLOCK_IS_GLOBAL = 1 << 28,
  BLOCK_USE_STRET = 1 << 29,
  BLOCK_HAS_SIGNATURE = 1 << 30,
  BLOCK_HAS_EXTENDED_LAYOUT = (int)(1U << 31),
};

// The parts of a descriptor follow each other; flags say which are present.
struct Block_descriptor_1 {
  uintptr_t reserved;
  uintptr_t size;
};
struct Block_descriptor_2 {
  void (*copy)(void *to, const void *from);
  void (*dispose)(const void *block);
};
struct Block_descriptor_3 {
  const char *signature;
  const char *layout;
};

struct Block_layout {
  void *isa;
  volatile int32_t flags;
  int32_t reserved;
  void (*invoke)(void *block, ...);
  struct Block_descriptor_1 *descriptor;
};

enum { BLOCK_BYREF_NEEDS_FREE = 1 << 24, BLOCK_BYREF_HAS_COPY_DISPOSE = 1 << 25 };

struct Block_byref {
  void *isa;
  struct Block_byref *forwarding;
  volatile int32_t flags;
  uint32_t size;
};

// The kinds that _Block_object_assign and _Block_object_dispose take.
enum {
  BLOCK_FIELD_IS_OBJECT = 3,
  BLOCK_FIELD_IS_BLOCK = 7,
  BLOCK_FIELD_IS_BYREF = 8,
  BLOCK_FIELD_IS_WEAK = 16,
  BLOCK_BYREF_CALLER = 128,
};

BLOCK_EXPORT void *_NSConcreteMallocBlock[32];
BLOCK_EXPORT size_t Block_size(void *block);
BLOCK_EXPORT bool _Block_has_signature(void *block);
BLOCK_EXPORT const char *_Block_signature(void *block);
BLOCK_EXPORT bool _Block_use_stret(void *block);
BLOCK_EXPORT bool _Block_tryRetain(const void *block);
BLOCK_EXPORT bool _Block_isDeallocating(const void *block);
