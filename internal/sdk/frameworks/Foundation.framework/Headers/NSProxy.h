// The root class of objects that stand for others.
#pragma once

#include <Foundation/NSObject.h>

NS_ROOT_CLASS
@interface NSProxy <NSObject> {
  __unsafe_unretained Class isa;
}
+ (id)alloc;
+ (id)allocWithZone:(NSZone *)zone OBJC_ARC_UNAVAILABLE;
+ (Class)class;
+ (BOOL)respondsToSelector:(SEL)sel;
- (void)dealloc;
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel;
- (void)forwardInvocation:(NSInvocation *)invocation;
@end
