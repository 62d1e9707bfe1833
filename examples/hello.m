// The least that takes a class through loading. Try it with OBJC_HELP,
// OBJC_PRINT_IMAGES and OBJC_PRINT_LOAD_METHODS.
#import <objc/NSObject.h>
#import <stdio.h>

@interface Greeter : NSObject
@end

@implementation Greeter
+ (void)load { fputs("+load\n", stderr); }
@end

__attribute__((constructor)) static void constructor(void) { fputs("constructor\n", stderr); }

int main(void) { fputs("main\n", stderr); }
