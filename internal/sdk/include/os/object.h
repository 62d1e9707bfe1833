/* System objects are Objective-C objects in Objective-C, and opaque pointers elsewhere. */
#pragma once

#include <os/base.h>

#ifndef OS_OBJECT_USE_OBJC
#ifdef __OBJC__
#define OS_OBJECT_USE_OBJC 1
#else
#define OS_OBJECT_USE_OBJC 0
#endif
#endif

#if OS_OBJECT_USE_OBJC
#include <objc/NSObject.h>
#define OS_OBJECT_DECL(name) @protocol OS_##name <NSObject> @end typedef NSObject<OS_##name> *name##_t
#define OS_OBJECT_DECL_SUBCLASS(name, super) @protocol OS_##name <OS_##super> @end typedef NSObject<OS_##name> *name##_t
#define OS_OBJECT_RETURNS_RETAINED __attribute__((ns_returns_retained))
#else
#define OS_OBJECT_RETURNS_RETAINED
#endif

#if OS_OBJECT_USE_OBJC && __has_feature(objc_arc)
#define OS_OBJECT_BRIDGE __bridge
#else
#define OS_OBJECT_BRIDGE
#endif

__BEGIN_DECLS
void *os_retain(void *);
void os_release(void *);
__END_DECLS
