/* Another name for dirent.h. */
#include <dirent.h>
