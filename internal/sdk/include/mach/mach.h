/* Mach's virtual memory, and what a task may ask about itself. */
#pragma once

#include <mach/clock_types.h>
#include <mach/machine.h>
#include <mach/semaphore.h>
#include <mach/vm_prot.h>
#include <mach/vm_types.h>
#include <string.h>

typedef mach_port_t vm_map_t, host_t;

#define VM_FLAGS_FIXED 0
#define VM_FLAGS_ANYWHERE 1
#define VM_FLAGS_OVERWRITE 0x4000
#define VM_MAKE_TAG(tag) ((tag) << 24)

#define PAGE_SIZE vm_page_size
#define PAGE_MASK vm_page_mask
#define PAGE_SHIFT vm_page_shift
#define PAGE_MIN_SIZE 4096
#ifdef __arm64__
#define PAGE_MAX_SIZE 16384
#else
#define PAGE_MAX_SIZE 4096
#endif
#define trunc_page(x) ((x) & ~vm_page_mask)
#define round_page(x) trunc_page((x) + vm_page_mask)

#pragma pack(push, 4)
#define VM_REGION_BASIC_INFO_64 9
#define VM_REGION_BASIC_INFO_COUNT_64 9
typedef int *vm_region_info_t;
typedef struct vm_region_basic_info_64 {
	vm_prot_t protection, max_protection;
	unsigned inheritance;
	boolean_t shared, reserved;
	uint64_t offset;
	int behavior;
	unsigned short user_wired_count;
} vm_region_basic_info_data_64_t;

#define MACH_TASK_BASIC_INFO 20
#define MACH_TASK_BASIC_INFO_COUNT 12
typedef integer_t *task_info_t;
typedef struct { integer_t seconds, microseconds; } time_value_t;
typedef struct mach_task_basic_info {
	mach_vm_size_t virtual_size, resident_size, resident_size_max;
	time_value_t user_time, system_time;
	integer_t policy, suspend_count;
} mach_task_basic_info_data_t;

#define TASK_VM_INFO 22
#define TASK_VM_INFO_COUNT 38
typedef struct task_vm_info {
	mach_vm_size_t virtual_size;
	integer_t region_count, page_size;
	mach_vm_size_t resident_size, resident_size_peak, __unmeasured[14], phys_footprint;
} task_vm_info_data_t;
#pragma pack(pop)

/* Each function has two names, which differ in the spelling of their types. */
#define __MACH_VM_FUNCTIONS(vm) \
	kern_return_t vm##_allocate(vm_map_t, vm##_address_t *, vm##_size_t, int flags); \
	kern_return_t vm##_deallocate(vm_map_t, vm##_address_t, vm##_size_t); \
	kern_return_t vm##_protect(vm_map_t, vm##_address_t, vm##_size_t, boolean_t setMaximum, vm_prot_t); \
	kern_return_t vm##_read_overwrite(vm_map_t, vm##_address_t from, vm##_size_t, vm##_address_t to, vm##_size_t *read); \
	kern_return_t vm##_copy(vm_map_t, vm##_address_t from, vm##_size_t, vm##_address_t to); \
	kern_return_t vm##_write(vm_map_t, vm##_address_t to, vm_offset_t from, mach_msg_type_number_t);

__BEGIN_DECLS
extern vm_size_t vm_page_size, vm_page_mask;
extern int vm_page_shift;

__MACH_VM_FUNCTIONS(vm)
__MACH_VM_FUNCTIONS(mach_vm)
kern_return_t vm_region_64(vm_map_t, vm_address_t *, vm_size_t *, int flavor, vm_region_info_t, mach_msg_type_number_t *, mach_port_t *);
kern_return_t mach_vm_region(vm_map_t, mach_vm_address_t *, mach_vm_size_t *, int flavor, vm_region_info_t, mach_msg_type_number_t *, mach_port_t *);

host_t mach_host_self(void);
kern_return_t host_page_size(host_t, vm_size_t *);
kern_return_t task_info(task_t, natural_t flavor, task_info_t, mach_msg_type_number_t *);
#define SWITCH_OPTION_NONE 0
#define SWITCH_OPTION_DEPRESS 1
kern_return_t thread_switch(thread_t, int option, natural_t milliseconds);
char *mach_error_string(kern_return_t);
__END_DECLS
