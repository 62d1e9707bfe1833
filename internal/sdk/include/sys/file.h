/* Another name for fcntl.h. */
#include <fcntl.h>
