/* Wide strings, and their conversion and output. */
#pragma once

#include <stdio.h>
#include <time.h>
#include <wctype.h>

typedef struct { long long __state[16]; } mbstate_t;

__BEGIN_DECLS
size_t wcslen(const wchar_t *), wcsnlen(const wchar_t *, size_t);
wchar_t *wcscpy(wchar_t *, const wchar_t *), *wcsncpy(wchar_t *, const wchar_t *, size_t), *wcsdup(const wchar_t *);
wchar_t *wcscat(wchar_t *, const wchar_t *), *wcsncat(wchar_t *, const wchar_t *, size_t);
size_t wcslcpy(wchar_t *, const wchar_t *, size_t);
int wcscmp(const wchar_t *, const wchar_t *), wcscoll(const wchar_t *, const wchar_t *);
int wcsncmp(const wchar_t *, const wchar_t *, size_t), wmemcmp(const wchar_t *, const wchar_t *, size_t);
wchar_t *wcschr(const wchar_t *, wchar_t), *wcsrchr(const wchar_t *, wchar_t), *wcsstr(const wchar_t *, const wchar_t *);
size_t wcsspn(const wchar_t *, const wchar_t *), wcscspn(const wchar_t *, const wchar_t *);
wchar_t *wmemcpy(wchar_t *, const wchar_t *, size_t), *wmemmove(wchar_t *, const wchar_t *, size_t);
wchar_t *wmemset(wchar_t *, wchar_t, size_t), *wmemchr(const wchar_t *, wchar_t, size_t);
int wcwidth(wchar_t);

long wcstol(const wchar_t *, wchar_t **end, int base);
long long wcstoll(const wchar_t *, wchar_t **end, int base);
unsigned long wcstoul(const wchar_t *, wchar_t **end, int base);
unsigned long long wcstoull(const wchar_t *, wchar_t **end, int base);
float wcstof(const wchar_t *, wchar_t **end);
double wcstod(const wchar_t *, wchar_t **end);
long double wcstold(const wchar_t *, wchar_t **end);

wint_t btowc(int);
int wctob(wint_t), mbsinit(const mbstate_t *);
size_t mbrlen(const char *, size_t, mbstate_t *), mbrtowc(wchar_t *, const char *, size_t, mbstate_t *);
size_t wcrtomb(char *, wchar_t, mbstate_t *);
size_t mbsrtowcs(wchar_t *, const char **, size_t, mbstate_t *), wcsrtombs(char *, const wchar_t **, size_t, mbstate_t *);

int fwide(FILE *, int), fputws(const wchar_t *, FILE *);
wint_t fputwc(wchar_t, FILE *), putwc(wchar_t, FILE *), putwchar(wchar_t);
int wprintf(const wchar_t *, ...), vwprintf(const wchar_t *, va_list);
int fwprintf(FILE *, const wchar_t *, ...), vfwprintf(FILE *, const wchar_t *, va_list);
int swprintf(wchar_t *, size_t, const wchar_t *, ...), vswprintf(wchar_t *, size_t, const wchar_t *, va_list);
int swscanf(const wchar_t *, const wchar_t *, ...), vswscanf(const wchar_t *, const wchar_t *, va_list);
__END_DECLS
