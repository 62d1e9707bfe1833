/* Digests, keyed digests and random bytes. */
#pragma once

#include <CommonCrypto/CommonDigest.h>

typedef uint32_t CCHmacAlgorithm;
enum { kCCHmacAlgSHA1, kCCHmacAlgMD5, kCCHmacAlgSHA256, kCCHmacAlgSHA384, kCCHmacAlgSHA512, kCCHmacAlgSHA224 };
enum { kCCSuccess };

__BEGIN_DECLS
void CCHmac(CCHmacAlgorithm, const void *key, size_t, const void *data, size_t, void *digest);
int32_t CCRandomGenerateBytes(void *, size_t);
__END_DECLS
