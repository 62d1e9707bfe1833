// A message with no method gets three chances before it fails.
#import <Foundation/Foundation.h>

@interface Speaker : NSObject
@end

@interface Speaker (Unimplemented)
- (NSString *)uppercaseString;
- (double)scale:(double)value by:(int)factor;
- (void)sing;
@end

@implementation Speaker
// First, the class may add the method.
+ (BOOL)resolveInstanceMethod:(SEL)sel {
    if (sel == @selector(sing)) NSLog(@"asked to resolve %@", NSStringFromSelector(sel));
    return NO;
}

// Second, another object may take the message.
- (id)forwardingTargetForSelector:(SEL)sel {
    return [@"hello" respondsToSelector:sel] ? @"hello" : nil;
}

// Third, given its types, the message becomes an object.
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel {
    if (sel == @selector(scale:by:)) return [NSMethodSignature signatureWithObjCTypes:"d@:di"];
    return [super methodSignatureForSelector:sel];
}

- (void)forwardInvocation:(NSInvocation *)invocation {
    double value;
    int factor;
    [invocation getArgument:&value atIndex:2];
    [invocation getArgument:&factor atIndex:3];
    value *= factor;
    [invocation setReturnValue:&value];
}
@end

int main(void) {
    @autoreleasepool {
        Speaker *speaker = [Speaker new];
        NSLog(@"%@ %g", [speaker uppercaseString], [speaker scale:1.5 by:3]);
        @try {
            [speaker sing];
        } @catch (NSException *exception) {
            NSLog(@"caught %@", exception.name);
        }
    }
}
