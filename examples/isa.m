// An object's first word holds more than its class. Try it with
// OBJC_DISABLE_NONPOINTER_ISA=YES.
#import <objc/NSObject.h>
#import <stdio.h>

@interface Person : NSObject
@end

@implementation Person
@end

int main(void) {
    Person *person = [Person new];
    printf("class    0x%016lx\n", (unsigned long)[Person class]);
    printf("isa      0x%016lx\n", *(unsigned long *)person);
    [person retain];
    printf("retained 0x%016lx\n", *(unsigned long *)person);
}
