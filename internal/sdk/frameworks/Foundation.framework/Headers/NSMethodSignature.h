// A method's types.
#pragma once

#include <Foundation/NSObject.h>

@interface NSMethodSignature : NSObject
+ (NSMethodSignature *)signatureWithObjCTypes:(const char *)types;
@property(readonly) NSUInteger numberOfArguments, methodReturnLength, frameLength;
@property(readonly) const char *methodReturnType NS_RETURNS_INNER_POINTER;
- (const char *)getArgumentTypeAtIndex:(NSUInteger)index NS_RETURNS_INNER_POINTER;
- (BOOL)isOneway;
@end
