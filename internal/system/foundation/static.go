package foundation

import (
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// static is one of the objects that are in Apple's data segment.
type static mem.Addr

const (
	emptyString static = iota
	emptyArray
	emptyDictionary
	yes
	no
	null
	stringPlaceholder
	mutableStringPlaceholder
	numberPlaceholder
	arrayPlaceholder
	mutableArrayPlaceholder
	dictionaryPlaceholder
	mutableDictionaryPlaceholder
	setPlaceholder
	mutableSetPlaceholder
	mainThread
	staticCount

	// staticSize leaves each with zeroes for all of its class's fields.
	staticSize = 96
)

func (l *Library) static(which static) ID { return l.statics() + mem.Addr(which)*staticSize }

func (l *Library) makeStatics() mem.Addr {
	m, cls := l.objects.Mem, &l.cls
	base := m.Heap.Alloc(nil, uint64(staticCount)*staticSize)
	for which, isa := range [staticCount]mem.Addr{
		emptyArray: cls.array0, emptyDictionary: cls.dictionary0, yes: cls.boolean, no: cls.boolean, null: cls.null, mainThread: cls.mainThread,
		stringPlaceholder: cls.placeholderString, mutableStringPlaceholder: cls.placeholderMutableString,
		numberPlaceholder: cls.placeholderNumber,
		arrayPlaceholder:  cls.placeholderArray, mutableArrayPlaceholder: cls.placeholderArray,
		dictionaryPlaceholder: cls.placeholderDictionary, mutableDictionaryPlaceholder: cls.placeholderDictionary,
		setPlaceholder: cls.placeholderSet, mutableSetPlaceholder: cls.placeholderSet,
	} {
		m.SetPtr(base+mem.Addr(which)*staticSize, isa)
	}
	l.fillConstantString(base, "")
	return base
}

// fillConstantString makes a literal of ASCII text, which follows the object.
func (l *Library) fillConstantString(obj ID, text string) {
	m := l.objects.Mem
	m.SetPtr(obj, l.cls.constantString)
	m.SetU64(obj+stringFlags, narrowLiteral)
	m.SetPtr(obj+stringCharacters, obj+literalSize)
	m.SetU64(obj+stringLength, uint64(len(text)))
	m.SetCString(obj+literalSize, text)
}

// StringConstant is a variable such as NSRangeException, for builtin.Vars.
func (l *Library) StringConstant(text string) func() mem.Addr {
	return func() mem.Addr {
		variable := l.objects.Mem.Heap.Alloc(nil, 16+literalSize+uint64(len(text))+1)
		l.fillConstantString(variable+16, text)
		l.objects.Mem.SetPtr(variable, variable+16)
		return variable
	}
}

func (l *Library) variables() builtin.Vars {
	itself := func(which static) func() mem.Addr { return func() mem.Addr { return l.static(which) } }
	holding := func(value func() mem.Addr) func() mem.Addr {
		return func() mem.Addr {
			variable := l.objects.Mem.Heap.Alloc(nil, 8)
			l.objects.Mem.SetPtr(variable, value())
			return variable
		}
	}
	vars := builtin.Vars{
		"__NSArray0__struct": itself(emptyArray), "__NSArray0__": holding(itself(emptyArray)),
		"__NSDictionary0__struct": itself(emptyDictionary), "__NSDictionary0__": holding(itself(emptyDictionary)),
		"__kCFBooleanTrue": itself(yes), "kCFBooleanTrue": holding(itself(yes)),
		"__kCFBooleanFalse": itself(no), "kCFBooleanFalse": holding(itself(no)),
		"kCFNull":                               holding(itself(null)),
		"kCFAllocatorDefault":                   holding(func() mem.Addr { return 0 }),
		"NSLocalizedDescriptionKey":             l.StringConstant(descriptionKey),
		"NSLocalizedFailureReasonErrorKey":      l.StringConstant(failureReasonKey),
		"NSLocalizedRecoverySuggestionErrorKey": l.StringConstant(recoveryKey),
		"NSUnderlyingErrorKey":                  l.StringConstant("NSUnderlyingError"),
		"NSDefaultRunLoopMode":                  l.StringConstant(defaultMode), "kCFRunLoopDefaultMode": l.StringConstant(defaultMode),
		"NSRunLoopCommonModes":    l.StringConstant("kCFRunLoopCommonModes"),
		"NSKeyValueChangeKindKey": l.StringConstant("kind"), "NSKeyValueChangeNotificationIsPriorKey": l.StringConstant("notificationIsPrior"),
		"NSKeyValueChangeNewKey": l.StringConstant("new"), "NSKeyValueChangeOldKey": l.StringConstant("old"),
		"NSUndefinedKeyException": l.StringConstant(unknownKey),
	}
	for _, name := range [...]string{
		genericException, rangeException, invalidArgument, inconsistency, "NSMallocException",
		"NSCocoaErrorDomain", "NSPOSIXErrorDomain", "NSOSStatusErrorDomain",
	} {
		vars[name] = l.StringConstant(name)
	}
	return vars
}
