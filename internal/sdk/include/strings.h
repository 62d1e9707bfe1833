/* BSD's functions for strings and bits. */
#pragma once

#include <sys/types.h>

__BEGIN_DECLS
int bcmp(const void *, const void *, size_t);
void bcopy(const void *from, void *to, size_t);
void bzero(void *, size_t);
char *index(const char *, int);
char *rindex(const char *, int);
int strcasecmp(const char *, const char *);
int strncasecmp(const char *, const char *, size_t);
int ffs(int);
int ffsl(long);
int ffsll(long long);
int fls(int);
int flsl(long);
int flsll(long long);
__END_DECLS

#include <string.h>
