/* The system's scalar types, with Darwin's widths. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/cdefs.h>

typedef unsigned char u_char, u_int8_t;
typedef unsigned short u_short, ushort, u_int16_t;
typedef unsigned int u_int, uint, u_int32_t;
typedef unsigned long u_long;
typedef unsigned long long u_int64_t, u_quad_t;
typedef long long quad_t;
typedef char *caddr_t;

typedef long ssize_t;
typedef int errno_t;

typedef long long off_t, blkcnt_t;
typedef int blksize_t, dev_t;
typedef unsigned long long ino_t;
typedef unsigned short mode_t, nlink_t;

typedef int pid_t, key_t;
typedef unsigned int uid_t, gid_t, id_t;
typedef unsigned int sigset_t;

typedef long time_t;
typedef unsigned long clock_t;
typedef int suseconds_t;
typedef unsigned int useconds_t;

#include <sys/_pthread_types.h>
