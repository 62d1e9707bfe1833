/* Keeping debuggers away. */
#pragma once

#include <sys/types.h>

#define PT_DENY_ATTACH 31

__BEGIN_DECLS
int ptrace(int request, pid_t, caddr_t, int);
__END_DECLS
