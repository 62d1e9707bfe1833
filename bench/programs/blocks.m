// Copies and calls blocks that capture objects, and formats and prints strings.
#include "root.h"

int snprintf(char *, unsigned long, const char *, ...), strcmp(const char *, const char *);
unsigned long strlen(const char *);
char *strdup(const char *), *strchr(const char *, int);
void free(void *);

@interface Label : Root { @public char *text; }
@end
@implementation Label
- (void)dealloc { free(text); }
@end

typedef unsigned long (^Measure)(const char *);

__attribute__((noinline)) static Measure measurer(int i) {
  char buffer[64];
  snprintf(buffer, sizeof buffer, "item-%d:%s", i, i % 3 ? "plain" : "fancy");
  Label *label = [[Label alloc] init];
  label->text = strdup(buffer);
  __block unsigned long calls = 0;
  return ^(const char *kind) { return ++calls + strlen(label->text) + !strcmp(strchr(label->text, ':') + 1, kind); };
}

int main(void) {
  unsigned long total = 0;
  for (int i = 0; i < 1000000; i++) @autoreleasepool {
    Measure measure = measurer(i);
    total += measure("plain") + measure("fancy");
    if (i % 10 == 0) printf("%7d %lu %.2f\n", i, total, total / (i + 1.0));
  }
}
