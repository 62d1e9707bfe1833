#import "Analytics/Analytics.h"
#import "Shared/Reachability.h"
#import "Widgets/Widgets.h"

@interface ProductCard : Card
@property long productID;
@property double price;
@end

// The ivars of these properties slide, because Card is larger than its header says.
@implementation ProductCard

+ (void)load {
    [Card registerKind:self];
}

@end

// A category with +load makes its class be realized, in whichever image that is.
@implementation Theme (Brand)

static Class brandedTheme;

+ (void)load {
    brandedTheme = self;
}

@end

// These two stay lazy.
@interface Cart : NSObject
@end

@implementation Cart
@end

@interface ShopViewController : UIViewController
@end

@implementation ShopViewController

- (void)viewDidLoad {
    [super viewDidLoad];
    Reachability.shared.online = YES;
}

@end

int main(int argc, char **argv) {
    return UIApplicationMain(argc, argv, nil, nil);
}
