/* Mach's scalar types. */
#pragma once

#include <sys/types.h>

typedef unsigned int natural_t, mach_msg_type_number_t;
typedef int integer_t, vm_prot_t;
#ifdef __x86_64__
typedef unsigned int boolean_t;
#else
typedef int boolean_t;
#endif
typedef uintptr_t vm_offset_t, vm_address_t, vm_size_t;
typedef uint64_t mach_vm_offset_t, mach_vm_address_t, mach_vm_size_t;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
