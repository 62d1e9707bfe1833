/* Messages on stderr, after the program's name. */
#pragma once

#include <stdarg.h>
#include <sys/cdefs.h>

__BEGIN_DECLS
void warn(const char *, ...), warnx(const char *, ...), warnc(int code, const char *, ...);
void vwarn(const char *, va_list), vwarnx(const char *, va_list), vwarnc(int code, const char *, va_list);
__dead2 void err(int status, const char *, ...), errx(int status, const char *, ...), errc(int status, int code, const char *, ...);
__dead2 void verr(int status, const char *, va_list), verrx(int status, const char *, va_list);
__dead2 void verrc(int status, int code, const char *, va_list);
__END_DECLS
