// The basic types of Objective-C.
#pragma once

#include <objc/objc-api.h>
#include <stdbool.h>

typedef struct objc_class *Class;
struct objc_object {
  Class isa OBJC_ISA_AVAILABILITY;
};
typedef struct objc_object *id;
typedef struct objc_selector *SEL;

#if OBJC_OLD_DISPATCH_PROTOTYPES
typedef id (*IMP)(id, SEL, ...);
#else
// Cast an IMP to the method's own prototype before calling it.
typedef void (*IMP)(void);
#endif

#if __OBJC_BOOL_IS_BOOL || (!defined(__OBJC_BOOL_IS_BOOL) && defined(__arm64__))
#define OBJC_BOOL_IS_BOOL 1
typedef bool BOOL;
#else
#define OBJC_BOOL_IS_BOOL 0
#define OBJC_BOOL_IS_CHAR 1
typedef signed char BOOL;
#endif
#define OBJC_BOOL_DEFINED

#if __has_feature(objc_bool)
#define YES __objc_yes
#define NO __objc_no
#else
#define YES ((BOOL)1)
#define NO ((BOOL)0)
#endif

#if __has_feature(cxx_nullptr)
#define __OBJC_NULL nullptr
#else
#define __OBJC_NULL NULL
#endif
#ifndef nil
#define nil __OBJC_NULL
#endif
#ifndef Nil
#define Nil __OBJC_NULL
#endif

// Ownership qualifiers mean nothing without ARC, but may be written.
#if !__has_feature(objc_arc)
#ifndef __strong
#define __strong
#endif
#ifndef __unsafe_unretained
#define __unsafe_unretained
#endif
#ifndef __autoreleasing
#define __autoreleasing
#endif
#endif

OBJC_EXPORT const char *sel_getName(SEL sel);
OBJC_EXPORT SEL sel_registerName(const char *name);
OBJC_EXPORT SEL sel_getUid(const char *name);
OBJC_EXPORT BOOL sel_isMapped(SEL sel);
OBJC_EXPORT const char *object_getClassName(id obj);
OBJC_EXPORT void *object_getIndexedIvars(id obj);

typedef const void *objc_objectptr_t;
OBJC_EXPORT id objc_retainedObject(objc_objectptr_t obj) OBJC_RETURNS_RETAINED;
OBJC_EXPORT id objc_unretainedObject(objc_objectptr_t obj);
OBJC_EXPORT objc_objectptr_t objc_unretainedPointer(id obj);
