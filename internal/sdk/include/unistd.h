/* Descriptors, paths, sleep and the process's identity. */
#pragma once

#include <Availability.h>
#include <sys/select.h>
#include <sys/types.h>

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4
#define _POSIX_VERSION 200112L

#define _SC_ARG_MAX 1
#define _SC_CLK_TCK 3
#define _SC_OPEN_MAX 5
#define _SC_PAGESIZE 29
#define _SC_PAGE_SIZE _SC_PAGESIZE
#define _SC_NPROCESSORS_CONF 57
#define _SC_NPROCESSORS_ONLN 58
#define _SC_GETPW_R_SIZE_MAX 71
#define _SC_PHYS_PAGES 200
#define _CS_PATH 1
#define _CS_DARWIN_USER_TEMP_DIR 65537

__BEGIN_DECLS
ssize_t read(int fd, void *, size_t);
ssize_t write(int fd, const void *, size_t);
ssize_t pread(int fd, void *, size_t, off_t);
ssize_t pwrite(int fd, const void *, size_t, off_t);
off_t lseek(int fd, off_t, int whence);
int close(int fd);
int dup(int fd);
int dup2(int from, int to);
int pipe(int fds[2]);
int isatty(int fd);
int fsync(int fd);
int ftruncate(int fd, off_t);
int getdtablesize(void);

int access(const char *path, int mode);
int unlink(const char *path);
int rmdir(const char *path);
int link(const char *from, const char *to);
int symlink(const char *target, const char *path);
ssize_t readlink(const char *path, char *, size_t);
int truncate(const char *path, off_t);
int chdir(const char *path);
char *getcwd(char *, size_t);
int mkstemp(char *pattern);
int mkstemps(char *pattern, int suffix);
char *mkdtemp(char *pattern);
char *mktemp(char *pattern);

unsigned sleep(unsigned seconds);
int usleep(useconds_t);
unsigned alarm(unsigned seconds);
int pause(void);

pid_t getpid(void);
pid_t getppid(void);
uid_t getuid(void);
uid_t geteuid(void);
gid_t getgid(void);
gid_t getegid(void);
int issetugid(void);
char *getlogin(void);
int gethostname(char *, size_t);
int getpagesize(void);
long sysconf(int name);
size_t confstr(int name, char *, size_t);
int getentropy(void *, size_t);
void swab(const void *from, void *to, ssize_t);

/* A guest is one process: all of these but _exit fail. */
void _exit(int) __dead2;
pid_t fork(void);
pid_t vfork(void);
int execl(const char *path, const char *, ...);
int execlp(const char *name, const char *, ...);
int execv(const char *path, char *const *argv);
int execvp(const char *name, char *const *argv);
int execve(const char *path, char *const *argv, char *const *envp);
int syscall(int number, ...);

extern char *optarg;
extern int optind, opterr, optopt, optreset;
int getopt(int argc, char *const *argv, const char *options);
__END_DECLS
