/* Waiting for one of several descriptors. */
#pragma once

#include <sys/_timeval.h>

#define FD_SETSIZE 1024

typedef struct fd_set {
	int32_t fds_bits[FD_SETSIZE / 32];
} fd_set;

#define FD_ZERO(set) __builtin_memset(set, 0, sizeof(fd_set))
#define FD_SET(fd, set) ((set)->fds_bits[(fd) / 32] |= (int32_t)(1u << (fd) % 32))
#define FD_CLR(fd, set) ((set)->fds_bits[(fd) / 32] &= ~(int32_t)(1u << (fd) % 32))
#define FD_ISSET(fd, set) ((set)->fds_bits[(fd) / 32] & (int32_t)(1u << (fd) % 32))

__BEGIN_DECLS
int select(int count, fd_set *readable, fd_set *writable, fd_set *failed, struct timeval *timeout);
__END_DECLS
