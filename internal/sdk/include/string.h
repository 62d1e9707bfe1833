/* Strings and arrays of bytes. */
#pragma once

#include <Availability.h>
#include <strings.h>

__BEGIN_DECLS
void *memcpy(void *to, const void *from, size_t);
void *memmove(void *to, const void *from, size_t);
void *memccpy(void *to, const void *from, int last, size_t);
void *memset(void *, int, size_t);
errno_t memset_s(void *, size_t room, int, size_t);
void memset_pattern4(void *, const void *pattern, size_t);
void memset_pattern8(void *, const void *pattern, size_t);
void memset_pattern16(void *, const void *pattern, size_t);
int memcmp(const void *, const void *, size_t);
int timingsafe_bcmp(const void *, const void *, size_t);
void *memchr(const void *, int, size_t);
void *memmem(const void *haystack, size_t, const void *needle, size_t);
void swab(const void *from, void *to, ssize_t);

size_t strlen(const char *);
size_t strnlen(const char *, size_t);
char *strdup(const char *);
char *strndup(const char *, size_t);
char *strcpy(char *to, const char *from);
char *stpcpy(char *to, const char *from);
char *strncpy(char *to, const char *from, size_t);
char *stpncpy(char *to, const char *from, size_t);
size_t strlcpy(char *to, const char *from, size_t);
char *strcat(char *to, const char *from);
char *strncat(char *to, const char *from, size_t);
size_t strlcat(char *to, const char *from, size_t);
size_t strxfrm(char *to, const char *from, size_t);

int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
int strcoll(const char *, const char *);

char *strchr(const char *, int);
char *strchrnul(const char *, int);
char *strrchr(const char *, int);
char *strstr(const char *haystack, const char *needle);
char *strnstr(const char *haystack, const char *needle, size_t);
char *strcasestr(const char *haystack, const char *needle);
size_t strspn(const char *, const char *set);
size_t strcspn(const char *, const char *set);
char *strpbrk(const char *, const char *set);
char *strsep(char **, const char *set);
char *strtok(char *, const char *set);
char *strtok_r(char *, const char *set, char **rest);

char *strerror(int);
int strerror_r(int, char *, size_t);
char *strsignal(int);
__END_DECLS
