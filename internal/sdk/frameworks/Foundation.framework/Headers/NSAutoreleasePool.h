// What came before @autoreleasepool.
#pragma once

#include <Foundation/NSObject.h>

OBJC_ARC_UNAVAILABLE
@interface NSAutoreleasePool : NSObject
+ (void)addObject:(id)object;
+ (void)showPools;
- (void)addObject:(id)object;
- (void)drain;
@end
