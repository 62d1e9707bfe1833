// Copying blocks to the heap, and releasing them.
#pragma once

#ifdef __cplusplus
#define BLOCK_EXPORT extern "C"
#else
#define BLOCK_EXPORT extern
#endif

BLOCK_EXPORT void *_Block_copy(const void *block);
BLOCK_EXPORT void _Block_release(const void *block);

// The compiler's copy and dispose helpers call these for each capture.
BLOCK_EXPORT void _Block_object_assign(void *slot, const void *value, const int kind);
BLOCK_EXPORT void _Block_object_dispose(const void *value, const int kind);
BLOCK_EXPORT void *_NSConcreteGlobalBlock[32];
BLOCK_EXPORT void *_NSConcreteStackBlock[32];

#define Block_copy(...) ((__typeof__(__VA_ARGS__))_Block_copy((const void *)(__VA_ARGS__)))
#define Block_release(...) _Block_release((const void *)(__VA_ARGS__))
