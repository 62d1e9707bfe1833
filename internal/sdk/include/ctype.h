/* Classes of character. ASCII is answered inline, from the locale's table. */
#pragma once

#include <sys/types.h>

#define _CTYPE_A 0x100
#define _CTYPE_C 0x200
#define _CTYPE_D 0x400
#define _CTYPE_G 0x800
#define _CTYPE_L 0x1000
#define _CTYPE_P 0x2000
#define _CTYPE_S 0x4000
#define _CTYPE_U 0x8000
#define _CTYPE_X 0x10000
#define _CTYPE_B 0x20000
#define _CTYPE_R 0x40000

typedef struct {
	char __private[60];
	uint32_t __runetype[256];
	int __maplower[256], __mapupper[256];
} _RuneLocale;

__BEGIN_DECLS
extern _RuneLocale _DefaultRuneLocale;
int __maskrune(int, unsigned long classes);
int __tolower(int);
int __toupper(int);
int digittoint(int);

/* Calls that are not inlined go to the library. */
#define __CTYPE_FUNCTION(name, value) \
	int name(int); \
	extern __inline__ __attribute__((__gnu_inline__)) int name(int __c) { return value; }
#define __CTYPE_ASCII ((unsigned)__c < 0x80)
#define __CTYPE_CLASS(name, classes) \
	__CTYPE_FUNCTION(name, !!(__CTYPE_ASCII ? _DefaultRuneLocale.__runetype[__c] & (classes) : (uint32_t)__maskrune(__c, classes)))

__CTYPE_CLASS(isalnum, _CTYPE_A | _CTYPE_D)
__CTYPE_CLASS(isalpha, _CTYPE_A)
__CTYPE_CLASS(isblank, _CTYPE_B)
__CTYPE_CLASS(iscntrl, _CTYPE_C)
__CTYPE_CLASS(isdigit, _CTYPE_D)
__CTYPE_CLASS(isgraph, _CTYPE_G)
__CTYPE_CLASS(islower, _CTYPE_L)
__CTYPE_CLASS(isprint, _CTYPE_R)
__CTYPE_CLASS(ispunct, _CTYPE_P)
__CTYPE_CLASS(isspace, _CTYPE_S)
__CTYPE_CLASS(isupper, _CTYPE_U)
__CTYPE_CLASS(isxdigit, _CTYPE_X)
__CTYPE_CLASS(isnumber, _CTYPE_D)
__CTYPE_CLASS(ishexnumber, _CTYPE_X)
__CTYPE_FUNCTION(isascii, __CTYPE_ASCII)
__CTYPE_FUNCTION(toascii, __c & 0x7f)
__CTYPE_FUNCTION(tolower, __CTYPE_ASCII ? _DefaultRuneLocale.__maplower[__c] : __tolower(__c))
__CTYPE_FUNCTION(toupper, __CTYPE_ASCII ? _DefaultRuneLocale.__mapupper[__c] : __toupper(__c))
__END_DECLS
