// Messages to whoever has asked for them.
#pragma once

#include <Foundation/NSDictionary.h>

typedef NSString *NSNotificationName;
@class NSOperationQueue;

@interface NSNotification : NSObject <NSCopying>
+ (instancetype)notificationWithName:(NSNotificationName)name object:(id)object;
+ (instancetype)notificationWithName:(NSNotificationName)name object:(id)object userInfo:(NSDictionary *)userInfo;
- (instancetype)initWithName:(NSNotificationName)name object:(id)object userInfo:(NSDictionary *)userInfo;
@property(readonly, copy) NSNotificationName name;
@property(readonly, retain) id object;
@property(readonly, copy) NSDictionary *userInfo;
@end

@interface NSNotificationCenter : NSObject
@property(class, readonly, strong) NSNotificationCenter *defaultCenter;
- (void)addObserver:(id)observer selector:(SEL)selector name:(NSNotificationName)name object:(id)sender;
// The block runs on the thread that posts, whatever the queue.
- (id<NSObject>)addObserverForName:(NSNotificationName)name object:(id)sender queue:(NSOperationQueue *)queue usingBlock:(void (^)(NSNotification *))block;
- (void)removeObserver:(id)observer;
- (void)removeObserver:(id)observer name:(NSNotificationName)name object:(id)sender;
- (void)postNotification:(NSNotification *)notification;
- (void)postNotificationName:(NSNotificationName)name object:(id)sender;
- (void)postNotificationName:(NSNotificationName)name object:(id)sender userInfo:(NSDictionary *)userInfo;
@end
