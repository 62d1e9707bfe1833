// Package debuglog prints what the OBJC_PRINT_ variables ask for, in the line
// shapes of Apple's runtime. It only observes events.
package debuglog

import (
	"fmt"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
)

type logger struct {
	*event.Runtime
	process *event.Process
	line    func(string)
	Symbols
}

// Symbols puts addresses into words.
type Symbols struct {
	// PathOf names the image that holds an address.
	PathOf func(mem.Addr) string
	// Backtrace shows a thread's frames, one to a line.
	Backtrace func(*cpu.Thread) string
}

// Observe adds an observer for each option that is on. line prints one entry of
// the log.
func Observe(bus *event.Bus, options *objc.Options, line func(string), symbols Symbols) {
	l := &logger{&bus.Runtime, &bus.Process, line, symbols}
	l.describeOptions(options)
	for _, log := range []struct {
		option  objc.Option
		observe func()
	}{
		{objc.PrintImages, l.images},
		{objc.PrintImageTimes, l.imageTimes},
		{objc.PrintLoadMethods, l.loadMethods},
		{objc.PrintInitializeMethods, l.initializeMethods},
		{objc.PrintResolvedMethods, l.resolvedMethods},
		{objc.PrintClassSetup, l.classSetup},
		{objc.PrintProtocolSetup, l.protocolSetup},
		{objc.PrintIvarSetup, l.ivarSetup},
		{objc.PrintCacheSetup, l.cacheSetup},
		{objc.PrintFutureClasses, l.futureClasses},
		{objc.PrintReplacedMethods, l.replacedMethods},
		{objc.PrintExceptions, l.exceptions},
		{objc.PrintExceptionThrow, l.exceptionThrows},
		{objc.PrintAltHandlers, l.altHandlers},
		{objc.PrintRawIsa, l.rawIsa},
		{objc.PrintCustomRR, func() { l.custom(objc.RR) }},
		{objc.PrintCustomAWZ, func() { l.custom(objc.AWZ) }},
		{objc.PrintCustomCore, func() { l.custom(objc.Core) }},
	} {
		if options.On(log.option) {
			log.observe()
		}
	}
}

func (l *logger) printf(format string, args ...any) { l.line(fmt.Sprintf(format, args...)) }

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func (l *logger) describeOptions(options *objc.Options) {
	if options.On(objc.Help) {
		l.line("Objective-C runtime debugging. Set variable=YES to enable.")
	}
	states := [...]string{objc.On: "set", objc.Fatal: "fatal", objc.Fault: "faulting", objc.StochasticFault: "stochastically faulting"}
	for option := range objc.AllOptions() {
		if options.On(objc.Help) {
			l.printf("%v: %s", option, option.Help())
		}
		if options.On(objc.PrintOptions) && options.On(option) {
			l.printf("%v is %s", option, states[options.Level(option)])
		}
	}
}

func (l *logger) images() {
	l.ImagesMapping.Observe(func(count int) { l.printf("IMAGES: processing %d newly-mapped images...\n", count) })
	l.ImageAdded.Observe(func(e event.RuntimeImage) {
		l.printf("IMAGES: loading image for %s%s%s%s\n", e.Path,
			when(e.IsBundle, " (bundle)"), when(e.HasClassProperties, " (has class properties)"), when(e.IsSystem, " (preoptimized)"))
	})
	l.ImageLoading.Observe(func(e event.RuntimeImage) { l.printf("IMAGES: calling +load methods in %s\n", e.Path) })
	l.InitialAttach.Observe(func(struct{}) { l.line("IMAGES: performing initial category attach\n") })
	l.ImageUnmapping.Observe(func(e event.RuntimeImage) {
		l.line("IMAGES: processing 1 newly-unmapped image...\n")
		l.printf("IMAGES: unloading image for %s%s\n", e.Path, when(e.IsBundle, " (bundle)"))
	})
}

func (l *logger) imageTimes() {
	l.Step.Observe(func(e event.Step) { l.printf("%.2f ms: IMAGE TIMES: %s", e.Took.Seconds()*1000, e.Name) })
}

func (l *logger) loadMethods() {
	scheduling := func(verb string) func(event.Initializer) {
		return func(e event.Initializer) {
			kind := "class"
			if e.Category != "" {
				kind = "category"
			}
			l.printf("LOAD: %s '%s' %s for +load", kind, e.Owner(), verb)
		}
	}
	l.LoadScheduled.Observe(scheduling("scheduled"))
	l.LoadUnscheduled.Observe(scheduling("unscheduled"))
	l.CategoriesWaiting.Observe(func(count int) { l.printf("LOAD: %d categories still waiting for +load\n", count) })
	l.process.InitializerBegan.Observe(func(e event.Initializer) {
		if e.Kind == event.Load {
			l.printf("LOAD: +[%s load]\n", e.Owner())
		}
	})
}

func (l *logger) initializeMethods() {
	l.Initialize.Observe(func(e event.Initialize) {
		say := func(format string) {
			l.printf("INITIALIZE: thread %v: %s", e.Thread.TSD, fmt.Sprintf(format, e.Class.Name, e.Superclass.Name))
		}
		switch e.Stage {
		case event.InitializeLocking:
			say("acquiring lock for +[%[1]s initialize]")
		case event.InitializeCalling:
			say("calling +[%[1]s initialize]")
		case event.InitializeFinished:
			say("finished +[%[1]s initialize]")
		case event.InitializeThrew:
			say("+[%[1]s initialize] threw an exception")
		case event.InitializeWaitsForSuperclass:
			say("class %s will be marked as fully +initialized after superclass +[%s initialize] completes")
		case event.InitializeComplete:
			say("%[1]s is fully +initialized")
			say("setInitialized(%[1]s)")
		}
	})
}

