/* The linker defines one of these in each image: its own header. */
#pragma once

#include <mach-o/loader.h>
#include <sys/cdefs.h>

__BEGIN_DECLS
extern const struct mach_header_64 _mh_execute_header, _mh_dylib_header, _mh_bundle_header;
__END_DECLS
