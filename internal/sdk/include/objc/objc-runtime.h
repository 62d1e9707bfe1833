// An old name for the runtime's functions.
#pragma once

#include <objc/message.h>
#include <objc/runtime.h>
