// Builds, walks and frees binary trees under ARC.
#include "root.h"

@interface Node : Root
@property (nonatomic, strong) Node *left, *right;
@property (nonatomic) long value;
@end

@implementation Node
+ (Node *)treeOfDepth:(int)depth {
  Node *node = [[Node alloc] init];
  node.value = depth;
  if (depth > 0) {
    node.left = [self treeOfDepth:depth - 1];
    node.right = [self treeOfDepth:depth - 1];
  }
  return node;
}
- (long)sum { return self.value + [self.left sum] + [self.right sum]; }
@end

int main(void) {
  long total = 0;
  for (int round = 0; round < 40; round++) @autoreleasepool {
    total += [[Node treeOfDepth:15] sum];
  }
  printf("%ld\n", total);
}
