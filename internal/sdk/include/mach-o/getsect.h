/* Finding the segments and sections of a loaded image. */
#pragma once

#include <mach-o/loader.h>
#include <sys/cdefs.h>

__BEGIN_DECLS
uint8_t *getsectiondata(const struct mach_header_64 *, const char *segment, const char *section, unsigned long *size);
uint8_t *getsegmentdata(const struct mach_header_64 *, const char *segment, unsigned long *size);

/* These give addresses without the slide. With no header they mean the executable. */
char *getsectdata(const char *segment, const char *section, unsigned long *size);
char *getsectdatafromheader_64(const struct mach_header_64 *, const char *segment, const char *section, uint64_t *size);
const struct segment_command_64 *getsegbyname(const char *segment);
const struct section_64 *getsectbyname(const char *segment, const char *section);
const struct section_64 *getsectbynamefromheader_64(const struct mach_header_64 *, const char *segment, const char *section);
__END_DECLS
