/* Another name for signal.h. */
#include <signal.h>
