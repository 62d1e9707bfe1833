/* Short names for the compiler's attributes. */
#pragma once

#include <sys/cdefs.h>

#define OS_EXPORT extern __attribute__((__visibility__("default")))
#define OS_INLINE static __inline__
#define OS_ALWAYS_INLINE __attribute__((__always_inline__))
#define OS_NOINLINE __attribute__((__noinline__))
#define OS_NORETURN __dead2
#define OS_NOTHROW __attribute__((__nothrow__))
#define OS_NOESCAPE __attribute__((__noescape__))
#define OS_UNUSED __unused
#define OS_USED __used
#define OS_COLD __cold
#define OS_WEAK __attribute__((__weak__))
#define OS_WEAK_IMPORT __attribute__((__weak_import__))
#define OS_WARN_RESULT __result_use_check
#define OS_ALIGNED(n) __attribute__((__aligned__(n)))
#define OS_EXPECT(x, value) __builtin_expect((x), (value))
#define OS_STRINGIFY(x) __STRING(x)
#define OS_CONCAT(x, y) __CONCAT(x, y)
#define OS_ASSUME_NONNULL_BEGIN _Pragma("clang assume_nonnull begin")
#define OS_ASSUME_NONNULL_END _Pragma("clang assume_nonnull end")
#define os_compiler_barrier() __asm__ __volatile__("" ::: "memory")
