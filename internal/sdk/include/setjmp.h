/* Jumps out of functions. */
#pragma once

#include <sys/cdefs.h>

#ifdef __x86_64__
#define _JBLEN 37
#else
#define _JBLEN 48
#endif

typedef int jmp_buf[_JBLEN];
typedef int sigjmp_buf[_JBLEN + 1];

__BEGIN_DECLS
int setjmp(jmp_buf) __attribute__((__returns_twice__));
int _setjmp(jmp_buf) __attribute__((__returns_twice__));
int sigsetjmp(sigjmp_buf, int saveMask) __attribute__((__returns_twice__));
void longjmp(jmp_buf, int) __dead2;
void _longjmp(jmp_buf, int) __dead2;
void siglongjmp(sigjmp_buf, int) __dead2;
__END_DECLS
