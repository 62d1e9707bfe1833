/* Starting programs, which always fails. */
#pragma once

#include <sys/types.h>

typedef void *posix_spawnattr_t, *posix_spawn_file_actions_t;

__BEGIN_DECLS
int posix_spawn(pid_t *, const char *path, const posix_spawn_file_actions_t *, const posix_spawnattr_t *, char *const *argv, char *const *envp);
int posix_spawnp(pid_t *, const char *name, const posix_spawn_file_actions_t *, const posix_spawnattr_t *, char *const *argv, char *const *envp);
__END_DECLS
