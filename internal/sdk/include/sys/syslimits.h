/* Another name for limits.h. */
#include <limits.h>
