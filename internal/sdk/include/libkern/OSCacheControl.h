/* For programs that write code. */
#pragma once

#include <sys/types.h>

__BEGIN_DECLS
void sys_icache_invalidate(void *, size_t), sys_dcache_flush(void *, size_t);
__END_DECLS
