// libobjc2 ships no root class. The two marker methods turn its fast paths on.
#include "root.h"

id objc_retain(id), objc_autorelease(id), class_createInstance(Class, unsigned long), object_dispose(id);
void objc_release(id);

@implementation Root
+ (id)alloc { return class_createInstance(self, 0); }
- (id)init { return self; }
- (void)dealloc { object_dispose(self); }
- (id)retain { return objc_retain(self); }
- (void)release { objc_release(self); }
- (id)autorelease { return objc_autorelease(self); }
- (void)_ARCCompliantRetainRelease {}
+ (void)_TrivialAllocInit {}
@end
