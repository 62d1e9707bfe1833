/* The images of the process. */
#pragma once

#include <mach-o/loader.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/cdefs.h>

__BEGIN_DECLS
uint32_t _dyld_image_count(void);
const struct mach_header *_dyld_get_image_header(uint32_t index);
const char *_dyld_get_image_name(uint32_t index);
intptr_t _dyld_get_image_vmaddr_slide(uint32_t index);

/* The function is also called at once for each image that is already loaded. */
void _dyld_register_func_for_add_image(void (*)(const struct mach_header *, intptr_t slide));
void _dyld_register_func_for_remove_image(void (*)(const struct mach_header *, intptr_t slide));

/* Returns -1, and sets *size, if the buffer is too small. */
int _NSGetExecutablePath(char *buffer, uint32_t *size);
void _tlv_atexit(void (*destructor)(void *), void *object);
__END_DECLS
