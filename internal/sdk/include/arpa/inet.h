/* Internet addresses and byte order. */
#pragma once

#include <machine/endian.h>
#include <sys/socket.h>

#define INET_ADDRSTRLEN 16
#define INET6_ADDRSTRLEN 46

struct in_addr { uint32_t s_addr; };
struct in6_addr { uint8_t s6_addr[16]; };

struct sockaddr_in {
	uint8_t sin_len;
	sa_family_t sin_family;
	uint16_t sin_port;
	struct in_addr sin_addr;
	char sin_zero[8];
};

__BEGIN_DECLS
int inet_pton(int family, const char *, void *address);
const char *inet_ntop(int family, const void *address, char *, socklen_t);
__END_DECLS
