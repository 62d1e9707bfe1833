// The little of UIKit that the sandbox's scripts hook, and the usual ways to do it.
// They link with $UIKIT, which is UIKit.tbd beside this file.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface UIResponder : NSObject
@end

@interface UIView : UIResponder
- (void)layoutSubviews;
- (void)didMoveToWindow;
- (void)didMoveToSuperview;
- (void)removeFromSuperview;
@property(readonly) UIView *superview;
@end

@interface UIScrollView : UIView
@end

@interface UIViewController : UIResponder
- (void)viewDidLoad;
- (void)viewDidAppear:(BOOL)animated;
@end

@interface UIDevice : NSObject
@property(class, readonly) UIDevice *currentDevice;
@property(readonly) NSString *systemVersion;
@end

extern NSString *const UIApplicationDidFinishLaunchingNotification;
BOOL UIAccessibilityIsVoiceOverRunning(void);

static inline void exchange(Class cls, SEL original, SEL hook) {
    method_exchangeImplementations(class_getInstanceMethod(cls, original), class_getInstanceMethod(cls, hook));
}

static inline void addThenReplace(Class cls, SEL original, SEL hook) {
    Method old = class_getInstanceMethod(cls, original), replacement = class_getInstanceMethod(cls, hook);
    if (class_addMethod(cls, original, method_getImplementation(replacement), method_getTypeEncoding(replacement)))
        class_replaceMethod(cls, hook, method_getImplementation(old), method_getTypeEncoding(old));
    else
        method_exchangeImplementations(old, replacement);
}
