package fastpath

import (
	"maps"
	"slices"

	"github.com/premain-go/premain/internal/cpu/native"
	"github.com/premain-go/premain/internal/objc"
)

// The fast paths, by file. The assembly gives each its value.
var (
	msgSend, msgSendFpret, msgSendStret, msgSendSuper, msgSendSuper2, msgSendSuper2Stret, performSelector,
	classResponds, optResponds, respondsToSelector, optIsKind, isKindOfClass, isMemberOfClass,
	classMethodFor, methodForSelector, optClass, optSelf, classOf, isEqual, returnFirst native.FastPath

	retain, retainReturned, claimReturned, rootRetain, release, rootRelease,
	storeStrong, setProperty, setCopyProperty, retainAutorelease, returnBorrowed native.FastPath

	pushPool, popPool, autorelease, rootAutorelease, returnAutoreleased native.FastPath

	malloc, calloc, realloc, free, alloc, allocInit, optNew, rootAlloc, createInstance, dealloc native.FastPath

	loadWeakRetained, initWeak, copyWeak, destroyWeak, storeWeak, getAssociated native.FastPath

	syncEnter, syncExit, getProperty, setAtomicProperty,
	lockUnfair, unlockUnfair, lockMutex, unlockMutex, dispatchOnce native.FastPath

	copyBlock, releaseBlock, assignCapture, disposeCapture native.FastPath

	memmove, checkedMemmove, memset, bzero, memcmp, memchr,
	strlen, strcpy, strcat, strdup, strcmp, strncmp, strchr, strrchr, strstr, strncpy,
	isdigit, isalpha, isalnum, isspace, tolower, toupper native.FastPath

	printf, sprintf, snprintf, checkedSnprintf, puts, putchar native.FastPath

	bsearch, mergeSort native.FastPath

	classNamed, selectorNamed, className, objectClassName, selectorName, superclass,
	threadLocal, getSpecific, errnoAddress, threadSelf native.FastPath
)

// paths are fast paths by the names of their built-ins.
type paths = map[string]native.FastPath

// choose leaves out each family whose Go implementation has something to tell an observer.
func (s *Set) choose() paths {
	chosen := make(paths, 200)
	add := func(family paths, unless ...objc.Option) {
		if !slices.ContainsFunc(unless, s.Objects.Options.On) {
			maps.Copy(chosen, family)
		}
	}
	add(sendPaths())
	add(countPaths())
	add(lockPaths())
	add(blockPaths())
	add(libSystemPaths())
	add(poolPaths(), objc.DebugMissingPools, objc.DebugPoolAllocation, objc.PrintPoolHighwater)
	add(weakPaths(), objc.DebugScanWeakTables)
	add(paths{"-[NSObject dealloc]": dealloc, "_objc_rootDealloc": dealloc, "object_dispose": dealloc}, objc.PrintCxxCtors)
	if !s.Objects.Created.Observed() {
		add(allocPaths())
	}
	return chosen
}

func sendPaths() paths {
	return paths{
		"objc_msgSend": msgSend, "objc_msgSend_stret": msgSendStret,
		"objc_msgSend_fpret": msgSendFpret, "objc_msgSend_fp2ret": msgSendFpret,
		"objc_msgSendSuper": msgSendSuper, "objc_msgSendSuper2": msgSendSuper2, "objc_msgSendSuper2_stret": msgSendSuper2Stret,

		"-[NSObject performSelector:]":                       performSelector,
		"-[NSObject performSelector:withObject:]":            performSelector,
		"-[NSObject performSelector:withObject:withObject:]": performSelector,

		"class_respondsToSelector": classResponds, "objc_opt_respondsToSelector": optResponds,
		"-[NSObject respondsToSelector:]": respondsToSelector, "-[NSObject isMemberOfClass:]": isMemberOfClass,
		"objc_opt_isKindOfClass": optIsKind, "-[NSObject isKindOfClass:]": isKindOfClass,
		"objc_opt_class": optClass, "object_getClass": classOf, "-[NSObject class]": classOf, "+[NSObject class]": returnFirst,
		"objc_opt_self": optSelf, "-[NSObject self]": returnFirst, "+[NSObject self]": returnFirst,
		"-[NSObject init]": returnFirst, "-[NSObject hash]": returnFirst, "-[NSObject isEqual:]": isEqual,

		"objc_getClass": classNamed, "objc_lookUpClass": classNamed,
		"sel_registerName": selectorNamed, "sel_getUid": selectorNamed, "sel_getName": selectorName,
		"class_getName": className, "object_getClassName": objectClassName, "class_getSuperclass": superclass,
		"class_getMethodImplementation": classMethodFor, "-[NSObject methodForSelector:]": methodForSelector,
	}
}

