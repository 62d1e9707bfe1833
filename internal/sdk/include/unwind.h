/* The unwinder on which every language's exceptions rest. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/cdefs.h>

typedef enum {
    _URC_NO_REASON = 0,
    _URC_OK = 0,
    _URC_FOREIGN_EXCEPTION_CAUGHT = 1,
    _URC_FATAL_PHASE2_ERROR = 2,
    _URC_FATAL_PHASE1_ERROR = 3,
    _URC_NORMAL_STOP = 4,
    _URC_END_OF_STACK = 5,
    _URC_HANDLER_FOUND = 6,
    _URC_INSTALL_CONTEXT = 7,
    _URC_CONTINUE_UNWIND = 8,
} _Unwind_Reason_Code;

typedef enum {
    _UA_SEARCH_PHASE = 1,
    _UA_CLEANUP_PHASE = 2,
    _UA_HANDLER_FRAME = 4,
    _UA_FORCE_UNWIND = 8,
    _UA_END_OF_STACK = 16,
} _Unwind_Action;

typedef uint64_t _Unwind_Exception_Class;
typedef struct _Unwind_Context _Unwind_Context;
typedef struct _Unwind_Exception _Unwind_Exception;

struct _Unwind_Exception {
    _Unwind_Exception_Class exception_class;
    void (*exception_cleanup)(_Unwind_Reason_Code, _Unwind_Exception *);
    uintptr_t private_1, private_2;
} __attribute__((__aligned__(16)));

typedef _Unwind_Reason_Code (*_Unwind_Personality_Fn)(int version, _Unwind_Action, _Unwind_Exception_Class,
                                                      _Unwind_Exception *, _Unwind_Context *);
typedef _Unwind_Reason_Code (*_Unwind_Trace_Fn)(_Unwind_Context *, void *argument);

__BEGIN_DECLS
/* These two return only if nothing will catch. */
_Unwind_Reason_Code _Unwind_RaiseException(_Unwind_Exception *);
_Unwind_Reason_Code _Unwind_Resume_or_Rethrow(_Unwind_Exception *);
void _Unwind_Resume(_Unwind_Exception *);
void _Unwind_DeleteException(_Unwind_Exception *);
_Unwind_Reason_Code _Unwind_Backtrace(_Unwind_Trace_Fn, void *argument);

/* Registers go by their DWARF numbers. */
uintptr_t _Unwind_GetGR(_Unwind_Context *, int number);
void _Unwind_SetGR(_Unwind_Context *, int number, uintptr_t value);
uintptr_t _Unwind_GetIP(_Unwind_Context *);
uintptr_t _Unwind_GetIPInfo(_Unwind_Context *, int *isExact);
void _Unwind_SetIP(_Unwind_Context *, uintptr_t value);
uintptr_t _Unwind_GetCFA(_Unwind_Context *);
uintptr_t _Unwind_GetRegionStart(_Unwind_Context *);
uintptr_t _Unwind_GetLanguageSpecificData(_Unwind_Context *);
void *_Unwind_FindEnclosingFunction(void *address);
__END_DECLS
