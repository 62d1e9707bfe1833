// Macros and functions that all of Foundation uses.
#pragma once

#include <CoreFoundation/CFBase.h>
#include <objc/NSObjCRuntime.h>
#include <stdarg.h>

#define FOUNDATION_EXPORT CF_EXPORT
#define FOUNDATION_EXTERN CF_EXPORT
#define FOUNDATION_IMPORT CF_EXPORT
#define NS_INLINE static inline
#define FOUNDATION_STATIC_INLINE static inline

#define NS_ASSUME_NONNULL_BEGIN _Pragma("clang assume_nonnull begin")
#define NS_ASSUME_NONNULL_END _Pragma("clang assume_nonnull end")
#define NS_HEADER_AUDIT_BEGIN(...) NS_ASSUME_NONNULL_BEGIN
#define NS_HEADER_AUDIT_END(...) NS_ASSUME_NONNULL_END
#define NS_FORMAT_FUNCTION(format_at, first) __attribute__((format(__NSString__, format_at, first)))
#define NS_REQUIRES_NIL_TERMINATION __attribute__((sentinel(0, 1)))
#define NS_REQUIRES_SUPER __attribute__((objc_requires_super))
#define NS_RETURNS_RETAINED __attribute__((ns_returns_retained))
#define NS_RETURNS_NOT_RETAINED __attribute__((ns_returns_not_retained))
#define NS_RETURNS_INNER_POINTER __attribute__((objc_returns_inner_pointer))
#define NS_RELEASES_ARGUMENT __attribute__((ns_consumed))
#define NS_VALID_UNTIL_END_OF_SCOPE __attribute__((objc_precise_lifetime))
#define NS_ROOT_CLASS __attribute__((objc_root_class))
#define NS_NOESCAPE __attribute__((noescape))
#define NS_UNAVAILABLE __attribute__((unavailable))
#define NS_AUTOMATED_REFCOUNT_UNAVAILABLE OBJC_ARC_UNAVAILABLE
#define NS_NONATOMIC_IOSONLY nonatomic
#define NS_AVAILABLE(...)
#define NS_AVAILABLE_MAC(...)
#define NS_AVAILABLE_IOS(...)
#define NS_CLASS_AVAILABLE(...)
#define NS_CLASS_AVAILABLE_IOS(...)
#define NS_DEPRECATED(...)
#define NS_DEPRECATED_IOS(...)
#define NS_EXTENSION_UNAVAILABLE_IOS(...)
#define NS_SWIFT_NAME(...)
#define NS_SWIFT_UNAVAILABLE(...)
#define NS_SWIFT_SENDABLE
#define NS_REFINED_FOR_SWIFT
#define NS_STRING_ENUM
#define NS_EXTENSIBLE_STRING_ENUM
#define NS_TYPED_ENUM
#define NS_TYPED_EXTENSIBLE_ENUM

#ifdef __cplusplus
#define NS_ENUM(type, name) int __ns_enum_##name; enum name : type
#define NS_OPTIONS(type, name) type name; enum : type
#else
#define NS_ENUM(type, name) enum name : type name; enum name : type
#define NS_OPTIONS(type, name) NS_ENUM(type, name)
#endif
#define NS_CLOSED_ENUM(type, name) NS_ENUM(type, name)

#ifndef MIN
#define MIN(a, b) ({ __typeof__(a) __min_a = (a); __typeof__(b) __min_b = (b); __min_a < __min_b ? __min_a : __min_b; })
#endif
#ifndef MAX
#define MAX(a, b) ({ __typeof__(a) __max_a = (a); __typeof__(b) __max_b = (b); __max_a < __max_b ? __max_b : __max_a; })
#endif
#ifndef ABS
#define ABS(a) ({ __typeof__(a) __abs_a = (a); __abs_a < 0 ? -__abs_a : __abs_a; })
#endif

@class NSString, NSArray<__covariant ObjectType>, NSSet<__covariant ObjectType>, NSDictionary<__covariant KeyType, __covariant ObjectType>;
@class NSCoder, NSData, NSDate, NSNumber, Protocol;

typedef NS_ENUM(NSInteger, NSComparisonResult) { NSOrderedAscending = -1, NSOrderedSame, NSOrderedDescending };
typedef NS_OPTIONS(NSUInteger, NSEnumerationOptions) { NSEnumerationConcurrent = 1, NSEnumerationReverse = 2 };
typedef NSComparisonResult (^NSComparator)(id first, id second);
typedef double NSTimeInterval;
static const NSInteger NSNotFound = NSIntegerMax;

FOUNDATION_EXPORT void NSLog(NSString *format, ...) NS_FORMAT_FUNCTION(1, 2);
FOUNDATION_EXPORT void NSLogv(NSString *format, va_list args) NS_FORMAT_FUNCTION(1, 0);
FOUNDATION_EXPORT NSString *NSStringFromClass(Class cls);
FOUNDATION_EXPORT NSString *NSStringFromSelector(SEL sel);
FOUNDATION_EXPORT NSString *NSStringFromProtocol(Protocol *protocol);
FOUNDATION_EXPORT Class NSClassFromString(NSString *name);
FOUNDATION_EXPORT SEL NSSelectorFromString(NSString *name);
FOUNDATION_EXPORT Protocol *NSProtocolFromString(NSString *name);
FOUNDATION_EXPORT const char *NSGetSizeAndAlignment(const char *types, NSUInteger *size, NSUInteger *alignment);
