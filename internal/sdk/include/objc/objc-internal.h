// The entry points that compilers, Swift and the system's libraries use.
// On a Mac they are exported, but declared in no public header.
#pragma once

#include <mach-o/loader.h>
#include <malloc/malloc.h>
#include <objc/message.h>

// Reference counts

OBJC_EXPORT id objc_retain(id obj);
OBJC_EXPORT void objc_release(id obj);
OBJC_EXPORT id objc_autorelease(id obj);
OBJC_EXPORT id objc_retainAutorelease(id obj);
OBJC_EXPORT id objc_retain_autorelease(id obj);
OBJC_EXPORT id objc_retainBlock(id block);
OBJC_EXPORT void objc_storeStrong(id *slot, id obj);
OBJC_EXPORT bool objc_isUniquelyReferenced(id obj);
OBJC_EXPORT id objc_autoreleaseReturnValue(id obj);
OBJC_EXPORT id objc_retainAutoreleaseReturnValue(id obj);
OBJC_EXPORT id objc_retainAutoreleasedReturnValue(id obj);
OBJC_EXPORT id objc_claimAutoreleasedReturnValue(id obj);
OBJC_EXPORT id objc_unsafeClaimAutoreleasedReturnValue(id obj);

OBJC_EXPORT void *objc_autoreleasePoolPush(void);
OBJC_EXPORT void objc_autoreleasePoolPop(void *token);
OBJC_EXPORT void *_objc_autoreleasePoolPush(void);
OBJC_EXPORT void _objc_autoreleasePoolPop(void *token);
OBJC_EXPORT void _objc_autoreleasePoolPrint(void);

OBJC_EXPORT id objc_initWeak(id *slot, id obj);
OBJC_EXPORT id objc_initWeakOrNil(id *slot, id obj);
OBJC_EXPORT id objc_storeWeakOrNil(id *slot, id obj);
OBJC_EXPORT id objc_loadWeakRetained(id *slot);
OBJC_EXPORT void objc_copyWeak(id *to, id *from);
OBJC_EXPORT void objc_moveWeak(id *to, id *from);
OBJC_EXPORT void objc_destroyWeak(id *slot);

// What NSObject does, for other root classes

OBJC_EXPORT id _objc_rootAlloc(Class cls);
OBJC_EXPORT id _objc_rootAllocWithZone(Class cls, void *zone);
OBJC_EXPORT id _objc_rootInit(id obj);
OBJC_EXPORT void _objc_rootDealloc(id obj);
OBJC_EXPORT void _objc_rootFinalize(id obj);
OBJC_EXPORT id _objc_rootRetain(id obj);
OBJC_EXPORT void _objc_rootRelease(id obj);
OBJC_EXPORT bool _objc_rootReleaseWasZero(id obj);
OBJC_EXPORT id _objc_rootAutorelease(id obj);
OBJC_EXPORT uintptr_t _objc_rootRetainCount(id obj);
OBJC_EXPORT bool _objc_rootTryRetain(id obj);
OBJC_EXPORT bool _objc_rootIsDeallocating(id obj);
OBJC_EXPORT uintptr_t _objc_rootHash(id obj);
OBJC_EXPORT void *_objc_rootZone(id obj);
OBJC_EXPORT void objc_clear_deallocating(id obj);
OBJC_EXPORT BOOL objc_should_deallocate(id obj);
OBJC_EXPORT void _objc_deallocOnMainThreadHelper(void *obj);

// Messages that need not be sent unless a class overrides them

OBJC_EXPORT id objc_alloc(Class cls);
OBJC_EXPORT id objc_allocWithZone(Class cls);
OBJC_EXPORT id objc_alloc_init(Class cls);
OBJC_EXPORT id objc_opt_new(Class cls);
OBJC_EXPORT id objc_opt_self(id obj);
OBJC_EXPORT Class objc_opt_class(id obj);
OBJC_EXPORT BOOL objc_opt_isKindOfClass(id obj, Class cls);
OBJC_EXPORT BOOL objc_opt_respondsToSelector(id obj, SEL sel);

