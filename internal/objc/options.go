package objc

import (
	"iter"
	"strconv"
	"strings"
)

// Option is one of the OBJC_ environment variables.
type Option uint8

// The options, in the order in which OBJC_HELP lists them.
const (
	Help Option = iota
	PrintOptions
	PrintImages
	PrintImageTimes
	PrintLoadMethods
	PrintInitializeMethods
	PrintResolvedMethods
	PrintClassSetup
	PrintProtocolSetup
	PrintIvarSetup
	PrintVtableSetup
	PrintVtableImages
	PrintCacheSetup
	PrintFutureClasses
	PrintPreoptimization
	PrintCxxCtors
	PrintExceptions
	PrintExceptionThrow
	PrintAltHandlers
	PrintReplacedMethods
	PrintDeprecationWarnings
	PrintPoolHighwater
	PrintCustomCore
	PrintCustomRR
	PrintCustomAWZ
	PrintRawIsa
	DebugUnload
	DebugFragileSuperclasses
	DebugNilSync
	DebugSyncErrors
	DebugNonfragileIvars
	DebugAltHandlers
	DebugMissingPools
	DebugPoolAllocation
	DebugDuplicateClasses
	DebugDontCrash
	DebugPoolDepth
	DebugScribbleCaches
	DebugScanWeakTables
	DebugWeakErrors
	DisableVtables
	DisablePreoptimization
	DisablePreattachedCategories
	DisablePreoptimizedCaches
	DisableTaggedPointers
	DisableTagObfuscation
	DisableNonpointerIsa
	DisableInitializeForkSafety
	DisableFaults
	DisableAutoreleaseCoalescing
	DisableAutoreleaseCoalescingLRU
	optionCount
)

const (
	noSharedCache = "no effect: premain has no shared cache"
	noVtables     = "no effect: vtable dispatch is obsolete"
)

var optionTable = [optionCount]struct{ name, help string }{
	Help:                            {"OBJC_HELP", "list these variables"},
	PrintOptions:                    {"OBJC_PRINT_OPTIONS", "list the variables that are set"},
	PrintImages:                     {"OBJC_PRINT_IMAGES", "print each image as it is mapped, loaded and unmapped"},
	PrintImageTimes:                 {"OBJC_PRINT_IMAGE_TIMES", "time each step of start-up and each pass over the images"},
	PrintLoadMethods:                {"OBJC_PRINT_LOAD_METHODS", "print each +load method as it is scheduled and called"},
	PrintInitializeMethods:          {"OBJC_PRINT_INITIALIZE_METHODS", "print each stage of each +initialize"},
	PrintResolvedMethods:            {"OBJC_PRINT_RESOLVED_METHODS", "print the methods that resolvers add"},
	PrintClassSetup:                 {"OBJC_PRINT_CLASS_SETUP", "print classes as they are realized and categories as they are attached"},
	PrintProtocolSetup:              {"OBJC_PRINT_PROTOCOL_SETUP", "print each protocol as it is read"},
	PrintIvarSetup:                  {"OBJC_PRINT_IVAR_SETUP", "print ivars that slide because a superclass grew"},
	PrintVtableSetup:                {"OBJC_PRINT_VTABLE_SETUP", noVtables},
	PrintVtableImages:               {"OBJC_PRINT_VTABLE_IMAGES", noVtables},
	PrintCacheSetup:                 {"OBJC_PRINT_CACHE_SETUP", "print method caches as they grow"},
	PrintFutureClasses:              {"OBJC_PRINT_FUTURE_CLASSES", "print future classes and every remapping of a class"},
	PrintPreoptimization:            {"OBJC_PRINT_PREOPTIMIZATION", noSharedCache},
	PrintCxxCtors:                   {"OBJC_PRINT_CXX_CTORS", "print calls to the constructors and destructors of C++ ivars"},
	PrintExceptions:                 {"OBJC_PRINT_EXCEPTIONS", "print each step of exception handling"},
	PrintExceptionThrow:             {"OBJC_PRINT_EXCEPTION_THROW", "print a backtrace for each throw"},
	PrintAltHandlers:                {"OBJC_PRINT_ALT_HANDLERS", "print alternate exception handlers as they come and go"},
	PrintReplacedMethods:            {"OBJC_PRINT_REPLACED_METHODS", "print the methods that categories hide"},
	PrintDeprecationWarnings:        {"OBJC_PRINT_DEPRECATION_WARNINGS", "print calls to obsolete runtime functions"},
	PrintPoolHighwater:              {"OBJC_PRINT_POOL_HIGHWATER", "print each new peak of objects in autorelease pools"},
	PrintCustomCore:                 {"OBJC_PRINT_CUSTOM_CORE", "print classes that override +new, -class or their kin"},
	PrintCustomRR:                   {"OBJC_PRINT_CUSTOM_RR", "print classes that override -retain, -release or their kin"},
	PrintCustomAWZ:                  {"OBJC_PRINT_CUSTOM_AWZ", "print classes that override +alloc or +allocWithZone:"},
	PrintRawIsa:                     {"OBJC_PRINT_RAW_ISA", "print classes whose instances need a plain isa"},
	DebugUnload:                     {"OBJC_DEBUG_UNLOAD", "warn of what an unloaded bundle leaves behind"},
	DebugFragileSuperclasses:        {"OBJC_DEBUG_FRAGILE_SUPERCLASSES", "no effect: 64-bit ivars are not fragile"},
	DebugNilSync:                    {"OBJC_DEBUG_NIL_SYNC", "warn of @synchronized(nil), which locks nothing"},
	DebugSyncErrors:                 {"OBJC_DEBUG_SYNC_ERRORS", "warn when objc_sync_exit fails"},
	DebugNonfragileIvars:            {"OBJC_DEBUG_NONFRAGILE_IVARS", "realize every class as its image is mapped"},
	DebugAltHandlers:                {"OBJC_DEBUG_ALT_HANDLERS", "say more about misused alternate exception handlers"},
	DebugMissingPools:               {"OBJC_DEBUG_MISSING_POOLS", "warn of objects autoreleased with no pool, and leak them"},
	DebugPoolAllocation:             {"OBJC_DEBUG_POOL_ALLOCATION", "stop when autorelease pools are popped out of order"},
	DebugDuplicateClasses:           {"OBJC_DEBUG_DUPLICATE_CLASSES", "warn when two classes have one name (on by default)"},
	DebugDontCrash:                  {"OBJC_DEBUG_DONT_CRASH", "exit with status 1 on a fatal error, instead of aborting"},
	DebugPoolDepth:                  {"OBJC_DEBUG_POOL_DEPTH", "warn when a thread's autorelease pools fill this many pages"},
	DebugScribbleCaches:             {"OBJC_DEBUG_SCRIBBLE_CACHES", "no effect: outgrown method caches stay as long as their class"},
	DebugScanWeakTables:             {"OBJC_DEBUG_SCAN_WEAK_TABLES", "check weak variables against the weak table"},
	DebugWeakErrors:                 {"OBJC_DEBUG_WEAK_ERRORS", "warn of misused weak variables (on by default)"},
	DisableVtables:                  {"OBJC_DISABLE_VTABLES", noVtables},
	DisablePreoptimization:          {"OBJC_DISABLE_PREOPTIMIZATION", noSharedCache},
	DisablePreattachedCategories:    {"OBJC_DISABLE_PREATTACHED_CATEGORIES", noSharedCache},
	DisablePreoptimizedCaches:       {"OBJC_DISABLE_PREOPTIMIZED_CACHES", noSharedCache},
	DisableTaggedPointers:           {"OBJC_DISABLE_TAGGED_POINTERS", "allocate every object, even small numbers"},
	DisableTagObfuscation:           {"OBJC_DISABLE_TAG_OBFUSCATION", "leave the bits of tagged pointers readable"},
	DisableNonpointerIsa:            {"OBJC_DISABLE_NONPOINTER_ISA", "make every isa a plain class pointer"},
	DisableInitializeForkSafety:     {"OBJC_DISABLE_INITIALIZE_FORK_SAFETY", "no effect: fork always fails"},
	DisableFaults:                   {"OBJC_DISABLE_FAULTS", "no effect: faults are only ever printed"},
	DisableAutoreleaseCoalescing:    {"OBJC_DISABLE_AUTORELEASE_COALESCING", "give each autorelease a pool entry of its own"},
	DisableAutoreleaseCoalescingLRU: {"OBJC_DISABLE_AUTORELEASE_COALESCING_LRU", "merge an autorelease only with the newest entry"},
}

