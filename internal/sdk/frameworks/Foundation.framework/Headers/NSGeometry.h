// Points, sizes and rectangles.
#pragma once

#include <Foundation/NSValue.h>

typedef double CGFloat;
typedef struct __attribute__((objc_boxable)) CGPoint { CGFloat x, y; } CGPoint, NSPoint;
typedef struct __attribute__((objc_boxable)) CGSize { CGFloat width, height; } CGSize, NSSize;
typedef struct __attribute__((objc_boxable)) CGRect { CGPoint origin; CGSize size; } CGRect, NSRect;

#define CGFLOAT_MAX __DBL_MAX__

static const CGPoint CGPointZero = {0, 0}, NSZeroPoint = {0, 0};
static const CGSize CGSizeZero = {0, 0}, NSZeroSize = {0, 0};
static const CGRect CGRectZero = {{0, 0}, {0, 0}}, NSZeroRect = {{0, 0}, {0, 0}};

NS_INLINE CGPoint CGPointMake(CGFloat x, CGFloat y) { return (CGPoint){x, y}; }
NS_INLINE CGSize CGSizeMake(CGFloat width, CGFloat height) { return (CGSize){width, height}; }
NS_INLINE CGRect CGRectMake(CGFloat x, CGFloat y, CGFloat width, CGFloat height) { return (CGRect){{x, y}, {width, height}}; }
#define NSMakePoint CGPointMake
#define NSMakeSize CGSizeMake
#define NSMakeRect CGRectMake

FOUNDATION_EXPORT NSString *NSStringFromPoint(NSPoint point);
FOUNDATION_EXPORT NSString *NSStringFromSize(NSSize size);
FOUNDATION_EXPORT NSString *NSStringFromRect(NSRect rect);

@interface NSValue (NSGeometry)
+ (NSValue *)valueWithPoint:(NSPoint)point;
+ (NSValue *)valueWithSize:(NSSize)size;
+ (NSValue *)valueWithRect:(NSRect)rect;
@property(readonly) NSPoint pointValue;
@property(readonly) NSSize sizeValue;
@property(readonly) NSRect rectValue;
@end
