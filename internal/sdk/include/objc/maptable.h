/* Reading an NXMapTable with string keys, such as the runtime's table of classes. */
#pragma once

#include <objc/objc.h>

typedef struct _NXMapTable {
  const struct _NXMapTablePrototype *prototype;
  unsigned count;
  unsigned nbBucketsMinusOne;
  void *buckets; /* pairs of key and value */
} NXMapTable;

typedef struct {
  int index;
} NXMapState;

/* The key of an empty pair. */
#define NX_MAPNOTAKEY ((void *)(-1))

OBJC_EXPORT unsigned NXCountMapTable(NXMapTable *table);
OBJC_EXPORT void *NXMapGet(NXMapTable *table, const void *key);
OBJC_EXPORT void *NXMapMember(NXMapTable *table, const void *key, void **value);
OBJC_EXPORT NXMapState NXInitMapState(NXMapTable *table);
OBJC_EXPORT int NXNextMapState(NXMapTable *table, NXMapState *state, const void **key, const void **value);
