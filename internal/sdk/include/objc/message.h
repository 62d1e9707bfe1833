// Sending messages. Each function jumps to the method with the caller's registers,
// so cast it to the method's own prototype before calling it.
#pragma once

#include <objc/runtime.h>

struct objc_super {
  __unsafe_unretained id receiver;
  __unsafe_unretained Class super_class;
};

#if OBJC_OLD_DISPATCH_PROTOTYPES
#define __OBJC_SEND(result, name, ...) OBJC_EXPORT result name(__VA_ARGS__, ...)
#else
#define __OBJC_SEND(result, name, ...) OBJC_EXPORT void name(void)
#endif

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wincompatible-library-redeclaration"
__OBJC_SEND(id, objc_msgSend, id self, SEL sel);
__OBJC_SEND(id, objc_msgSendSuper, struct objc_super *super, SEL sel);
__OBJC_SEND(id, method_invoke, id self, Method method);
__OBJC_SEND(id, _objc_msgForward, id self, SEL sel);

#ifdef __x86_64__
// For results in memory, and on the x87 stack.
__OBJC_SEND(void, objc_msgSend_stret, id self, SEL sel);
__OBJC_SEND(void, objc_msgSendSuper_stret, struct objc_super *super, SEL sel);
__OBJC_SEND(void, method_invoke_stret, id self, Method method);
__OBJC_SEND(void, _objc_msgForward_stret, id self, SEL sel);
__OBJC_SEND(long double, objc_msgSend_fpret, id self, SEL sel);
__OBJC_SEND(_Complex long double, objc_msgSend_fp2ret, id self, SEL sel);
#endif
#pragma clang diagnostic pop