func countPaths() paths {
	return paths{
		"objc_retain": retain, "-[NSObject retain]": rootRetain, "_objc_rootRetain": rootRetain,
		"objc_release": release, "-[NSObject release]": rootRelease, "_objc_rootRelease": rootRelease,
		"objc_retainAutoreleasedReturnValue": retainReturned, "objc_unsafeClaimAutoreleasedReturnValue": claimReturned,
		"objc_storeStrong": storeStrong, "objc_setProperty_nonatomic": setProperty, "objc_setProperty_nonatomic_copy": setCopyProperty,
	}
}

// poolPaths are all that may put an object in a pool.
func poolPaths() paths {
	return paths{
		"objc_autoreleasePoolPush": pushPool, "objc_autoreleasePoolPop": popPool,
		"objc_autorelease": autorelease, "-[NSObject autorelease]": rootAutorelease, "_objc_rootAutorelease": rootAutorelease,
		"objc_retainAutorelease": retainAutorelease, "objc_autoreleaseReturnValue": returnAutoreleased,
		"objc_retainAutoreleaseReturnValue": returnBorrowed,
		"objc_getProperty":                  getProperty, "objc_getAssociatedObject": getAssociated,
	}
}

func allocPaths() paths {
	return paths{
		"objc_alloc": alloc, "objc_allocWithZone": alloc, "+[NSObject alloc]": alloc, "+[NSObject allocWithZone:]": rootAlloc,
		"objc_alloc_init": allocInit, "+[NSObject new]": allocInit, "objc_opt_new": optNew, "class_createInstance": createInstance,
	}
}

func weakPaths() paths {
	return paths{
		"objc_loadWeakRetained": loadWeakRetained, "objc_storeWeak": storeWeak,
		"objc_initWeak": initWeak, "objc_copyWeak": copyWeak, "objc_destroyWeak": destroyWeak,
	}
}

func lockPaths() paths {
	return paths{
		"objc_sync_enter": syncEnter, "objc_sync_exit": syncExit, "objc_setProperty_atomic": setAtomicProperty,
		"os_unfair_lock_lock": lockUnfair, "os_unfair_lock_unlock": unlockUnfair,
		"pthread_mutex_lock": lockMutex, "pthread_mutex_unlock": unlockMutex,
		"dispatch_once": dispatchOnce, "dispatch_once_f": dispatchOnce,
	}
}

func blockPaths() paths {
	return paths{
		"_Block_copy": copyBlock, "objc_retainBlock": copyBlock, "_Block_release": releaseBlock,
		"_Block_object_assign": assignCapture, "_Block_object_dispose": disposeCapture,

		"-[__NSStackBlock__ copy]": copyBlock, "-[__NSStackBlock__ copyWithZone:]": copyBlock,
		"-[__NSStackBlock__ retain]": returnFirst, "-[__NSStackBlock__ release]": returnFirst,
		"-[__NSMallocBlock__ copy]": copyBlock, "-[__NSMallocBlock__ copyWithZone:]": copyBlock,
		"-[__NSMallocBlock__ retain]": copyBlock, "-[__NSMallocBlock__ release]": releaseBlock,
		"-[__NSGlobalBlock__ copy]": returnFirst, "-[__NSGlobalBlock__ copyWithZone:]": returnFirst,
		"-[__NSGlobalBlock__ retain]": returnFirst, "-[__NSGlobalBlock__ release]": returnFirst,
	}
}

func libSystemPaths() paths {
	return paths{
		"malloc": malloc, "malloc_type_malloc": malloc, "calloc": calloc, "malloc_type_calloc": calloc,
		"free": free, "malloc_type_free": free, "realloc": realloc, "malloc_type_realloc": realloc,

		"memcpy": memmove, "memmove": memmove, "__memcpy_chk": checkedMemmove, "__memmove_chk": checkedMemmove,
		"memset": memset, "bzero": bzero, "__bzero": bzero, "memcmp": memcmp, "bcmp": memcmp, "memchr": memchr,
		"strlen": strlen, "strcpy": strcpy, "strcat": strcat, "strdup": strdup,
		"strcmp": strcmp, "strncmp": strncmp, "strchr": strchr, "strrchr": strrchr, "strstr": strstr, "strncpy": strncpy,
		"isdigit": isdigit, "isalpha": isalpha, "isalnum": isalnum, "isspace": isspace,
		"tolower": tolower, "__tolower": tolower, "toupper": toupper, "__toupper": toupper, "bsearch": bsearch,

		"printf": printf, "sprintf": sprintf, "snprintf": snprintf, "__snprintf_chk": checkedSnprintf, "puts": puts, "putchar": putchar,

		"_tlv_bootstrap": threadLocal, "pthread_getspecific": getSpecific, "pthread_self": threadSelf, "__error": errnoAddress,
	}
}
