/* Classes of wide character. */
#pragma once

#include <ctype.h>

typedef __WINT_TYPE__ wint_t;
typedef uint32_t wctype_t;
#define WEOF ((wint_t)-1)

__BEGIN_DECLS
int iswalnum(wint_t);
int iswalpha(wint_t);
int iswblank(wint_t);
int iswcntrl(wint_t);
int iswdigit(wint_t);
int iswgraph(wint_t);
int iswlower(wint_t);
int iswprint(wint_t);
int iswpunct(wint_t);
int iswspace(wint_t);
int iswupper(wint_t);
int iswxdigit(wint_t);
int iswnumber(wint_t);
int iswhexnumber(wint_t);
int iswctype(wint_t, wctype_t);
wctype_t wctype(const char *name);
wint_t towlower(wint_t);
wint_t towupper(wint_t);
__END_DECLS
