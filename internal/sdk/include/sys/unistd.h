/* Another name for unistd.h. */
#include <unistd.h>
