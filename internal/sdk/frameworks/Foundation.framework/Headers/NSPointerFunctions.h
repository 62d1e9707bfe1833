// How map tables and hash tables hold their objects.
#pragma once

#include <Foundation/NSObjCRuntime.h>

typedef NS_OPTIONS(NSUInteger, NSPointerFunctionsOptions) {
  NSPointerFunctionsStrongMemory = 0,
  NSPointerFunctionsWeakMemory = 5,
  NSPointerFunctionsObjectPersonality = 0,
  NSPointerFunctionsObjectPointerPersonality = 2 << 8,
  NSPointerFunctionsCopyIn = 1 << 16,
};
