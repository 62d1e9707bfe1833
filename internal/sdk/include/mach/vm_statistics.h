/* Another name for mach/mach.h. */
#include <mach/mach.h>
