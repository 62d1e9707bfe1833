// C values as objects.
#pragma once

#include <Foundation/NSObject.h>
#include <Foundation/NSRange.h>

@interface NSValue : NSObject <NSCopying, NSSecureCoding>
+ (NSValue *)valueWithBytes:(const void *)bytes objCType:(const char *)type;
+ (NSValue *)value:(const void *)bytes withObjCType:(const char *)type;
+ (NSValue *)valueWithPointer:(const void *)pointer;
+ (NSValue *)valueWithNonretainedObject:(id)object;
+ (NSValue *)valueWithRange:(NSRange)range;
- (instancetype)initWithBytes:(const void *)bytes objCType:(const char *)type;
@property(readonly) const char *objCType NS_RETURNS_INNER_POINTER;
@property(readonly) void *pointerValue;
@property(readonly) id nonretainedObjectValue;
@property(readonly) NSRange rangeValue;
- (void)getValue:(void *)buffer;
- (void)getValue:(void *)buffer size:(NSUInteger)size;
- (BOOL)isEqualToValue:(NSValue *)other;
@end

#define __NS_NUMBER(type, Name, getter)     \
  +(NSNumber *)numberWith##Name:(type)value; \
  -(NSNumber *)initWith##Name:(type)value;   \
  @property(readonly) type getter;

@interface NSNumber : NSValue
__NS_NUMBER(char, Char, charValue)
__NS_NUMBER(unsigned char, UnsignedChar, unsignedCharValue)
__NS_NUMBER(short, Short, shortValue)
__NS_NUMBER(unsigned short, UnsignedShort, unsignedShortValue)
__NS_NUMBER(int, Int, intValue)
__NS_NUMBER(unsigned int, UnsignedInt, unsignedIntValue)
__NS_NUMBER(long, Long, longValue)
__NS_NUMBER(unsigned long, UnsignedLong, unsignedLongValue)
__NS_NUMBER(long long, LongLong, longLongValue)
__NS_NUMBER(unsigned long long, UnsignedLongLong, unsignedLongLongValue)
__NS_NUMBER(NSInteger, Integer, integerValue)
__NS_NUMBER(NSUInteger, UnsignedInteger, unsignedIntegerValue)
__NS_NUMBER(float, Float, floatValue)
__NS_NUMBER(double, Double, doubleValue)
__NS_NUMBER(BOOL, Bool, boolValue)
@property(readonly, copy) NSString *stringValue;
- (NSComparisonResult)compare:(NSNumber *)other;
- (BOOL)isEqualToNumber:(NSNumber *)other;
@end

#undef __NS_NUMBER
