// The common protocols, and the bridge to CoreFoundation.
#pragma once

#include <Foundation/NSObjCRuntime.h>
#include <objc/NSObject.h>

typedef struct _NSZone NSZone;

@protocol NSCopying
- (id)copyWithZone:(NSZone *)zone;
@end

@protocol NSMutableCopying
- (id)mutableCopyWithZone:(NSZone *)zone;
@end

@protocol NSCoding
- (void)encodeWithCoder:(NSCoder *)coder;
- (instancetype)initWithCoder:(NSCoder *)coder;
@end

@protocol NSSecureCoding <NSCoding>
@property(class, readonly) BOOL supportsSecureCoding;
@end

@interface NSObject (NSClassName)
@property(readonly, copy) NSString *className;
@end

FOUNDATION_EXPORT NSZone *NSDefaultMallocZone(void);
FOUNDATION_EXPORT id NSAllocateObject(Class cls, NSUInteger extraBytes, NSZone *zone) OBJC_ARC_UNAVAILABLE;
FOUNDATION_EXPORT void NSDeallocateObject(id object) OBJC_ARC_UNAVAILABLE;

#if __has_feature(objc_arc)
NS_INLINE CF_RETURNS_RETAINED CFTypeRef CFBridgingRetain(id object) { return (__bridge_retained CFTypeRef)object; }
NS_INLINE id CFBridgingRelease(CFTypeRef CF_CONSUMED object) { return (__bridge_transfer id)object; }
#else
FOUNDATION_EXPORT CFTypeRef CFBridgingRetain(id object);
FOUNDATION_EXPORT id CFBridgingRelease(CFTypeRef object);
#endif
