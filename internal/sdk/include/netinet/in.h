/* Another name for arpa/inet.h. */
#include <arpa/inet.h>
