/* Memory, conversions, sorting, random numbers, the environment and exits. */
#pragma once

#include <Availability.h>
#include <alloca.h>
#include <sys/types.h>
#include <sys/wait.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 0x7fffffff
#define MB_CUR_MAX (___mb_cur_max())

typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t;
typedef struct { long long quot, rem; } lldiv_t;

__BEGIN_DECLS
void *malloc(size_t);
void *calloc(size_t count, size_t size);
void *realloc(void *, size_t);
void *reallocf(void *, size_t);
void *valloc(size_t);
void *aligned_alloc(size_t alignment, size_t size);
int posix_memalign(void **, size_t alignment, size_t size);
void free(void *);

void exit(int) __dead2;
void _Exit(int) __dead2;
void quick_exit(int) __dead2;
void abort(void) __dead2;
int atexit(void (*)(void));
int at_quick_exit(void (*)(void));

char *getenv(const char *name);
int setenv(const char *name, const char *value, int overwrite);
int unsetenv(const char *name);
int putenv(char *entry);
const char *getprogname(void);
void setprogname(const char *);
int system(const char *command);

int atoi(const char *);
long atol(const char *);
long long atoll(const char *);
double atof(const char *);
long strtol(const char *, char **end, int base);
long long strtoll(const char *, char **end, int base);
long long strtoq(const char *, char **end, int base);
unsigned long strtoul(const char *, char **end, int base);
unsigned long long strtoull(const char *, char **end, int base);
unsigned long long strtouq(const char *, char **end, int base);
long long strtonum(const char *, long long least, long long most, const char **problem);
float strtof(const char *, char **end);
double strtod(const char *, char **end);
long double strtold(const char *, char **end);

int abs(int);
long labs(long);
long long llabs(long long);
div_t div(int, int);
ldiv_t ldiv(long, long);
lldiv_t lldiv(long long, long long);

void qsort(void *, size_t count, size_t size, int (*)(const void *, const void *));
void qsort_r(void *, size_t count, size_t size, void *context, int (*)(void *, const void *, const void *));
int mergesort(void *, size_t count, size_t size, int (*)(const void *, const void *));
int heapsort(void *, size_t count, size_t size, int (*)(const void *, const void *));
void *bsearch(const void *key, const void *, size_t count, size_t size, int (*)(const void *, const void *));
#ifdef __BLOCKS__
void qsort_b(void *, size_t count, size_t size, int (^)(const void *, const void *));
int mergesort_b(void *, size_t count, size_t size, int (^)(const void *, const void *));
int heapsort_b(void *, size_t count, size_t size, int (^)(const void *, const void *));
void *bsearch_b(const void *key, const void *, size_t count, size_t size, int (^)(const void *, const void *));
int atexit_b(void (^)(void));
#endif

int rand(void);
int rand_r(unsigned *seed);
void srand(unsigned);
void sranddev(void);
long random(void);
void srandom(unsigned);
void srandomdev(void);
double drand48(void);
long lrand48(void);
long mrand48(void);
double erand48(unsigned short state[3]);
long nrand48(unsigned short state[3]);
long jrand48(unsigned short state[3]);
void srand48(long);
uint32_t arc4random(void);
uint32_t arc4random_uniform(uint32_t bound);
void arc4random_buf(void *, size_t);
void arc4random_stir(void);

int ___mb_cur_max(void);
int mblen(const char *, size_t);
int mbtowc(wchar_t *, const char *, size_t);
int wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *, const char *, size_t);
size_t wcstombs(char *, const wchar_t *, size_t);

char *realpath(const char *path, char *resolved);
int mkstemp(char *pattern);
char *mktemp(char *pattern);
__END_DECLS
