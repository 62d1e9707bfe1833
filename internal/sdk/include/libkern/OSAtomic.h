/* The atomic operations and spin locks that came before <stdatomic.h> and <os/lock.h>. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

typedef int32_t OSSpinLock;
#define OS_SPINLOCK_INIT 0

__BEGIN_DECLS

void OSSpinLockLock(volatile OSSpinLock *);
bool OSSpinLockTry(volatile OSSpinLock *);
void OSSpinLockUnlock(volatile OSSpinLock *);
void OSMemoryBarrier(void);

/* Each operation also has a form whose name ends in Barrier. */
#define __OS_ATOMIC(result, name, ...) \
    result OSAtomic##name(__VA_ARGS__); \
    result OSAtomic##name##Barrier(__VA_ARGS__)

__OS_ATOMIC(int32_t, Add32, int32_t, volatile int32_t *);
__OS_ATOMIC(int32_t, Increment32, volatile int32_t *);
__OS_ATOMIC(int32_t, Decrement32, volatile int32_t *);
__OS_ATOMIC(int64_t, Add64, int64_t, volatile int64_t *);
__OS_ATOMIC(int64_t, Increment64, volatile int64_t *);
__OS_ATOMIC(int64_t, Decrement64, volatile int64_t *);
__OS_ATOMIC(int32_t, Or32, uint32_t, volatile uint32_t *);
__OS_ATOMIC(int32_t, And32, uint32_t, volatile uint32_t *);
__OS_ATOMIC(int32_t, Xor32, uint32_t, volatile uint32_t *);
__OS_ATOMIC(int32_t, Or32Orig, uint32_t, volatile uint32_t *);
__OS_ATOMIC(int32_t, And32Orig, uint32_t, volatile uint32_t *);
__OS_ATOMIC(int32_t, Xor32Orig, uint32_t, volatile uint32_t *);
__OS_ATOMIC(bool, CompareAndSwap32, int32_t, int32_t, volatile int32_t *);
__OS_ATOMIC(bool, CompareAndSwapInt, int, int, volatile int *);
__OS_ATOMIC(bool, CompareAndSwap64, int64_t, int64_t, volatile int64_t *);
__OS_ATOMIC(bool, CompareAndSwapLong, long, long, volatile long *);
__OS_ATOMIC(bool, CompareAndSwapPtr, void *, void *, void *volatile *);
__OS_ATOMIC(bool, TestAndSet, uint32_t, volatile void *);
__OS_ATOMIC(bool, TestAndClear, uint32_t, volatile void *);

#undef __OS_ATOMIC

__END_DECLS
