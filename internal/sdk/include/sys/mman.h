/* Mapping pages. */
#pragma once

#include <sys/types.h>

#define PROT_NONE 0
#define PROT_READ 1
#define PROT_WRITE 2
#define PROT_EXEC 4
#define MAP_FILE 0
#define MAP_SHARED 0x1
#define MAP_PRIVATE 0x2
#define MAP_FIXED 0x10
#define MAP_NORESERVE 0x40
#define MAP_JIT 0x800
#define MAP_ANON 0x1000
#define MAP_ANONYMOUS MAP_ANON
#define MAP_FAILED ((void *)-1)
#define MS_ASYNC 0x1
#define MS_INVALIDATE 0x2
#define MS_SYNC 0x10
#define MADV_NORMAL 0
#define MADV_RANDOM 1
#define MADV_SEQUENTIAL 2
#define MADV_WILLNEED 3
#define MADV_DONTNEED 4
#define MADV_FREE 5

__BEGIN_DECLS
void *mmap(void *at, size_t, int protection, int flags, int fd, off_t);
int munmap(void *, size_t);
int mprotect(void *, size_t, int protection);
int msync(void *, size_t, int flags);
int madvise(void *, size_t, int advice);
int mlock(const void *, size_t), munlock(const void *, size_t);
__END_DECLS
