/* Loading libraries and finding symbols at run time. */
#pragma once

#include <stdbool.h>
#include <sys/cdefs.h>

#define RTLD_LAZY 0x1
#define RTLD_NOW 0x2
#define RTLD_LOCAL 0x4
#define RTLD_GLOBAL 0x8
#define RTLD_NOLOAD 0x10
#define RTLD_NODELETE 0x80
#define RTLD_FIRST 0x100

#define RTLD_NEXT ((void *)-1)
#define RTLD_DEFAULT ((void *)-2)
#define RTLD_SELF ((void *)-3)
#define RTLD_MAIN_ONLY ((void *)-5)

typedef struct dl_info {
	const char *dli_fname;
	void *dli_fbase;
	const char *dli_sname;
	void *dli_saddr;
} Dl_info;

__BEGIN_DECLS
void *dlopen(const char *path, int mode);
bool dlopen_preflight(const char *path);
void *dlsym(void *handle, const char *name);
int dladdr(const void *address, Dl_info *info);
int dlclose(void *handle);
char *dlerror(void);
__END_DECLS
