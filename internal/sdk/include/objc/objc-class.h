// An old name for the runtime's functions.
#pragma once

#include <objc/objc-runtime.h>
