/* The unified log, which is stderr. */
#pragma once

#include <os/object.h>
#include <stdbool.h>
#include <stdint.h>

#if OS_OBJECT_USE_OBJC
OS_OBJECT_DECL(os_log);
#else
typedef struct os_log_s *os_log_t;
#endif

typedef uint8_t os_log_type_t;
enum { OS_LOG_TYPE_DEFAULT, OS_LOG_TYPE_INFO, OS_LOG_TYPE_DEBUG, OS_LOG_TYPE_ERROR = 0x10, OS_LOG_TYPE_FAULT };

#define OS_LOG_DEFAULT ((OS_OBJECT_BRIDGE os_log_t)(void *)&_os_log_default)
#define OS_LOG_DISABLED ((OS_OBJECT_BRIDGE os_log_t)(void *)&_os_log_disabled)

#define os_log_with_type(log, type, format, ...) __extension__({ \
	uint8_t __packed[__builtin_os_log_format_buffer_size(format, ##__VA_ARGS__)]; \
	_os_log_impl(0, log, type, format, (uint8_t *)__builtin_os_log_format(__packed, format, ##__VA_ARGS__), sizeof __packed); \
})
#define os_log(log, ...) os_log_with_type(log, OS_LOG_TYPE_DEFAULT, __VA_ARGS__)
#define os_log_info(log, ...) os_log_with_type(log, OS_LOG_TYPE_INFO, __VA_ARGS__)
#define os_log_debug(log, ...) os_log_with_type(log, OS_LOG_TYPE_DEBUG, __VA_ARGS__)
#define os_log_error(log, ...) os_log_with_type(log, OS_LOG_TYPE_ERROR, __VA_ARGS__)
#define os_log_fault(log, ...) os_log_with_type(log, OS_LOG_TYPE_FAULT, __VA_ARGS__)

__BEGIN_DECLS
extern struct os_log_s _os_log_default, _os_log_disabled;
OS_OBJECT_RETURNS_RETAINED os_log_t os_log_create(const char *subsystem, const char *category);
bool os_log_type_enabled(os_log_t, os_log_type_t);
void _os_log_impl(void *image, os_log_t, os_log_type_t, const char *format, uint8_t *arguments, uint32_t size);
__END_DECLS
