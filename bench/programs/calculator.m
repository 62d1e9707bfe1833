// Parses and evaluates formulas, with manual counting, growing arrays, exceptions,
// floating-point functions and a sort.
#include "root.h"

id objc_retain(id), objc_autorelease(id);
void objc_release(id), *realloc(void *, unsigned long), free(void *);
void qsort(void *, unsigned long, unsigned long, int (*)(const void *, const void *));
int snprintf(char *, unsigned long, const char *, ...), isdigit(int);
long strtol(const char *, char **, int);
double sin(double);

@interface Root (Dealloc)
- (void)dealloc;
@end

@interface Term : Root
- (double)at:(double)x;
@end
@implementation Term
+ (id)term { return objc_autorelease([[self alloc] init]); }
- (double)at:(double)x { return x; }
@end

@interface Number : Term { @public long value; }
@end
@implementation Number
- (double)at:(double)x { return value; }
@end

@interface Sum : Term { @protected Term **terms; int count; }
@end
@implementation Sum
- (void)add:(Term *)term {
  terms = realloc(terms, ++count * sizeof *terms);
  terms[count - 1] = objc_retain(term);
}
- (double)at:(double)x {
  double total = 0;
  for (int i = 0; i < count; i++) total += [terms[i] at:x];
  return total;
}
- (void)dealloc {
  for (int i = 0; i < count; i++) objc_release(terms[i]);
  free(terms);
  [super dealloc];
}
@end

@interface Sine : Sum
@end
@implementation Sine
- (double)at:(double)x { return sin([super at:x]); }
@end

static Term *parse(char **text) {
  char c = *(*text)++;
  if (c == 'x') return [Term term];
  if (isdigit(c)) {
    Number *number = [Number term];
    number->value = strtol(*text - 1, text, 10);
    return number;
  }
  if (c != '(' && c != '[') @throw [Term term];
  Sum *sum = c == '(' ? [Sum term] : [Sine term];
  do [sum add:parse(text)]; while (*(*text)++ == '+');
  return sum;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

int main(void) {
  enum { Formulas = 100000 };
  static double results[Formulas];
  int mistakes = 0;
  for (int i = 0; i < Formulas; i++) @autoreleasepool {
    char formula[100], *text = formula;
    snprintf(formula, sizeof formula, "(x+%d+(x+(x+%d+x)+[%c+%d])+(x+x+x))", i % 97, i % 1013, i % 100 ? 'x' : '?', i % 7);
    @try {
      Term *term = parse(&text);
      for (int x = 0; x < 4; x++) results[i] += [term at:x];
    } @catch (Term *mistake) { mistakes++; }
  }
  qsort(results, Formulas, sizeof *results, ascending);
  printf("%d %.3f\n", mistakes, results[Formulas / 2]);
}
