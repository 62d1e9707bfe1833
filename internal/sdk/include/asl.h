/* The old system log, which is stderr. */
#pragma once

#include <stdarg.h>
#include <sys/types.h>

#define ASL_LEVEL_ERR 3
#define ASL_LEVEL_WARNING 4
#define ASL_LEVEL_NOTICE 5
#define ASL_LEVEL_INFO 6
#define ASL_LEVEL_DEBUG 7
#define ASL_OPT_STDERR 1

typedef struct __asl_object_s *asl_object_t, *aslclient, *aslmsg;

__BEGIN_DECLS
aslclient asl_open(const char *name, const char *facility, uint32_t options);
void asl_close(aslclient);
int asl_log(aslclient, aslmsg, int level, const char *, ...) __printflike(4, 5);
int asl_vlog(aslclient, aslmsg, int level, const char *, va_list) __printflike(4, 0);
__END_DECLS
