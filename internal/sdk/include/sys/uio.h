/* Reading and writing several buffers at once. */
#pragma once

#include <sys/types.h>

struct iovec {
	void *iov_base;
	size_t iov_len;
};

__BEGIN_DECLS
ssize_t readv(int fd, const struct iovec *, int count), writev(int fd, const struct iovec *, int count);
__END_DECLS
