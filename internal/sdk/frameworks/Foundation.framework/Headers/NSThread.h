// Threads.
#pragma once

#include <Foundation/NSDate.h>
#include <Foundation/NSDictionary.h>

@interface NSThread : NSObject
@property(class, readonly, strong) NSThread *currentThread, *mainThread;
@property(class, readonly) BOOL isMainThread;
@property(class, readonly, copy) NSArray<NSString *> *callStackSymbols;
@property(class, readonly, copy) NSArray<NSNumber *> *callStackReturnAddresses;
+ (void)detachNewThreadSelector:(SEL)sel toTarget:(id)target withObject:(id)argument;
+ (void)detachNewThreadWithBlock:(void (^)(void))block;
+ (void)sleepForTimeInterval:(NSTimeInterval)seconds;
+ (void)sleepUntilDate:(NSDate *)date;
+ (void)exit;
- (instancetype)initWithTarget:(id)target selector:(SEL)sel object:(id)argument;
- (instancetype)initWithBlock:(void (^)(void))block;
@property(copy) NSString *name;
@property(readonly, retain) NSMutableDictionary *threadDictionary;
@property(readonly) BOOL isMainThread;
@property(readonly, getter=isExecuting) BOOL executing;
@property(readonly, getter=isFinished) BOOL finished;
@property(readonly, getter=isCancelled) BOOL cancelled;
- (void)start;
- (void)main;
- (void)cancel;
@end

@interface NSObject (NSThreadPerformAdditions)
- (void)performSelectorInBackground:(SEL)sel withObject:(id)argument;
- (void)performSelectorOnMainThread:(SEL)sel withObject:(id)argument waitUntilDone:(BOOL)waits;
@end
