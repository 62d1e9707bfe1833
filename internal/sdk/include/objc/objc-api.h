// The macros with which the Objective-C headers, and programs, declare things.
#pragma once

#include <AvailabilityMacros.h>
#include <TargetConditionals.h>
#include <sys/types.h>

#define OBJC_API_VERSION 2
#define OBJC_NO_GC 1

// 1 declares objc_msgSend and IMP as variadic, which is wrong on arm64.
#ifndef OBJC_OLD_DISPATCH_PROTOTYPES
#define OBJC_OLD_DISPATCH_PROTOTYPES 0
#endif

#ifdef __cplusplus
#define OBJC_EXTERN extern "C"
#else
#define OBJC_EXTERN extern
#endif
#define OBJC_VISIBLE __attribute__((visibility("default")))
#define OBJC_EXPORT OBJC_EXTERN OBJC_VISIBLE
#define OBJC_IMPORT extern
#define OBJC_INLINE __inline

#define OBJC_ROOT_CLASS __attribute__((objc_root_class))
#define OBJC_DESIGNATED_INITIALIZER __attribute__((objc_designated_initializer))
#define OBJC_NORETURN __attribute__((noreturn))
#define OBJC_NOESCAPE __attribute__((noescape))
#define OBJC_NOT_TAIL_CALLED __attribute__((not_tail_called))
#define OBJC_COLD __attribute__((cold))
#define OBJC_UNAVAILABLE(message) __attribute__((unavailable(message)))
#define OBJC_DEPRECATED(message) __attribute__((deprecated(message)))
#define OBJC_AVAILABLE(...)
#define OBJC_SWIFT_UNAVAILABLE(message)
#define OBJC_ISA_AVAILABILITY __attribute__((deprecated))

#ifdef __OBJC__
#define OBJC_RETURNS_RETAINED __attribute__((ns_returns_retained))
#else
#define OBJC_RETURNS_RETAINED
#endif

#if __has_feature(objc_arc)
#define OBJC_ARC_UNAVAILABLE OBJC_UNAVAILABLE("not available in automatic reference counting mode")
#else
#define OBJC_ARC_UNAVAILABLE
#endif

#define OBJC_ENUM(type, name)                                                                   \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Welaborated-enum-base\"") \
  enum name : type name; _Pragma("clang diagnostic pop") enum name : type
#ifdef __cplusplus
#define OBJC_OPTIONS(type, name) type name; enum : type
#else
#define OBJC_OPTIONS(type, name) OBJC_ENUM(type, name)
#endif
