/* Assertions for test programs. One that fails says where and why on stderr, and
   exits with status 1. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FAIL(format, ...) \
    (fprintf(stderr, "%s:%d: " format "\n", __FILE_NAME__, __LINE__, ##__VA_ARGS__), exit(1))

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : FAIL("false: %s", #__VA_ARGS__))

/* Integers, pointers and objects. */
#define CHECK_EQ(got, want) do { \
    long long got_ = (long long)(got), want_ = (long long)(want); \
    if (got_ != want_) FAIL("%s is %lld (%#llx), want %lld (%#llx)", #got, got_, got_, want_, want_); \
} while (0)

#define CHECK_STR(got, want) do { \
    const char *got_ = (got), *want_ = (want); \
    if (!got_ || strcmp(got_, want_) != 0) FAIL("%s is \"%s\", want \"%s\"", #got, got_ ? got_ : "(null)", want_); \
} while (0)

/* Ownership, in programs that are compiled both with and without ARC. */
#if __has_feature(objc_arc)
#define RETAIN(object) (object)
#define RELEASE(variable) ((variable) = 0)
#define AUTORELEASE(object) ({ __autoreleasing id pooled_ = (object); pooled_; })
#define SUPER_DEALLOC() ((void)0)
#else
#define RETAIN(object) [(object) retain]
#define RELEASE(variable) ([(variable) release], (variable) = 0)
#define AUTORELEASE(object) [(object) autorelease]
#define SUPER_DEALLOC() [super dealloc]
#endif
