/* The program's arguments and environment, for libraries. */
#pragma once

#include <sys/cdefs.h>

__BEGIN_DECLS
int *_NSGetArgc(void);
char ***_NSGetArgv(void), ***_NSGetEnviron(void), **_NSGetProgname(void);
struct mach_header_64 *_NSGetMachExecuteHeader(void);
__END_DECLS
