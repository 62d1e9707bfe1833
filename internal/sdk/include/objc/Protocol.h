// The class of the objects that @protocol() gives.
#pragma once

#include <objc/NSObject.h>

#ifdef __OBJC__
OBJC_EXPORT
@interface Protocol : NSObject
@end
#endif
