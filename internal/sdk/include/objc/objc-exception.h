/* What @throw, @try and @catch compile to, and the hooks into them. */
#pragma once

#include <objc/objc.h>
#include <stdint.h>
#include <sys/cdefs.h>

/* Gives the object that is really thrown. */
typedef id (*objc_exception_preprocessor)(id exception);
/* Says whether @catch (catchType *) takes the object. */
typedef int (*objc_exception_matcher)(Class catchType, id exception);
typedef void (*objc_uncaught_exception_handler)(id exception);
typedef void (*objc_exception_handler)(id unused, void *context);

__BEGIN_DECLS
void objc_exception_throw(id exception) __dead2;
void objc_exception_rethrow(void) __dead2;
id objc_begin_catch(void *record);
void objc_end_catch(void);
void objc_terminate(void) __dead2;

/* Each returns the function that it replaces. */
objc_exception_preprocessor objc_setExceptionPreprocessor(objc_exception_preprocessor);
objc_exception_matcher objc_setExceptionMatcher(objc_exception_matcher);
objc_uncaught_exception_handler objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler);

/* The handler runs once if an exception reaches the nearest enclosing @try. The
   token is 0 if there is none. */
uintptr_t objc_addExceptionHandler(objc_exception_handler, void *context);
void objc_removeExceptionHandler(uintptr_t token);
__END_DECLS
