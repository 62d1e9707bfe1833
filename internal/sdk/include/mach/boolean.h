/* Another name for mach/vm_types.h. */
#include <mach/vm_types.h>
