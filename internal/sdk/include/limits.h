/* The system's limits. The compiler's header gives those of the integer types. */
#pragma once

#if __has_include_next(<limits.h>)
#include_next <limits.h>
#endif

#undef MB_LEN_MAX
#define MB_LEN_MAX 6
#define SSIZE_MAX __LONG_MAX__
#define SIZE_T_MAX __SIZE_MAX__
#define LONG_BIT 64
#define WORD_BIT 32
#define ARG_MAX (1024 * 1024)
#define IOV_MAX 1024
#define LINE_MAX 2048
#define NAME_MAX 255
#define OPEN_MAX 10240
#define PATH_MAX 1024
#define PIPE_BUF 512
#define PTHREAD_DESTRUCTOR_ITERATIONS 4
#define PTHREAD_KEYS_MAX 512
#ifdef __x86_64__
#define PTHREAD_STACK_MIN 8192
#else
#define PTHREAD_STACK_MIN 16384
#endif
