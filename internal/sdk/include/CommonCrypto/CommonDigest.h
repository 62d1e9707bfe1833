/* Message digests. */
#pragma once

#include <sys/types.h>

typedef uint32_t CC_LONG;

#define CC_MD5_DIGEST_LENGTH 16
#define CC_MD5_BLOCK_BYTES 64
#define CC_SHA1_DIGEST_LENGTH 20
#define CC_SHA1_BLOCK_BYTES 64
#define CC_SHA224_DIGEST_LENGTH 28
#define CC_SHA224_BLOCK_BYTES 64
#define CC_SHA256_DIGEST_LENGTH 32
#define CC_SHA256_BLOCK_BYTES 64
#define CC_SHA384_DIGEST_LENGTH 48
#define CC_SHA384_BLOCK_BYTES 128
#define CC_SHA512_DIGEST_LENGTH 64
#define CC_SHA512_BLOCK_BYTES 128

typedef struct { CC_LONG state[23]; } CC_MD5_CTX;
typedef struct { CC_LONG state[24]; } CC_SHA1_CTX;
typedef struct { CC_LONG state[26]; } CC_SHA256_CTX;
typedef struct { uint64_t state[26]; } CC_SHA512_CTX;

#define __CC_DIGEST(name, context) \
	unsigned char *name(const void *data, CC_LONG size, unsigned char *digest); \
	int name##_Init(context *); \
	int name##_Update(context *, const void *data, CC_LONG size); \
	int name##_Final(unsigned char *digest, context *);

__BEGIN_DECLS
__CC_DIGEST(CC_MD5, CC_MD5_CTX)
__CC_DIGEST(CC_SHA1, CC_SHA1_CTX)
__CC_DIGEST(CC_SHA224, CC_SHA256_CTX)
__CC_DIGEST(CC_SHA256, CC_SHA256_CTX)
__CC_DIGEST(CC_SHA384, CC_SHA512_CTX)
__CC_DIGEST(CC_SHA512, CC_SHA512_CTX)
__END_DECLS
