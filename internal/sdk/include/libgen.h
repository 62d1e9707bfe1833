/* The parts of a path. */
#pragma once

#include <sys/cdefs.h>

__BEGIN_DECLS
char *basename(char *), *dirname(char *);
__END_DECLS
