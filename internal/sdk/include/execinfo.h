/* The calling thread's return addresses, and their names. */
#pragma once

#include <sys/cdefs.h>

__BEGIN_DECLS
int backtrace(void **addresses, int capacity);
/* The array and its strings are one block, for the caller to free. */
char **backtrace_symbols(void *const *addresses, int count);
void backtrace_symbols_fd(void *const *addresses, int count, int descriptor);
__END_DECLS
