/* The user's record. */
#pragma once

#include <sys/types.h>

struct passwd {
	char *pw_name, *pw_passwd;
	uid_t pw_uid;
	gid_t pw_gid;
	time_t pw_change;
	char *pw_class, *pw_gecos, *pw_dir, *pw_shell;
	time_t pw_expire;
};

__BEGIN_DECLS
struct passwd *getpwuid(uid_t);
__END_DECLS
