/* Mach semaphores, and the names of this task and thread. */
#pragma once

#include <mach/kern_return.h>
#include <sys/cdefs.h>

typedef unsigned int mach_port_t;
typedef mach_port_t mach_port_name_t, task_t, thread_t, thread_act_t, semaphore_t;
#define MACH_PORT_NULL 0
#define SEMAPHORE_NULL 0
#define SYNC_POLICY_FIFO 0

typedef struct mach_timespec {
    unsigned int tv_sec;
    int tv_nsec;
} mach_timespec_t;

__BEGIN_DECLS

extern mach_port_t mach_task_self_;
#define mach_task_self() mach_task_self_
mach_port_t mach_thread_self(void);
kern_return_t mach_port_deallocate(task_t, mach_port_name_t);

kern_return_t semaphore_create(task_t, semaphore_t *, int policy, int value);
kern_return_t semaphore_destroy(task_t, semaphore_t);
kern_return_t semaphore_signal(semaphore_t);
kern_return_t semaphore_signal_all(semaphore_t);
kern_return_t semaphore_wait(semaphore_t);
kern_return_t semaphore_timedwait(semaphore_t, mach_timespec_t);

__END_DECLS
