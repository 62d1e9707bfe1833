// A start and a length.
#pragma once

#include <Foundation/NSObjCRuntime.h>

typedef struct __attribute__((objc_boxable)) _NSRange {
  NSUInteger location, length;
} NSRange, *NSRangePointer;

NS_INLINE NSRange NSMakeRange(NSUInteger location, NSUInteger length) { return (NSRange){location, length}; }
NS_INLINE NSUInteger NSMaxRange(NSRange range) { return range.location + range.length; }
NS_INLINE BOOL NSLocationInRange(NSUInteger location, NSRange range) { return location - range.location < range.length; }
NS_INLINE BOOL NSEqualRanges(NSRange a, NSRange b) { return a.location == b.location && a.length == b.length; }
FOUNDATION_EXPORT NSString *NSStringFromRange(NSRange range);
