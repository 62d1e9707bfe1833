/* Grand Central Dispatch: queues, groups, semaphores, timers and once. */
#pragma once

#include <Availability.h>
#include <TargetConditionals.h>
#include <fcntl.h>
#include <mach/clock_types.h>
#include <os/object.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>
#include <sys/qos.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

#if OS_OBJECT_USE_OBJC
OS_OBJECT_DECL(dispatch_object);
#define DISPATCH_DECL(name) OS_OBJECT_DECL_SUBCLASS(name, dispatch_object)
#else
typedef void *dispatch_object_t;
#define DISPATCH_DECL(name) typedef struct name##_s *name##_t
#endif

DISPATCH_DECL(dispatch_queue);
DISPATCH_DECL(dispatch_queue_attr);
DISPATCH_DECL(dispatch_group);
DISPATCH_DECL(dispatch_semaphore);
DISPATCH_DECL(dispatch_source);
typedef dispatch_queue_t dispatch_queue_main_t, dispatch_queue_global_t, dispatch_queue_serial_t, dispatch_queue_concurrent_t;
typedef qos_class_t dispatch_qos_class_t;
typedef void (*dispatch_function_t)(void *);

#define DISPATCH_RETURNS_RETAINED OS_OBJECT_RETURNS_RETAINED
#define DISPATCH_NOESCAPE __attribute__((noescape))
#define DISPATCH_GLOBAL_OBJECT(type, object) ((OS_OBJECT_BRIDGE type)&(object))

__BEGIN_DECLS

/* Objects. Under ARC the compiler retains and releases them. */

#if !(OS_OBJECT_USE_OBJC && __has_feature(objc_arc))
void dispatch_retain(dispatch_object_t);
void dispatch_release(dispatch_object_t);
#endif
void *dispatch_get_context(dispatch_object_t);
void dispatch_set_context(dispatch_object_t, void *);
void dispatch_set_finalizer_f(dispatch_object_t, dispatch_function_t);
void dispatch_set_target_queue(dispatch_object_t, dispatch_queue_t);
void dispatch_activate(dispatch_object_t);
void dispatch_suspend(dispatch_object_t);
void dispatch_resume(dispatch_object_t);

/* Time. */

typedef uint64_t dispatch_time_t;
#define DISPATCH_TIME_NOW (0ull)
#define DISPATCH_TIME_FOREVER (~0ull)
#define DISPATCH_WALLTIME_NOW (~1ull)
#define MSEC_PER_SEC 1000ull

dispatch_time_t dispatch_time(dispatch_time_t, int64_t);
dispatch_time_t dispatch_walltime(const struct timespec *, int64_t);

/* Queues. */

extern struct dispatch_queue_s _dispatch_main_q;
extern struct dispatch_queue_attr_s _dispatch_queue_attr_concurrent;

#define DISPATCH_QUEUE_SERIAL NULL
#define DISPATCH_QUEUE_CONCURRENT DISPATCH_GLOBAL_OBJECT(dispatch_queue_attr_t, _dispatch_queue_attr_concurrent)
#define DISPATCH_QUEUE_SERIAL_INACTIVE dispatch_queue_attr_make_initially_inactive(DISPATCH_QUEUE_SERIAL)
#define DISPATCH_QUEUE_CONCURRENT_INACTIVE dispatch_queue_attr_make_initially_inactive(DISPATCH_QUEUE_CONCURRENT)
#define DISPATCH_QUEUE_SERIAL_WITH_AUTORELEASE_POOL DISPATCH_QUEUE_SERIAL
#define DISPATCH_QUEUE_CONCURRENT_WITH_AUTORELEASE_POOL DISPATCH_QUEUE_CONCURRENT
#define DISPATCH_QUEUE_PRIORITY_HIGH 2
#define DISPATCH_QUEUE_PRIORITY_DEFAULT 0
#define DISPATCH_QUEUE_PRIORITY_LOW (-2)
#define DISPATCH_QUEUE_PRIORITY_BACKGROUND INT16_MIN
#define DISPATCH_TARGET_QUEUE_DEFAULT NULL
#define DISPATCH_CURRENT_QUEUE_LABEL NULL
#define DISPATCH_APPLY_AUTO NULL

typedef unsigned long dispatch_autorelease_frequency_t;
enum {
    DISPATCH_AUTORELEASE_FREQUENCY_INHERIT,
    DISPATCH_AUTORELEASE_FREQUENCY_WORK_ITEM,
    DISPATCH_AUTORELEASE_FREQUENCY_NEVER,
};

