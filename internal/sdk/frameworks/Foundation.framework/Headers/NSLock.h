// Locks and conditions.
#pragma once

#include <Foundation/NSDate.h>

@protocol NSLocking
- (void)lock;
- (void)unlock;
@end

#define __NS_LOCK                       \
  @property(copy) NSString *name;       \
  -(BOOL)tryLock;                       \
  -(BOOL)lockBeforeDate:(NSDate *)limit;

@interface NSLock : NSObject <NSLocking>
__NS_LOCK
@end

@interface NSRecursiveLock : NSObject <NSLocking>
__NS_LOCK
@end

@interface NSConditionLock : NSObject <NSLocking>
__NS_LOCK
- (instancetype)initWithCondition:(NSInteger)condition;
@property(readonly) NSInteger condition;
- (void)lockWhenCondition:(NSInteger)condition;
- (void)unlockWithCondition:(NSInteger)condition;
@end

#undef __NS_LOCK

@interface NSCondition : NSObject <NSLocking>
@property(copy) NSString *name;
- (void)wait;
- (BOOL)waitUntilDate:(NSDate *)limit;
- (void)signal;
- (void)broadcast;
@end
