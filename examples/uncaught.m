// The runtime's terminate handler gives an uncaught object to the program first.
#import <objc/NSObject.h>
#import <objc/objc-exception.h>
#import <objc/runtime.h>
#import <stdio.h>

@interface Trouble : NSObject
@end
@implementation Trouble
@end

static void lastWords(id exception) { fprintf(stderr, "uncaught %s\n", object_getClassName(exception)); }

static void fail(void) { @throw [Trouble new]; }

int main(void) {
    objc_setUncaughtExceptionHandler(lastWords);
    fail();
}
