// What the compiler calls for exceptions and static variables, and the demangler.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <typeinfo>

namespace __cxxabiv1 {
extern "C" {
void *__cxa_allocate_exception(size_t) noexcept;
void __cxa_free_exception(void *) noexcept;
[[noreturn]] void __cxa_throw(void *value, std::type_info *, void (*destructor)(void *));
[[noreturn]] void __cxa_rethrow();
void *__cxa_get_exception_ptr(void *record) noexcept;
void *__cxa_begin_catch(void *record) noexcept;
void __cxa_end_catch();
std::type_info *__cxa_current_exception_type();

void *__cxa_current_primary_exception() noexcept;
void __cxa_rethrow_primary_exception(void *value);
void __cxa_increment_exception_refcount(void *value) noexcept;
void __cxa_decrement_exception_refcount(void *value) noexcept;
unsigned __cxa_uncaught_exceptions() noexcept;

int __cxa_guard_acquire(uint64_t *);
void __cxa_guard_release(uint64_t *);
void __cxa_guard_abort(uint64_t *);
[[noreturn]] void __cxa_pure_virtual();

// The buffer is null or comes from malloc, and the result must be freed.
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);
}
}

namespace abi = __cxxabiv1;