// Instances

typedef enum {
  objc_ivar_memoryUnknown,
  objc_ivar_memoryStrong,
  objc_ivar_memoryWeak,
  objc_ivar_memoryUnretained,
} objc_ivar_memory_management_t;
OBJC_EXPORT objc_ivar_memory_management_t _class_getIvarMemoryManagement(Class cls, Ivar ivar);
OBJC_EXPORT unsigned class_createInstances(Class cls, size_t extraBytes, id *results, unsigned count) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT void _objc_setBadAllocHandler(id (*handler)(Class cls));
OBJC_EXPORT BOOL objc_sync_try_enter(id obj);
enum { _OBJC_ASSOCIATION_SYSTEM_OBJECT = 1 << 16 };

OBJC_EXPORT id objc_getProperty(id self, SEL sel, ptrdiff_t offset, BOOL atomic);
OBJC_EXPORT void objc_setProperty(id self, SEL sel, ptrdiff_t offset, id value, BOOL atomic, signed char copy);
OBJC_EXPORT void objc_setProperty_atomic(id self, SEL sel, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_nonatomic(id self, SEL sel, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_atomic_copy(id self, SEL sel, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_nonatomic_copy(id self, SEL sel, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_copyStruct(void *to, const void *from, ptrdiff_t size, BOOL atomic, BOOL unused);
OBJC_EXPORT void objc_copyCppObjectAtomic(void *to, const void *from, void (*copy)(void *to, const void *from));

// Sending

__OBJC_SEND(id, objc_msgSendSuper2, struct objc_super *super, SEL sel);
OBJC_EXPORT id objc_msgSend_noarg(id self, SEL sel);
// These return the implementation in x17 or r11, so only assembly can call them.
OBJC_EXPORT void objc_msgLookup(void);
OBJC_EXPORT void objc_msgLookupSuper2(void);
OBJC_EXPORT IMP object_getMethodImplementation(id obj, SEL sel);
#ifdef __x86_64__
__OBJC_SEND(void, objc_msgSendSuper2_stret, struct objc_super *super, SEL sel);
OBJC_EXPORT void objc_msgLookup_stret(void);
OBJC_EXPORT void objc_msgLookup_fpret(void);
OBJC_EXPORT void objc_msgLookup_fp2ret(void);
OBJC_EXPORT void objc_msgLookupSuper2_stret(void);
OBJC_EXPORT IMP object_getMethodImplementation_stret(id obj, SEL sel);
#endif
OBJC_EXPORT void instrumentObjcMessageSends(BOOL enabled);

// Classes

typedef struct objc_image_info {
  uint32_t version, flags;
} objc_image_info;
typedef struct {
  SEL sel;
  IMP imp;
} objc_imp_cache_entry;
typedef struct objc_class_enumerator {
  uintptr_t state[8];
} objc_class_enumerator_t;

OBJC_EXPORT Class *objc_copyRealizedClassList(unsigned *count);
OBJC_EXPORT size_t _objc_getRealizedClassList_trylock(Class *buffer, size_t capacity);
OBJC_EXPORT const char **objc_copyClassNamesForImageHeader(const struct mach_header *header, unsigned *count);
OBJC_EXPORT Class *objc_copyClassesForImage(const char *path, unsigned *count);
OBJC_EXPORT void _objc_beginClassEnumeration(const void *header, const char *namePrefix, Protocol *conformingTo,
                                             Class subclassing, objc_class_enumerator_t *enumerator);
OBJC_EXPORT Class _objc_enumerateNextClass(objc_class_enumerator_t *enumerator);
OBJC_EXPORT void _objc_endClassEnumeration(objc_class_enumerator_t *enumerator);
OBJC_EXPORT Class objc_loadClassref(Class *reference);
OBJC_EXPORT BOOL _class_isSwift(Class cls);
OBJC_EXPORT BOOL _class_isFutureClass(Class cls);
OBJC_EXPORT objc_imp_cache_entry *class_copyImpCache(Class cls, int *count);
OBJC_EXPORT SEL *class_addMethodsBulk(Class cls, const SEL *sels, const IMP *imps, const char **types, uint32_t count, uint32_t *failed);
OBJC_EXPORT void class_replaceMethodsBulk(Class cls, const SEL *sels, const IMP *imps, const char **types, uint32_t count);
OBJC_EXPORT void _class_setCustomDeallocInitiation(Class cls);
// The size of the storage that objc_initializeClassPair needs for each class.
#define OBJC_MAX_CLASS_SIZE 256
OBJC_EXPORT Class objc_initializeClassPair(Class superclass, const char *name, Class cls, Class metaclass);
OBJC_EXPORT Class objc_readClassPair(Class cls, const struct objc_image_info *info);
OBJC_EXPORT void _method_setImplementationRawUnsafe(Method method, IMP imp);
OBJC_EXPORT SEL sel_lookUpByName(const char *name);
OBJC_EXPORT const char *_protocol_getMethodTypeEncoding(Protocol *protocol, SEL sel, BOOL required, BOOL instance);

// Hooks

struct _dyld_section_location_info_s;
typedef void (*objc_func_loadImage2)(const struct mach_header *header, struct _dyld_section_location_info_s *info);
typedef void (*objc_hook_msgSendCacheMiss)(Class cls, id receiver, SEL sel, IMP imp);
typedef void (*objc_hook_setAssociatedObject)(id obj, const void *key, id value, objc_AssociationPolicy policy);
OBJC_EXPORT void objc_addLoadImageFunc2(objc_func_loadImage2 observer);
OBJC_EXPORT void _objc_setHook_msgSendCacheMiss(objc_hook_msgSendCacheMiss hook, objc_hook_msgSendCacheMiss *previous);
OBJC_EXPORT void objc_setHook_setAssociatedObject(objc_hook_setAssociatedObject hook, objc_hook_setAssociatedObject *previous);
OBJC_EXPORT void _objc_addWillInitializeClassFunc(void (*observer)(void *context, Class cls), void *context);
OBJC_EXPORT void _objc_setClassCopyFixupHandler(void (*handler)(Class original, Class copy));
OBJC_EXPORT void _objcInit(void);
OBJC_EXPORT Class _objc_getFreedObjectClass(void);
OBJC_EXPORT BOOL _objc_supportsLazyRealization(void);

// Tagged pointers. Tags 0 to 6 leave 60 bits of payload; 8 to 263 leave 52.

#define OBJC_HAVE_TAGGED_POINTERS 1
typedef uint16_t objc_tag_index_t;
enum {
  OBJC_TAG_NSAtom = 0,
  OBJC_TAG_1 = 1,
  OBJC_TAG_NSString = 2,
  OBJC_TAG_NSNumber = 3,
  OBJC_TAG_NSIndexPath = 4,
  OBJC_TAG_NSManagedObjectID = 5,
  OBJC_TAG_NSDate = 6,
  OBJC_TAG_RESERVED_7 = 7,
  OBJC_TAG_First60BitPayload = 0,
  OBJC_TAG_Last60BitPayload = 6,
  OBJC_TAG_First52BitPayload = 8,
  OBJC_TAG_Last52BitPayload = 263,
  OBJC_TAG_FirstUnobfuscatedSplitTag = 136,
  OBJC_TAG_Constant_CFString = 136,
};

OBJC_EXPORT void _objc_registerTaggedPointerClass(objc_tag_index_t tag, Class cls);
OBJC_EXPORT Class _objc_getClassForTag(objc_tag_index_t tag);
OBJC_EXPORT uintptr_t objc_debug_taggedpointer_mask;
OBJC_EXPORT uintptr_t objc_debug_taggedpointer_obfuscator;

// The position of the marker bit, and of the lowest bit of each field.
#if defined(__arm64__)
enum { __objc_tagMarker = 63, __objc_tagAt = 0, __objc_payloadAt = 3, __objc_extTagAt = 55, __objc_extPayloadAt = 3 };
OBJC_EXPORT uint8_t objc_debug_tag60_permutations[8];
#elif defined(__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__) || __is_target_environment(macabi)
enum { __objc_tagMarker = 0, __objc_tagAt = 1, __objc_payloadAt = 4, __objc_extTagAt = 4, __objc_extPayloadAt = 12 };
#else
enum { __objc_tagMarker = 63, __objc_tagAt = 60, __objc_payloadAt = 0, __objc_extTagAt = 52, __objc_extPayloadAt = 0 };
#endif
#define _OBJC_TAG_MASK (1UL << __objc_tagMarker)

static inline bool _objc_taggedPointersEnabled(void) { return objc_debug_taggedpointer_mask != 0; }
static inline bool _objc_isTaggedPointer(const void *p) { return ((uintptr_t)p & _OBJC_TAG_MASK) != 0; }

// Obfuscation is its own inverse, apart from arm64's permutation of the tags.
static inline uintptr_t __objc_flipTaggedPointer(uintptr_t bits) {
#ifdef __arm64__
  const uintptr_t unobfuscated = 3UL << 62 | 7;
  if ((bits & unobfuscated) == unobfuscated) return bits;
#endif
  return bits ^ objc_debug_taggedpointer_obfuscator;
}

static inline void *_objc_encodeTaggedPointer(uintptr_t bits) {
#ifdef __arm64__
  bits = (bits & ~7UL) | objc_debug_tag60_permutations[bits & 7];
#endif
  return (void *)__objc_flipTaggedPointer(bits);
}

static inline uintptr_t _objc_decodeTaggedPointer(const void *p) {
  uintptr_t bits = __objc_flipTaggedPointer((uintptr_t)p);
#ifdef __arm64__
  for (uintptr_t tag = 0; tag < 7; tag++)
    if (objc_debug_tag60_permutations[tag] == (bits & 7)) return (bits & ~7UL) | tag;
#endif
  return bits;
}

static inline void *_objc_makeTaggedPointer(objc_tag_index_t tag, uintptr_t payload) {
  if (tag <= OBJC_TAG_Last60BitPayload)
    return _objc_encodeTaggedPointer(_OBJC_TAG_MASK | (uintptr_t)tag << __objc_tagAt | payload << 4 >> 4 << __objc_payloadAt);
  return _objc_encodeTaggedPointer(_OBJC_TAG_MASK | 7UL << __objc_tagAt | (uintptr_t)(tag - 8) << __objc_extTagAt |
                                   payload << 12 >> 12 << __objc_extPayloadAt);
}

static inline objc_tag_index_t _objc_getTaggedPointerTag(const void *p) {
  uintptr_t bits = _objc_decodeTaggedPointer(p), tag = bits >> __objc_tagAt & 7;
  return (objc_tag_index_t)(tag < 7 ? tag : 8 + (bits >> __objc_extTagAt & 0xff));
}

static inline intptr_t _objc_getTaggedPointerSignedValue(const void *p) {
  uintptr_t bits = _objc_decodeTaggedPointer(p);
  if (_objc_getTaggedPointerTag(p) < 7) return (intptr_t)(bits >> __objc_payloadAt << 4) >> 4;
  return (intptr_t)(bits >> __objc_extPayloadAt << 12) >> 12;
}

static inline uintptr_t _objc_getTaggedPointerValue(const void *p) {
  return (uintptr_t)_objc_getTaggedPointerSignedValue(p) & ~0UL >> (_objc_getTaggedPointerTag(p) < 7 ? 4 : 12);
}
