/* Waiting for children, of which a guest has none. */
#pragma once

#include <signal.h>
#include <sys/resource.h>

#define WNOHANG 1
#define WUNTRACED 2
#define WEXITSTATUS(status) (((status) >> 8) & 0xff)
#define WTERMSIG(status) ((status) & 0x7f)
#define WSTOPSIG(status) ((status) >> 8)
#define WCOREDUMP(status) ((status) & 0x80)
#define WIFEXITED(status) (WTERMSIG(status) == 0)
#define WIFSTOPPED(status) (WTERMSIG(status) == 0x7f)
#define WIFSIGNALED(status) (!WIFEXITED(status) && !WIFSTOPPED(status))

__BEGIN_DECLS
pid_t wait(int *status);
pid_t waitpid(pid_t, int *status, int options);
pid_t wait4(pid_t, int *status, int options, struct rusage *);
__END_DECLS
