package report

import (
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
)

// The most that is kept of one initializer's effects.
const (
	maxEntries = 1000
	maxText    = 1024
	maxOutput  = 64 << 10
)

// effectLog is the effects that still lack the names of code.
type effectLog struct {
	observers []observer
	queued    []work
	rebound   []rebinding
	output    []byte
}

type observer struct {
	Observer
	code *code
}

type work struct {
	Work
	code *code
}

// note adds an entry to one of a run's lists, unless it is there or the list is full.
func note[E comparable](entry *run, list *[]E, e E) {
	switch {
	case len(*list) == maxEntries && entry.Effects.Truncated, slices.Contains(*list, e):
	case len(*list) == maxEntries:
		entry.Effects.Truncated = true
	default:
		*list = append(*list, e)
	}
}

// kept is a copy of a guest's text.
func kept(text string) string {
	if len(text) > maxText {
		return text[:maxText] + "…"
	}
	return strings.Clone(text)
}

func (r *Recorder) observeEffects() {
	r.observeClassEffects()
	events := &r.process.Events
	request := func(kind event.RequestKind, function, argument string) {
		entry := r.current()
		argument = r.process.Plan.Store.Display(argument)
		note(entry, &entry.Effects.Requests, Request{Kind: kind, Function: kept(function), Argument: kept(argument)})
	}
	observing := func(e event.Observer) {
		o := observer{Observer: Observer{Of: kept(e.Of), Handler: kept(e.Method)}}
		if e.Method == "" {
			o.code = r.codeAt(e.Function)
		}
		entry := r.current()
		note(entry, &entry.observers, o)
	}
	events.System.Request.Observe(func(e event.Request) { request(e.Kind, e.Function, e.Argument) })
	events.Loader.Opening.Observe(func(path string) { request(event.LibraryRequest, "dlopen", path) })
	events.Loader.UncheckedSymbol.Observe(func(e event.MissingSymbol) {
		if e.Scope == event.Dlsym {
			request(event.LibraryRequest, "dlsym", strings.TrimPrefix(e.Symbol, "_"))
		}
	})
	events.System.Observing.Observe(observing)
	events.Loader.Watching.Observe(func(function mem.Addr) { observing(event.Observer{Of: "loaded images", Function: function}) })
	events.System.Assumed.Observe(func(name string) {
		entry := r.current()
		note(entry, &entry.Effects.Assumed, kept(name))
	})
	events.System.Output.Observe(func(e event.Output) { r.current().print(e.Text) })
	events.Runtime.Log.Observe(func(line string) { r.current().print("objc: " + line + "\n") })
	events.Threads.Queued.Observe(func(e event.Work) {
		r.queuedBy[e.ID] = r.currentID()
		w := work{Work: Work{Kind: e.Kind, Queue: kept(e.Queue)}, code: r.codeAt(e.Function)}
		if e.Delay > 0 {
			// The clock moves a little between dispatch_time and dispatch_after.
			w.Delay = e.Delay.Round(delayPrecision).String()
		}
		entry := r.current()
		note(entry, &entry.queued, w)
	})
}

const delayPrecision = 1e6

func (r *Recorder) observeClassEffects() {
	events := &r.process.Events.Runtime
	events.Initialize.Observe(func(e event.Initialize) {
		if class := r.classes.find(e.Class.Addr); e.Stage == event.InitializeCalling && (class == nil || !class.System) {
			entry := r.current()
			note(entry, &entry.Effects.Initialized, kept(e.Class.Name))
		}
	})
	events.ClassCreated.Observe(func(e event.ClassCreated) {
		entry := r.current()
		note(entry, &entry.Effects.Created, CreatedClass{Name: kept(e.Class.Name), Superclass: kept(e.Superclass.Name)})
	})
	events.ClassNotFound.Observe(func(name string) {
		entry := r.current()
		note(entry, &entry.Effects.MissingClasses, kept(name))
	})
}

func (entry *run) print(text string) {
	room := maxOutput - len(entry.output)
	entry.output = append(entry.output, text[:min(len(text), room)]...)
	entry.Effects.Truncated = entry.Effects.Truncated || len(text) > room
}

func (entry *run) finishEffects() {
	effects := &entry.Effects
	for _, o := range entry.observers {
		if o.code != nil {
			o.Handler = o.code.Name
		}
		effects.Observers = append(effects.Observers, o.Observer)
	}
	for _, w := range entry.queued {
		w.Function = w.code.Name
		effects.Queued = append(effects.Queued, w.Work)
	}
	for _, b := range entry.rebound {
		effects.Rebound = append(effects.Rebound, Rebinding{Symbol: b.symbol, Images: b.images, Replacement: b.replacement.Implementation})
	}
	for line := range strings.Lines(string(entry.output)) {
		effects.Output = append(effects.Output, strings.ToValidUTF8(strings.TrimSuffix(line, "\n"), "\uFFFD"))
	}
}
