/* What the runtime offers to debuggers. */
#pragma once

#include <objc/maptable.h>
#include <objc/objc-internal.h>

/* Classes by mangled name. In spite of its name, it holds unrealized ones too. */
OBJC_EXPORT NXMapTable *gdb_objc_realized_classes;
