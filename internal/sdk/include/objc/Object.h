// The root class from before NSObject. It cannot make instances.
#pragma once

#include <objc/objc-runtime.h>

#ifdef __OBJC__
OBJC_ROOT_CLASS
@interface Object {
  Class isa;
}
@end
#endif
