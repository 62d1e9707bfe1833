/* Assertions for test programs that use Foundation. */
#pragma once

#import <Foundation/Foundation.h>
#import <objc/message.h>
#import <objc/runtime.h>

#include "check.h"

/* What %@ prints for an object. */
#define CHECK_TEXT(object, want) CHECK_STR(([NSString stringWithFormat:@"%@", (object)].UTF8String), want)

#define CHECK_CLASS(object, want) CHECK_STR(object_getClassName(object), want)

/* The statement raises an exception whose "name: reason" contains want. */
#define CHECK_RAISES(want, ...) do { \
    NSString *said_ = @"nothing"; \
    @try { __VA_ARGS__; } @catch (NSException *e_) { said_ = [NSString stringWithFormat:@"%@: %@", e_.name, e_.reason]; } \
    if (!strstr(said_.UTF8String, want)) FAIL("%s raised \"%s\", want \"%s\"", #__VA_ARGS__, said_.UTF8String, want); \
} while (0)
