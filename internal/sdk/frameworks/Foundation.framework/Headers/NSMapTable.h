// A dictionary that may hold its keys or values weakly.
#pragma once

#include <Foundation/NSEnumerator.h>
#include <Foundation/NSPointerFunctions.h>

#define NSMapTableStrongMemory NSPointerFunctionsStrongMemory
#define NSMapTableWeakMemory NSPointerFunctionsWeakMemory
#define NSMapTableObjectPointerPersonality NSPointerFunctionsObjectPointerPersonality
#define NSMapTableCopyIn NSPointerFunctionsCopyIn

@interface NSMapTable<KeyType, ObjectType> : NSObject <NSFastEnumeration>
+ (instancetype)strongToStrongObjectsMapTable;
+ (instancetype)strongToWeakObjectsMapTable;
+ (instancetype)weakToStrongObjectsMapTable;
+ (instancetype)weakToWeakObjectsMapTable;
+ (instancetype)mapTableWithKeyOptions:(NSPointerFunctionsOptions)keys valueOptions:(NSPointerFunctionsOptions)values;
- (instancetype)initWithKeyOptions:(NSPointerFunctionsOptions)keys valueOptions:(NSPointerFunctionsOptions)values capacity:(NSUInteger)capacity;
@property(readonly) NSUInteger count;
- (ObjectType)objectForKey:(KeyType)key;
- (void)setObject:(ObjectType)object forKey:(KeyType)key;
- (void)removeObjectForKey:(KeyType)key;
- (void)removeAllObjects;
- (NSEnumerator<KeyType> *)keyEnumerator;
- (NSEnumerator<ObjectType> *)objectEnumerator;
@end
