/* The system log, which is stderr. */
#pragma once

#include <stdarg.h>
#include <sys/cdefs.h>

#define LOG_EMERG 0
#define LOG_ALERT 1
#define LOG_CRIT 2
#define LOG_ERR 3
#define LOG_WARNING 4
#define LOG_NOTICE 5
#define LOG_INFO 6
#define LOG_DEBUG 7
#define LOG_USER 8
#define LOG_PID 0x1
#define LOG_CONS 0x2
#define LOG_NDELAY 0x8
#define LOG_PERROR 0x20

__BEGIN_DECLS
void openlog(const char *name, int options, int facility), closelog(void);
void syslog(int priority, const char *, ...) __printflike(2, 3);
void vsyslog(int priority, const char *, va_list) __printflike(2, 0);
int setlogmask(int);
__END_DECLS
