/* Facts about the machine, which are made up. */
#pragma once

#include <sys/time.h>

#define CTL_KERN 1
#define KERN_OSTYPE 1
#define KERN_OSRELEASE 2
#define KERN_VERSION 4
#define KERN_HOSTNAME 10
#define KERN_PROC 14
#define KERN_PROC_PID 1
#define KERN_BOOTTIME 21
#define KERN_OSVERSION 65
#define CTL_HW 6
#define HW_MACHINE 1
#define HW_MODEL 2
#define HW_NCPU 3
#define HW_BYTEORDER 4
#define HW_PHYSMEM 5
#define HW_USERMEM 6
#define HW_PAGESIZE 7
#define HW_CACHELINE 16
#define HW_MEMSIZE 24
#define HW_AVAILCPU 25
#define P_TRACED 0x800

struct kinfo_proc {
	struct extern_proc {
		struct timeval p_starttime;
		void *p_vmspace, *p_sigacts;
		int p_flag;
		char p_stat;
		pid_t p_pid;
	} kp_proc;
	char __rest[600];
};

__BEGIN_DECLS
int sysctl(int *name, u_int length, void *value, size_t *size, void *newValue, size_t newSize);
int sysctlbyname(const char *name, void *value, size_t *size, void *newValue, size_t newSize);
__END_DECLS
