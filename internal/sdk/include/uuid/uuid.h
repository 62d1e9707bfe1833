/* Universally unique identifiers. */
#pragma once

#include <sys/cdefs.h>

typedef unsigned char uuid_t[16];
typedef char uuid_string_t[37];

__BEGIN_DECLS
void uuid_generate(uuid_t), uuid_generate_random(uuid_t), uuid_clear(uuid_t), uuid_copy(uuid_t to, const uuid_t from);
int uuid_compare(const uuid_t, const uuid_t), uuid_is_null(const uuid_t), uuid_parse(const char *, uuid_t);
void uuid_unparse(const uuid_t, char *), uuid_unparse_lower(const uuid_t, char *), uuid_unparse_upper(const uuid_t, char *);
__END_DECLS
