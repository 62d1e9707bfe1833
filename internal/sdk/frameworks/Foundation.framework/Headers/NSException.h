// Exceptions and assertions.
#pragma once

#include <Foundation/NSString.h>

typedef NSString *NSExceptionName;

FOUNDATION_EXPORT NSExceptionName const NSGenericException, NSRangeException, NSInvalidArgumentException;
FOUNDATION_EXPORT NSExceptionName const NSInternalInconsistencyException, NSMallocException;

@interface NSException : NSObject <NSCopying, NSSecureCoding>
+ (NSException *)exceptionWithName:(NSExceptionName)name reason:(NSString *)reason userInfo:(NSDictionary *)userInfo;
+ (void)raise:(NSExceptionName)name format:(NSString *)format, ... NS_FORMAT_FUNCTION(2, 3);
+ (void)raise:(NSExceptionName)name format:(NSString *)format arguments:(va_list)args NS_FORMAT_FUNCTION(2, 0);
- (instancetype)initWithName:(NSExceptionName)name reason:(NSString *)reason userInfo:(NSDictionary *)userInfo;
@property(readonly, copy) NSString *name, *reason;
@property(readonly, copy) NSDictionary *userInfo;
@property(readonly, copy) NSArray<NSNumber *> *callStackReturnAddresses;
@property(readonly, copy) NSArray<NSString *> *callStackSymbols;
- (void)raise;
@end

typedef void NSUncaughtExceptionHandler(NSException *exception);

FOUNDATION_EXPORT void NSSetUncaughtExceptionHandler(NSUncaughtExceptionHandler *handler);
FOUNDATION_EXPORT NSUncaughtExceptionHandler *NSGetUncaughtExceptionHandler(void);

@interface NSAssertionHandler : NSObject
@property(class, readonly, strong) NSAssertionHandler *currentHandler;
- (void)handleFailureInMethod:(SEL)sel object:(id)object file:(NSString *)file lineNumber:(NSInteger)line description:(NSString *)format, ...;
- (void)handleFailureInFunction:(NSString *)function file:(NSString *)file lineNumber:(NSInteger)line description:(NSString *)format, ...;
@end

#ifdef NS_BLOCK_ASSERTIONS
#define NSAssert(...) ((void)0)
#define NSCAssert(...) ((void)0)
#else
#define NSAssert(condition, ...) \
  ((condition) ? (void)0 : [NSAssertionHandler.currentHandler handleFailureInMethod:_cmd object:self file:@__FILE__ lineNumber:__LINE__ description:__VA_ARGS__])
#define NSCAssert(condition, ...) \
  ((condition) ? (void)0 : [NSAssertionHandler.currentHandler handleFailureInFunction:@(__PRETTY_FUNCTION__) file:@__FILE__ lineNumber:__LINE__ description:__VA_ARGS__])
#endif
#define NSAssert1 NSAssert
#define NSAssert2 NSAssert
#define NSAssert3 NSAssert
#define NSCAssert1 NSCAssert
#define NSCAssert2 NSCAssert
#define NSCAssert3 NSCAssert
#define NSParameterAssert(condition) NSAssert((condition), @"Invalid parameter not satisfying: %s", #condition)
#define NSCParameterAssert(condition) NSCAssert((condition), @"Invalid parameter not satisfying: %s", #condition)
