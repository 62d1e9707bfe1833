/* Streams, and formatted input and output. */
#pragma once

#include <Availability.h>
#include <stdarg.h>
#include <sys/types.h>

typedef off_t fpos_t;

/* Only the fields that Darwin's macros read are kept up to date. */
typedef struct __sFILE {
	unsigned char *_p;
	int _r, _w;
	short _flags, _file;
	long _private[16];
} FILE;

#define EOF (-1)
#define BUFSIZ 1024
#define FOPEN_MAX 20
#define FILENAME_MAX 1024
#define L_tmpnam 1024
#define TMP_MAX 308915776
#define P_tmpdir "/var/tmp/"
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

__BEGIN_DECLS
extern FILE *__stdinp, *__stdoutp, *__stderrp;
#define stdin __stdinp
#define stdout __stdoutp
#define stderr __stderrp

FILE *fopen(const char *path, const char *mode);
FILE *fdopen(int fd, const char *mode);
FILE *freopen(const char *path, const char *mode, FILE *);
FILE *fmemopen(void *buffer, size_t size, const char *mode);
FILE *open_memstream(char **buffer, size_t *size);
FILE *funopen(const void *cookie, int (*read)(void *, char *, int), int (*write)(void *, const char *, int),
              fpos_t (*seek)(void *, fpos_t, int), int (*close)(void *));
#define fropen(cookie, read) funopen(cookie, read, 0, 0, 0)
#define fwopen(cookie, write) funopen(cookie, 0, write, 0, 0)
FILE *tmpfile(void);
FILE *popen(const char *command, const char *mode);
int pclose(FILE *);
int fclose(FILE *);
int fflush(FILE *);
int fpurge(FILE *);
int setvbuf(FILE *, char *buffer, int mode, size_t size);
void setbuf(FILE *, char *buffer);
void setbuffer(FILE *, char *buffer, int size);
int setlinebuf(FILE *);
void flockfile(FILE *);
void funlockfile(FILE *);

int printf(const char *, ...) __printflike(1, 2);
int fprintf(FILE *, const char *, ...) __printflike(2, 3);
int dprintf(int fd, const char *, ...) __printflike(2, 3);
int sprintf(char *, const char *, ...) __printflike(2, 3);
int snprintf(char *, size_t, const char *, ...) __printflike(3, 4);
int asprintf(char **, const char *, ...) __printflike(2, 3);
int vprintf(const char *, va_list) __printflike(1, 0);
int vfprintf(FILE *, const char *, va_list) __printflike(2, 0);
int vdprintf(int fd, const char *, va_list) __printflike(2, 0);
int vsprintf(char *, const char *, va_list) __printflike(2, 0);
int vsnprintf(char *, size_t, const char *, va_list) __printflike(3, 0);
int vasprintf(char **, const char *, va_list) __printflike(2, 0);

int scanf(const char *, ...) __scanflike(1, 2);
int fscanf(FILE *, const char *, ...) __scanflike(2, 3);
int sscanf(const char *, const char *, ...) __scanflike(2, 3);
int vscanf(const char *, va_list) __scanflike(1, 0);
int vfscanf(FILE *, const char *, va_list) __scanflike(2, 0);
int vsscanf(const char *, const char *, va_list) __scanflike(2, 0);

int fputc(int, FILE *);
int putc(int, FILE *);
int putc_unlocked(int, FILE *);
int putchar(int);
int putchar_unlocked(int);
int fputs(const char *, FILE *);
int puts(const char *);
size_t fwrite(const void *, size_t size, size_t count, FILE *);
void perror(const char *);

int fgetc(FILE *);
int getc(FILE *);
int getc_unlocked(FILE *);
int getchar(void);
int getchar_unlocked(void);
int ungetc(int, FILE *);
char *fgets(char *, int size, FILE *);
char *fgetln(FILE *, size_t *length);
size_t fread(void *, size_t size, size_t count, FILE *);
ssize_t getline(char **line, size_t *capacity, FILE *);
ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *);

int fseek(FILE *, long offset, int whence);
int fseeko(FILE *, off_t offset, int whence);
long ftell(FILE *);
off_t ftello(FILE *);
void rewind(FILE *);
int fgetpos(FILE *, fpos_t *);
int fsetpos(FILE *, const fpos_t *);

int feof(FILE *);
int ferror(FILE *);
void clearerr(FILE *);
int fileno(FILE *);

int remove(const char *path);
int rename(const char *from, const char *to);
__END_DECLS
