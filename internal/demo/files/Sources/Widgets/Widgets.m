#import "Widgets.h"

// Card is realized before main only because the app's subclass is.
@implementation Card {
    // The header does not show these, so subclasses are compiled as if they were
    // not there. The runtime slides the subclasses' ivars out of the way.
    double _cornerRadius;
    double _elevation;
}

static Class kinds[8];
static unsigned kindCount;

+ (void)registerKind:(Class)kind {
    if (kindCount < 8) kinds[kindCount++] = kind;
}

- (UIColor *)tint {
    return [UIColor colorWithHex:0x3478f6];
}

@end

// Theme has no +load of its own, but the app adds one in a category.
@implementation Theme
@end

// Badge is lazy: nothing is spent on it until its first message.
@implementation Badge
@end

// A category clash: Analytics has a method of this name too.
@implementation UIColor (Hex)

+ (UIColor *)colorWithHex:(unsigned)hex {
    return [self colorWithRed:(hex >> 16 & 255) / 255.0 green:(hex >> 8 & 255) / 255.0 blue:(hex & 255) / 255.0 alpha:1];
}

@end
