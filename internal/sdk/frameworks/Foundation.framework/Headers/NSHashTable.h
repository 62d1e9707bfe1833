// A set that may hold its members weakly.
#pragma once

#include <Foundation/NSEnumerator.h>
#include <Foundation/NSPointerFunctions.h>

#define NSHashTableStrongMemory NSPointerFunctionsStrongMemory
#define NSHashTableWeakMemory NSPointerFunctionsWeakMemory
#define NSHashTableObjectPointerPersonality NSPointerFunctionsObjectPointerPersonality
#define NSHashTableCopyIn NSPointerFunctionsCopyIn

@interface NSHashTable<ObjectType> : NSObject <NSFastEnumeration>
+ (instancetype)weakObjectsHashTable;
+ (instancetype)hashTableWithOptions:(NSPointerFunctionsOptions)options;
- (instancetype)initWithOptions:(NSPointerFunctionsOptions)options capacity:(NSUInteger)capacity;
@property(readonly) NSUInteger count;
@property(readonly, copy) NSArray<ObjectType> *allObjects;
@property(nonatomic, readonly) ObjectType anyObject;
- (ObjectType)member:(ObjectType)object;
- (BOOL)containsObject:(ObjectType)object;
- (void)addObject:(ObjectType)object;
- (void)removeObject:(ObjectType)object;
- (void)removeAllObjects;
- (NSEnumerator<ObjectType> *)objectEnumerator;
@end
