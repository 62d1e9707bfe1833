/* What the runtime offers to debuggers. */
#pragma once

#include <objc/maptable.h>
#include <objc/objc-internal.h>

/* Classes by mangled name. In spite of its name, it holds unrealized ones too. */
OBJC_EXPORT NXMapTable *gdb_objc_realized_classes;

/* How to read an isa, and a class's data word. */
OBJC_EXPORT const uintptr_t objc_debug_isa_class_mask, objc_debug_isa_magic_mask, objc_debug_isa_magic_value;
OBJC_EXPORT const uintptr_t objc_debug_class_rw_data_mask;

/* How to read a tagged pointer, with a basic or an extended tag. */
OBJC_EXPORT __unsafe_unretained Class objc_debug_taggedpointer_classes[], objc_debug_taggedpointer_ext_classes[];
OBJC_EXPORT uintptr_t objc_debug_taggedpointer_slot_mask, objc_debug_taggedpointer_ext_mask, objc_debug_taggedpointer_ext_slot_mask;
OBJC_EXPORT unsigned objc_debug_taggedpointer_slot_shift, objc_debug_taggedpointer_ext_slot_shift;
OBJC_EXPORT unsigned objc_debug_taggedpointer_payload_lshift, objc_debug_taggedpointer_ext_payload_lshift;
OBJC_EXPORT unsigned objc_debug_taggedpointer_payload_rshift, objc_debug_taggedpointer_ext_payload_rshift;
