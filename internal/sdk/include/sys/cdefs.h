/* Macros that the other headers are written with. */
#pragma once

#ifdef __cplusplus
#define __BEGIN_DECLS extern "C" {
#define __END_DECLS }
#else
#define __BEGIN_DECLS
#define __END_DECLS
#endif

#define __P(prototype) prototype
#define __CONCAT(x, y) x##y
#define __STRING(x) #x

#define __dead2 __attribute__((__noreturn__))
#define __pure2 __attribute__((__const__))
#define __pure __attribute__((__pure__))
#define __exported __attribute__((__visibility__("default")))
#define __not_tail_called __attribute__((__not_tail_called__))
#define __disable_tail_calls __attribute__((__disable_tail_calls__))
#define __abortlike __dead2 __cold __not_tail_called
#define __unused __attribute__((__unused__))
#define __used __attribute__((__used__))
#define __cold __attribute__((__cold__))
#define __deprecated __attribute__((__deprecated__))
#define __deprecated_msg(text) __attribute__((__deprecated__(text)))
#define __unavailable __attribute__((__unavailable__))
#define __result_use_check __attribute__((__warn_unused_result__))
#define __printflike(format, first) __attribute__((__format__(__printf__, format, first)))
#define __scanflike(format, first) __attribute__((__format__(__scanf__, format, first)))
#define __header_inline static __inline__
#define __header_always_inline static __inline__ __attribute__((__always_inline__))
#define __offsetof(type, field) __builtin_offsetof(type, field)
