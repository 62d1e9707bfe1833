// A duplicate class. This file is compiled into the app and into Analytics, as
// happens when both link one static library. Each copy has its own singleton.
#import "Reachability.h"

@implementation Reachability

+ (Reachability *)shared {
    static Reachability *shared;
    if (!shared) shared = [self new];
    return shared;
}

@end
