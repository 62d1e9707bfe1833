#import <objc/runtime.h>

#import "Analytics.h"
#import "Shared/Reachability.h"

@interface EventQueue : NSObject
@property unsigned length;
@end

// EventQueue is lazy, but Tracker's +load sends it a message.
@implementation EventQueue
@end

@implementation Tracker

static EventQueue *queue;

// +load makes a class non-lazy: it is realized as soon as its image is mapped.
+ (void)load {
    queue = [EventQueue new];
}

+ (void)trackScreen:(UIViewController *)screen {
    if (Reachability.shared.online) queue.length++;
}

@end

// A swizzle: from now on, every screen of the app reports to this framework.
@implementation UIViewController (Tracking)

+ (void)load {
    method_exchangeImplementations(class_getInstanceMethod(self, @selector(viewDidAppear:)),
                                   class_getInstanceMethod(self, @selector(tracking_viewDidAppear:)));
}

- (void)tracking_viewDidAppear:(BOOL)animated {
    [self tracking_viewDidAppear:animated];  // UIKit's own, after the exchange
    [Tracker trackScreen:self];
}

@end

// A category clash: this takes 0xRRGGBBAA, and the method in Widgets 0xRRGGBB.
// Both frameworks will get the same one.
@implementation UIColor (Overlay)

+ (UIColor *)colorWithHex:(unsigned)hex {
    return [self colorWithRed:(hex >> 24) / 255.0 green:(hex >> 16 & 255) / 255.0 blue:(hex >> 8 & 255) / 255.0 alpha:(hex & 255) / 255.0];
}

@end

// A C initializer runs after the +load methods of its own image.
__attribute__((constructor)) static void startSession(void) {
    queue.length = 1;
}