func (l *logger) resolvedMethods() {
	l.Resolved.Observe(func(e event.Resolved) {
		method := layout.SideFor(e.Class.IsMeta).MethodName(e.Class.Name, e.Selector)
		if e.IMP != 0 {
			l.printf("RESOLVE: method %s dynamically resolved to %v", method, e.IMP)
		} else {
			l.printf("RESOLVE: the resolver of %s returned YES, but no new implementation of %s was found", e.Class.Name, method)
		}
	})
}

func (l *logger) classSetup() {
	l.LaunchClasses.Observe(func(count int) { l.printf("CLASS: found %d classes during launch", count) })
	l.Realizing.Observe(func(e event.Realizing) {
		l.printf("CLASS: realizing class '%s'%s %v %v #0 %s%s", e.Class.Name, when(e.Class.IsMeta, " (meta)"),
			e.Class.Addr, e.RO, when(e.SwiftStable, "(swift)"), when(e.SwiftLegacy, "(pre-stable swift)"))
	})
	l.Methodizing.Observe(func(e event.Class) { l.printf("CLASS: methodizing class '%s' %s", e.Name, when(e.IsMeta, "(meta)")) })
	l.CategoryQueued.Observe(func(e event.Category) {
		l.printf("CLASS: Adding unattached category (%s) %v for %sclass %s", e.Name, e.Addr, when(e.Target.IsMeta, "meta"), e.Target.Name)
		l.printf("CLASS: found category %s%s(%s)", layout.SideFor(e.Target.IsMeta), e.Target.Name, e.Name)
	})
	l.Attaching.Observe(func(e event.Attaching) {
		if first := e.Categories[0]; e.Existing {
			l.printf("CLASS: Attaching category (%s) %v to %sclass %s", first.Name, first.Addr, when(e.Class.IsMeta, "meta"), e.Class.Name)
		}
		l.printf("CLASS: attaching %d categories to%s class '%s'%s",
			len(e.Categories), when(e.Existing, " existing"), e.Class.Name, when(e.Class.IsMeta, " (meta)"))
		for _, category := range e.Categories {
			l.printf("    category: (%s) %v", category.Name, category.Addr)
		}
	})
	l.MissingSuperclass.Observe(func(e event.Class) {
		l.printf("CLASS: IGNORING class '%s' with missing weak-linked superclass", e.Name)
	})
	l.CategoryIgnored.Observe(func(e event.Category) {
		l.printf("CLASS: IGNORING category ???(%s) %v with missing weak-linked target class", e.Name, e.Addr)
	})
	l.ClassDisabled.Observe(func(e event.Class) {
		l.printf("CLASS: '%s'%s %v has missing weak superclass, disabling.", e.Name, when(e.IsMeta, " (meta)"), e.Addr)
	})
	l.SwiftInitializer.Observe(func(e event.Class) {
		l.printf("CLASS: calling Swift metadata initializer for class '%s' (%v)", e.Name, e.Addr)
	})
}

func (l *logger) protocolSetup() {
	l.ProtocolRead.Observe(func(e event.ProtocolRead) {
		l.printf("PROTOCOLS: protocol at %v is %s%s", e.Addr, e.Name, when(e.Winner != e.Addr, fmt.Sprintf("  (duplicate of %v)", e.Winner)))
	})
}

func (l *logger) ivarSetup() {
	l.IvarsSlid.Observe(func(e event.IvarsSlid) {
		l.printf("IVARS: sliding ivars for class %s (superclass was %d bytes, now %d)", e.Class.Name, e.CompiledStart, e.SuperSize)
		for _, v := range e.Ivars {
			l.printf("IVARS:    offset %d -> %d for %s (size %d, align %d)", v.Offset, v.Offset+e.Distance, v.Name, v.Size, v.Alignment)
		}
	})
}

func (l *logger) cacheSetup() {
	l.CacheGrew.Observe(func(e event.CacheGrew) {
		l.printf("CACHES: class '%s'%s now has %d buckets", e.Class.Name, when(e.Class.IsMeta, " (meta)"), e.Capacity)
	})
}

func (l *logger) futureClasses() {
	l.FutureReserved.Observe(func(e event.FutureReservation) {
		if e.Existing {
			l.printf("FUTURE: found %v already in use for %s", e.Class.Addr, e.Class.Name)
		} else {
			l.printf("FUTURE: reserving %v for %s", e.Class.Addr, e.Class.Name)
		}
	})
	l.ClassRemapped.Observe(func(e event.Remapping) {
		l.printf("FUTURE: using %v instead of %v for %s", e.New, e.Old.Addr, e.Old.Name)
	})
}

func (l *logger) replacedMethods() {
	l.MethodReplaced.Observe(func(e event.MethodReplaced) {
		target := e.Category.Target
		l.printf("REPLACED: %s[%s %s]  by category %s  (IMP was %v (%s), now %v (%s))",
			layout.SideFor(target.IsMeta), target.Name, e.Selector, e.Category.Name, e.OldIMP, l.PathOf(e.OldIMP), e.NewIMP, l.PathOf(e.NewIMP))
	})
}

func (l *logger) rawIsa() {
	l.RawIsa.Observe(func(e event.RawIsa) { l.printf("RAW ISA:  %s%s", e.Class.Name, when(e.Inherited, " (inherited)")) })
}

func (l *logger) custom(group objc.Group) {
	l.BecameCustom.Observe(func(e event.BecameCustom) {
		if e.Group == group.String() {
			l.printf("CUSTOM %s: %s%s%s", e.Group, e.Class.Name, when(e.Class.IsMeta, " (meta)"), when(e.Inherited, " (inherited)"))
		}
	})
}
