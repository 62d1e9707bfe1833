package dyld

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
)

// Scope is the images that dlsym searches, given one to start from.
type Scope uint8

// The scopes of dlsym.
const (
	// Everywhere is RTLD_DEFAULT: the load list, less what is RTLD_LOCAL.
	Everywhere Scope = iota
	// ImageOnly is the image and what it re-exports.
	ImageOnly
	// ImageAndDependencies is an ordinary handle, or RTLD_SELF.
	ImageAndDependencies
	// DependenciesOnly is RTLD_NEXT, which is not the rest of the load list.
	DependenciesOnly
)

// Lookup is dlsym, for a symbol with its underscore. It never gives a
// placeholder, since a guest that asks can do without.
func (l *Loader) Lookup(t *cpu.Thread, scope Scope, start *Image, symbol string, caller *Image) (addr mem.Addr, found bool, err error) {
	var d definition
	l.locked(func() {
		if scope == Everywhere {
			d, err = l.lookUpFlat(symbol, func(image *Image) bool { return !image.hidden && !image.delayed })
		} else {
			d, err = l.lookUpFrom(start, symbol, scope, map[*Image]bool{})
		}
		if d.found = d.found && !d.placeholder; !d.found && l.config.KeepGoing && caller != nil {
			l.events.UncheckedSymbol.Emit(event.MissingSymbol{Symbol: symbol, Importer: caller.ImageRef, Scope: event.Dlsym})
		}
	})
	if !d.found || err != nil {
		return 0, false, err
	}
	if d.resolver != 0 {
		resolved, err := t.Call(d.resolver)
		if err != nil {
			return 0, false, err
		}
		d.addr = mem.Addr(resolved)
	}
	// The table of interposers does not change after the launch.
	return l.interposed(d.addr, caller), true, nil
}

func (l *Loader) lookUpFrom(image *Image, symbol string, scope Scope, seen map[*Image]bool) (d definition, err error) {
	if image == nil || seen[image] {
		return d, nil
	}
	seen[image] = true
	if scope != DependenciesOnly {
		var w exportWalk
		if d, err = w.within(image, symbol); !d.found && w.opaque.image != nil && w.opaque.image.System {
			d = l.lookUpBuiltin(w.opaque.name)
		}
	}
	for _, dependency := range image.Dependencies {
		if d.found || err != nil || scope == ImageOnly {
			break
		}
		if !dependency.Upward() && !dependency.DelayInit() {
			d, err = l.lookUpFrom(dependency.Image, symbol, ImageAndDependencies, seen)
		}
	}
	return d, err
}