__header_always_inline dispatch_queue_t dispatch_get_main_queue(void) {
    return DISPATCH_GLOBAL_OBJECT(dispatch_queue_t, _dispatch_main_q);
}
dispatch_queue_t dispatch_get_global_queue(intptr_t, uintptr_t);
dispatch_queue_t dispatch_get_current_queue(void);
DISPATCH_RETURNS_RETAINED dispatch_queue_t dispatch_queue_create(const char *, dispatch_queue_attr_t);
DISPATCH_RETURNS_RETAINED dispatch_queue_t dispatch_queue_create_with_target(const char *, dispatch_queue_attr_t, dispatch_queue_t);
dispatch_queue_attr_t dispatch_queue_attr_make_initially_inactive(dispatch_queue_attr_t);
dispatch_queue_attr_t dispatch_queue_attr_make_with_qos_class(dispatch_queue_attr_t, dispatch_qos_class_t, int);
dispatch_queue_attr_t dispatch_queue_attr_make_with_autorelease_frequency(dispatch_queue_attr_t, dispatch_autorelease_frequency_t);
const char *dispatch_queue_get_label(dispatch_queue_t);
dispatch_qos_class_t dispatch_queue_get_qos_class(dispatch_queue_t, int *);
void dispatch_queue_set_specific(dispatch_queue_t, const void *, void *, dispatch_function_t);
void *dispatch_queue_get_specific(dispatch_queue_t, const void *);
void *dispatch_get_specific(const void *);
void dispatch_assert_queue(dispatch_queue_t);
void dispatch_assert_queue_barrier(dispatch_queue_t);
void dispatch_assert_queue_not(dispatch_queue_t);
void dispatch_main(void) __dead2;

void dispatch_async_f(dispatch_queue_t, void *, dispatch_function_t);
void dispatch_sync_f(dispatch_queue_t, void *, dispatch_function_t);
void dispatch_async_and_wait_f(dispatch_queue_t, void *, dispatch_function_t);
void dispatch_barrier_async_f(dispatch_queue_t, void *, dispatch_function_t);
void dispatch_barrier_sync_f(dispatch_queue_t, void *, dispatch_function_t);
void dispatch_barrier_async_and_wait_f(dispatch_queue_t, void *, dispatch_function_t);
void dispatch_after_f(dispatch_time_t, dispatch_queue_t, void *, dispatch_function_t);
void dispatch_apply_f(size_t, dispatch_queue_t, void *, void (*)(void *, size_t));

/* Groups and semaphores. A wait gives 0, or something else if time ran out. */

DISPATCH_RETURNS_RETAINED dispatch_group_t dispatch_group_create(void);
void dispatch_group_enter(dispatch_group_t);
void dispatch_group_leave(dispatch_group_t);
intptr_t dispatch_group_wait(dispatch_group_t, dispatch_time_t);
void dispatch_group_async_f(dispatch_group_t, dispatch_queue_t, void *, dispatch_function_t);
void dispatch_group_notify_f(dispatch_group_t, dispatch_queue_t, void *, dispatch_function_t);

DISPATCH_RETURNS_RETAINED dispatch_semaphore_t dispatch_semaphore_create(intptr_t);
intptr_t dispatch_semaphore_wait(dispatch_semaphore_t, dispatch_time_t);
intptr_t dispatch_semaphore_signal(dispatch_semaphore_t);

/* Sources: timers, and data that the program merges in. */

typedef const struct dispatch_source_type_s *dispatch_source_type_t;
extern const struct dispatch_source_type_s _dispatch_source_type_timer, _dispatch_source_type_data_add,
    _dispatch_source_type_data_or, _dispatch_source_type_data_replace;
#define DISPATCH_SOURCE_TYPE_TIMER (&_dispatch_source_type_timer)
#define DISPATCH_SOURCE_TYPE_DATA_ADD (&_dispatch_source_type_data_add)
#define DISPATCH_SOURCE_TYPE_DATA_OR (&_dispatch_source_type_data_or)
#define DISPATCH_SOURCE_TYPE_DATA_REPLACE (&_dispatch_source_type_data_replace)
#define DISPATCH_TIMER_STRICT 1

