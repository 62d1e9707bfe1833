/* An os_unfair_lock that its owner may lock again. */
#pragma once

#include <os/lock.h>

typedef struct os_unfair_recursive_lock_s {
    os_unfair_lock ourl_lock;
    uint32_t ourl_count;
} os_unfair_recursive_lock, *os_unfair_recursive_lock_t;
#define OS_UNFAIR_RECURSIVE_LOCK_INIT {{0}, 0}

__BEGIN_DECLS
void os_unfair_lock_lock_with_options(os_unfair_lock_t, uint32_t options);
void os_unfair_recursive_lock_lock_with_options(os_unfair_recursive_lock_t, uint32_t options);
bool os_unfair_recursive_lock_trylock(os_unfair_recursive_lock_t);
void os_unfair_recursive_lock_unlock(os_unfair_recursive_lock_t);
__END_DECLS
#define os_unfair_recursive_lock_lock(lock) os_unfair_recursive_lock_lock_with_options(lock, 0)
