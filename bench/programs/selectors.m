// Sends 1,000 selectors to instances of 100 classes, in an order that no cache likes.
#include "root.h"

id objc_getClass(const char *), class_createInstance(Class, unsigned long);
int snprintf(char *, unsigned long, const char *, ...);

#define TEN(m, p) m(p##0) m(p##1) m(p##2) m(p##3) m(p##4) m(p##5) m(p##6) m(p##7) m(p##8) m(p##9)
#define ROW(m, p) TEN(m, p##0) TEN(m, p##1) TEN(m, p##2) TEN(m, p##3) TEN(m, p##4) TEN(m, p##5) TEN(m, p##6) TEN(m, p##7) TEN(m, p##8) TEN(m, p##9)
#define ALL(m) ROW(m, 10) ROW(m, 11) ROW(m, 12) ROW(m, 13) ROW(m, 14) ROW(m, 15) ROW(m, 16) ROW(m, 17) ROW(m, 18) ROW(m, 19)

@interface Base : Root
@end
@implementation Base
#define METHOD(n) -(long)m##n:(long)x { return x + n; }
ALL(METHOD)
@end

#define CLASS(n) @interface C##n : Base @end @implementation C##n - (long)m1##n:(long)x { return x ^ n; } @end
ROW(CLASS, 1)

int main(void) {
  id objects[100];
  for (int i = 0; i < 100; i++) {
    char name[8];
    snprintf(name, sizeof name, "C%d", 100 + i);
    objects[i] = [[objc_getClass(name) alloc] init];
  }
  long sum = 0;
  for (int round = 0; round < 30000; round++) {
#define SEND(n) sum = [objects[(round + n * 7) % 100] m##n:sum];
    ALL(SEND)
  }
  printf("%ld\n", sum);
}