// String is the variable's name.
func (o Option) String() string { return optionTable[o].name }

// Help says what the option does.
func (o Option) Help() string { return optionTable[o].help }

// AllOptions yields every option.
func AllOptions() iter.Seq[Option] {
	return func(yield func(Option) bool) {
		for o := Option(0); o < optionCount && yield(o); o++ {
		}
	}
}

// Level is an option's value. All but Off mean on; the higher ones raise the
// severity of what an option reports.
type Level uint8

// The levels.
const (
	Off Level = iota
	On
	Fatal
	Fault
	StochasticFault
)

// Options is the runtime's environment.
type Options struct {
	levels [optionCount]Level
	// PoolDepth is the value of OBJC_DEBUG_POOL_DEPTH; -1 means no limit.
	PoolDepth int
}

// ParseOptions reads the OBJC_ variables among "NAME=value" strings (environ_init).
func ParseOptions(environ []string) Options {
	options := Options{PoolDepth: 50}
	options.levels[DebugDuplicateClasses], options.levels[DebugWeakErrors] = On, On
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		for option := range AllOptions() {
			if name == option.String() {
				options.set(option, value)
			}
		}
	}
	return options
}

func (o *Options) set(option Option, value string) {
	switch option {
	case Help, PrintOptions:
		o.levels[option] = On
	case DebugPoolDepth:
		if depth, err := strconv.Atoi(value); err == nil && depth != 0 && depth >= -1 {
			o.levels[option], o.PoolDepth = On, depth
		}
	default:
		o.levels[option] = parseLevel(value)
	}
}

func parseLevel(value string) Level {
	switch strings.ToLower(value) {
	case "yes", "y", "true", "on", "warn", "1":
		return On
	case "fatal", "halt":
		return Fatal
	case "fault":
		return Fault
	case "stochastic-fault", "stochasticfault":
		return StochasticFault
	}
	return Off
}

// On reports whether the option is set.
func (o *Options) On(option Option) bool { return o.levels[option] != Off }

// Level is the option's value.
func (o *Options) Level(option Option) Level { return o.levels[option] }
