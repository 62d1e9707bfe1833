package check

import (
	"fmt"
	"path"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/report"
)

const classSymbol = "_OBJC_CLASS_$_"

// brokenLink is an image, and the library in which it expects symbols.
type brokenLink struct {
	importer, provider event.ImageRef
	library            string
	scope              event.SymbolScope
}

// watchSymbols applies missing-symbol.
func watchSymbols(c *Checker) func() {
	var missing groups[brokenLink, event.MissingSymbol]
	var unchecked []string
	events := &c.process.Events.Loader
	events.MissingSymbol.Observe(func(m event.MissingSymbol) {
		missing.add(brokenLink{m.Importer, m.Provider, m.Library, m.Scope}, m)
	})
	events.UncheckedSymbol.Observe(func(m event.MissingSymbol) { unchecked = append(unchecked, m.Symbol) })
	return func() {
		for link, symbols := range missing.all() {
			c.add(c.missingSymbols(link, symbols))
		}
		if unchecked = distinct(unchecked); len(unchecked) > 0 {
			c.skip(fmt.Sprintf("%d %s no library", len(unchecked), plural(len(unchecked), "import that names", "imports that name")),
				"the system, the host app or the final link may define "+plural(len(unchecked), "it", "them"), unchecked...)
		}
	}
}

func (c *Checker) missingSymbols(link brokenLink, symbols []event.MissingSymbol) report.Finding {
	f := report.Finding{Rule: MissingSymbol, Severity: report.Error, Images: namesOf(link.importer, link.provider)}
	var items []evidence
	allLazy := true
	for _, m := range symbols {
		items, allLazy = append(items, evidence{m.Symbol, describeSymbol(m.Symbol)}), allLazy && m.Lazy
	}
	f.Subjects, f.Details = unzip(items)
	importer, provider, imports := c.label(link.importer), c.label(link.provider), some(f.Subjects, "symbol", "symbols")
	switch {
	case link.scope != event.TwoLevel:
		f.Message = fmt.Sprintf("%s imports %s, which no loaded image exports.", importer, imports)
		f.Fix = "Link " + importer + " against the library that defines it, and remove -undefined dynamic_lookup from Other Linker Flags."
		if allLazy {
			f.Severity = report.Warning // a later dlopen may yet supply them
		}
	case link.provider.Name == "":
		f.Message = fmt.Sprintf("%s imports %s from %s, which is absent. The library is linked weakly, but the import is not weak.", importer, imports, link.library)
		f.Fix = "Embed " + path.Base(link.library) + ", or link it with -weak_framework or -weak_library, which makes every import weak."
	case link.provider.System:
		f.Message = fmt.Sprintf("%s imports %s from %s, which by the sysroot has no such export.", importer, imports, provider)
		f.Fix = "Rebuild " + importer + " with the SDK of that OS version, or declare the import weak and test it before use."
	default:
		f.Message = fmt.Sprintf("%s imports %s from %s, which has no such export: it was built against another version.", importer, imports, provider)
		f.Fix = fmt.Sprintf("Embed the version of %s that %s was built against (pin it in the Podfile or in Package.swift), or rebuild %s against this one.",
			provider, importer, importer)
	}
	if allLazy {
		f.Message += " Binding is lazy, so the launch goes on, and the first call crashes."
	} else {
		f.Message += " " + c.failure(link.importer, "Symbol not found")
	}
	return f
}

// describeSymbol adds to a symbol what its author calls it.
func describeSymbol(symbol string) string {
	if name, ok := strings.CutPrefix(symbol, classSymbol); ok {
		return symbol + " (the class " + objc.DemangleClass(name) + ")"
	}
	// Templates can expand exponentially, so a name is cut at 4 KiB.
	if name, err := demangle.ToString(strings.TrimPrefix(symbol, "_"), demangle.MaxLength(12)); err == nil {
		return symbol + " (" + name + ")"
	}
	return symbol
}
