/* Assertions. Each inclusion looks at NDEBUG anew. */
#include <sys/cdefs.h>

#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
__BEGIN_DECLS
void __assert_rtn(const char *function, const char *file, int line, const char *condition) __dead2 __cold;
__END_DECLS
#define assert(...) \
	(__builtin_expect(!(__VA_ARGS__), 0) ? __assert_rtn(__func__, __FILE_NAME__, __LINE__, #__VA_ARGS__) : (void)0)
#endif

#if !defined(__cplusplus) && __STDC_VERSION__ < 202311L
#define static_assert _Static_assert
#endif
