// Reading an NSArray.
#pragma once

#include <CoreFoundation/CFBase.h>

typedef const struct CF_BRIDGED_TYPE(NSArray) __CFArray *CFArrayRef;

_Pragma("clang arc_cf_code_audited begin")
CF_EXPORT CFIndex CFArrayGetCount(CFArrayRef array);
CF_EXPORT const void *CFArrayGetValueAtIndex(CFArrayRef array, CFIndex index);
_Pragma("clang arc_cf_code_audited end")
