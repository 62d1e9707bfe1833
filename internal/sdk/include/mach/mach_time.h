/* Mach's clock. */
#pragma once

#include <mach/kern_return.h>
#include <sys/types.h>

typedef struct mach_timebase_info {
	uint32_t numer, denom;
} mach_timebase_info_data_t, *mach_timebase_info_t;

__BEGIN_DECLS
uint64_t mach_absolute_time(void), mach_continuous_time(void), mach_approximate_time(void);
kern_return_t mach_timebase_info(mach_timebase_info_t), mach_wait_until(uint64_t deadline);
__END_DECLS
