/* Facts about the locale. */
#pragma once

#include <sys/cdefs.h>

typedef int nl_item;
#define CODESET 0
#define RADIXCHAR 50
#define THOUSEP 51

__BEGIN_DECLS
char *nl_langinfo(nl_item);
__END_DECLS
