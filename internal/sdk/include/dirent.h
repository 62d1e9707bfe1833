/* Reading directories. */
#pragma once

#include <sys/stat.h>

#define DT_UNKNOWN 0
#define DT_FIFO 1
#define DT_CHR 2
#define DT_DIR 4
#define DT_BLK 6
#define DT_REG 8
#define DT_LNK 10
#define DT_SOCK 12

typedef struct __dir DIR;

struct dirent {
	ino_t d_ino;
	uint64_t d_seekoff;
	uint16_t d_reclen, d_namlen;
	uint8_t d_type;
	char d_name[1024];
};

__BEGIN_DECLS
DIR *opendir(const char *path) __DARWIN_INODE64(opendir);
struct dirent *readdir(DIR *) __DARWIN_INODE64(readdir);
int readdir_r(DIR *, struct dirent *, struct dirent **result);
long telldir(DIR *);
void seekdir(DIR *, long);
void rewinddir(DIR *);
int closedir(DIR *);
__END_DECLS
