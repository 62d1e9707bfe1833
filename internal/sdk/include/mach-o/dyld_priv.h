/* What the loader tells the system's libraries. There is no shared cache. */
#pragma once

#include <mach-o/dyld.h>
#include <uuid/uuid.h>

typedef uint32_t dyld_platform_t;
typedef struct {
	dyld_platform_t platform;
	uint32_t version;
} dyld_build_version_t;

__BEGIN_DECLS
const struct mach_header *_dyld_get_prog_image_header(void);
const struct mach_header *_dyld_get_dlopen_image_header(void *handle);
const struct mach_header *dyld_image_header_containing_address(const void *);
const char *dyld_image_path_containing_address(const void *);
intptr_t _dyld_get_image_slide(const struct mach_header *);
bool _dyld_get_image_uuid(const struct mach_header *, uuid_t);
/* Whether the bytes lie in a read-only part of an image that is there from the launch. */
bool _dyld_is_memory_immutable(const void *, size_t);
const void *_dyld_get_shared_cache_range(size_t *length);

dyld_platform_t dyld_get_active_platform(void);
uint32_t dyld_get_sdk_version(const struct mach_header *), dyld_get_min_os_version(const struct mach_header *);
uint32_t dyld_get_program_sdk_version(void), dyld_get_program_min_os_version(void);
bool dyld_program_sdk_at_least(dyld_build_version_t), dyld_program_minos_at_least(dyld_build_version_t);
__END_DECLS
