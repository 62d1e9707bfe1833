#include "root.h"

int main(void) { printf("hello %d\n", [[Root alloc] init] != 0); }
