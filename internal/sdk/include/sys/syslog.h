/* Another name for syslog.h. */
#include <syslog.h>
