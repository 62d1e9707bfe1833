/* Another name for CommonCrypto/CommonCrypto.h. */
#include <CommonCrypto/CommonCrypto.h>
