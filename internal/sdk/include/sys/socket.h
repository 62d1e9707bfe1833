/* Sockets, which a guest never gets. */
#pragma once

#include <sys/types.h>

#define AF_UNSPEC 0
#define AF_UNIX 1
#define AF_INET 2
#define AF_INET6 30
#define PF_INET AF_INET
#define SOCK_STREAM 1
#define SOCK_DGRAM 2

typedef uint32_t socklen_t;
typedef uint8_t sa_family_t;

struct sockaddr {
	uint8_t sa_len;
	sa_family_t sa_family;
	char sa_data[14];
};

__BEGIN_DECLS
int socket(int family, int type, int protocol);
int connect(int fd, const struct sockaddr *, socklen_t), bind(int fd, const struct sockaddr *, socklen_t);
int listen(int fd, int backlog), accept(int fd, struct sockaddr *, socklen_t *);
ssize_t send(int fd, const void *, size_t, int flags), recv(int fd, void *, size_t, int flags);
__END_DECLS
