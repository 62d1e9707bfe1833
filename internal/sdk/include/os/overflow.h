/* Arithmetic that reports overflow. */
#pragma once

#define os_add_overflow(a, b, result) __builtin_add_overflow(a, b, result)
#define os_sub_overflow(a, b, result) __builtin_sub_overflow(a, b, result)
#define os_mul_overflow(a, b, result) __builtin_mul_overflow(a, b, result)