DISPATCH_RETURNS_RETAINED dispatch_source_t dispatch_source_create(dispatch_source_type_t, uintptr_t, uintptr_t, dispatch_queue_t);
void dispatch_source_set_event_handler_f(dispatch_source_t, dispatch_function_t);
void dispatch_source_set_cancel_handler_f(dispatch_source_t, dispatch_function_t);
void dispatch_source_set_registration_handler_f(dispatch_source_t, dispatch_function_t);
void dispatch_source_set_timer(dispatch_source_t, dispatch_time_t, uint64_t, uint64_t);
void dispatch_source_merge_data(dispatch_source_t, uintptr_t);
void dispatch_source_cancel(dispatch_source_t);
intptr_t dispatch_source_testcancel(dispatch_source_t);
uintptr_t dispatch_source_get_data(dispatch_source_t);
uintptr_t dispatch_source_get_handle(dispatch_source_t);
uintptr_t dispatch_source_get_mask(dispatch_source_t);

/* Once. The caller itself tests whether the work is done. */

typedef intptr_t dispatch_once_t;
void dispatch_once_f(dispatch_once_t *, void *, dispatch_function_t);

#define __dispatch_once_is_due(once) __builtin_expect(__atomic_load_n(once, __ATOMIC_ACQUIRE) != ~0l, 0)

__header_always_inline void _dispatch_once_f(dispatch_once_t *once, void *context, dispatch_function_t function) {
    if (__dispatch_once_is_due(once)) dispatch_once_f(once, context, function);
}
#define dispatch_once_f _dispatch_once_f

/* The forms that take blocks. */

#ifdef __BLOCKS__
typedef void (^dispatch_block_t)(void);

void dispatch_async(dispatch_queue_t, dispatch_block_t);
void dispatch_sync(dispatch_queue_t, DISPATCH_NOESCAPE dispatch_block_t);
void dispatch_async_and_wait(dispatch_queue_t, DISPATCH_NOESCAPE dispatch_block_t);
void dispatch_barrier_async(dispatch_queue_t, dispatch_block_t);
void dispatch_barrier_sync(dispatch_queue_t, DISPATCH_NOESCAPE dispatch_block_t);
void dispatch_barrier_async_and_wait(dispatch_queue_t, DISPATCH_NOESCAPE dispatch_block_t);
void dispatch_after(dispatch_time_t, dispatch_queue_t, dispatch_block_t);
void dispatch_apply(size_t, dispatch_queue_t, DISPATCH_NOESCAPE void (^)(size_t));
void dispatch_group_async(dispatch_group_t, dispatch_queue_t, dispatch_block_t);
void dispatch_group_notify(dispatch_group_t, dispatch_queue_t, dispatch_block_t);
void dispatch_source_set_event_handler(dispatch_source_t, dispatch_block_t);
void dispatch_source_set_cancel_handler(dispatch_source_t, dispatch_block_t);
void dispatch_source_set_registration_handler(dispatch_source_t, dispatch_block_t);

void dispatch_once(dispatch_once_t *, DISPATCH_NOESCAPE dispatch_block_t);
__header_always_inline void _dispatch_once(dispatch_once_t *once, DISPATCH_NOESCAPE dispatch_block_t block) {
    if (__dispatch_once_is_due(once)) dispatch_once(once, block);
}
#define dispatch_once _dispatch_once

typedef unsigned long dispatch_block_flags_t;
enum {
    DISPATCH_BLOCK_BARRIER = 1 << 0,
    DISPATCH_BLOCK_DETACHED = 1 << 1,
    DISPATCH_BLOCK_ASSIGN_CURRENT = 1 << 2,
    DISPATCH_BLOCK_NO_QOS_CLASS = 1 << 3,
    DISPATCH_BLOCK_INHERIT_QOS_CLASS = 1 << 4,
    DISPATCH_BLOCK_ENFORCE_QOS_CLASS = 1 << 5,
};

DISPATCH_RETURNS_RETAINED dispatch_block_t dispatch_block_create(dispatch_block_flags_t, dispatch_block_t);
DISPATCH_RETURNS_RETAINED dispatch_block_t dispatch_block_create_with_qos_class(dispatch_block_flags_t, dispatch_qos_class_t, int, dispatch_block_t);
void dispatch_block_perform(dispatch_block_flags_t, DISPATCH_NOESCAPE dispatch_block_t);
intptr_t dispatch_block_wait(dispatch_block_t, dispatch_time_t);
void dispatch_block_notify(dispatch_block_t, dispatch_queue_t, dispatch_block_t);
void dispatch_block_cancel(dispatch_block_t);
intptr_t dispatch_block_testcancel(dispatch_block_t);
#endif

__END_DECLS
