// The entry points that compilers use.
#pragma once

#include <objc/objc-exception.h>
#include <objc/objc-internal.h>
