package debuginfo

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"
)

// Image is what is known of one image. Addresses are unslid. A nil Image knows nothing.
type Image struct {
	// Mismatches tell of sources that bear the image's name, but are of another build.
	Mismatches []string
	sources    []source
}

// table is the content of a source.
type table struct {
	// symbols have their underscore, and files are the object or source files.
	symbols, files []extent
	// damage says why a part could not be read.
	damage error

	// origins has the Origin of each file that was asked for.
	origins  sync.Map
	indexing sync.Once
	// code has the addresses of each method, with and without its category, of the methods
	// of each class, and of each metadata accessor.
	code map[string][]uint64
	// accessors names the metadata accessor of the Swift class at an address.
	accessors map[uint64]string
}

type extent struct {
	start, end uint64
	name       string
}

func sortExtents(extents []extent) {
	slices.SortStableFunc(extents, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
}

// extentAt is the first of the extents that start last at or before an address, if it holds it.
func extentAt(extents []extent, addr uint64) (extent, bool) {
	i := sort.Search(len(extents), func(i int) bool { return extents[i].start > addr })
	if i == 0 {
		return extent{}, false
	}
	for j := sort.Search(i, func(j int) bool { return extents[j].start == extents[i-1].start }); j < i; j++ {
		if addr < extents[j].end {
			return extents[j], true
		}
	}
	return extent{}, false
}

func (image *Image) tables() (tables []*table) {
	if image != nil {
		for _, source := range image.sources {
			tables = append(tables, source.table())
		}
	}
	return tables
}

// Damage tells of the sources that could not be read in full.
func (image *Image) Damage() (sentences []string) {
	for _, t := range image.tables() {
		if t.damage != nil {
			sentences = append(sentences, t.damage.Error())
		}
	}
	return sentences
}

// SymbolAt finds the function or variable that holds an address. Its name has its underscore.
func (image *Image) SymbolAt(addr uint64) (name string, start uint64, ok bool) {
	for _, t := range image.tables() {
		if symbol, ok := extentAt(t.symbols, addr); ok {
			return symbol.name, symbol.start, true
		}
	}
	return "", 0, false
}

// OriginAt tells where the code or data at an address came from, or is zero.
func (image *Image) OriginAt(addr uint64) (origin Origin) {
	for _, t := range image.tables() {
		if file, ok := extentAt(t.files, addr); ok && origin.Name == "" {
			origin = t.originOf(file.name)
		}
	}
	return origin
}

func (t *table) originOf(file string) Origin {
	origin, ok := t.origins.Load(file)
	if !ok {
		origin, _ = t.origins.LoadOrStore(file, originOf(file))
	}
	return origin.(Origin)
}

// OriginOfClass tells where the class at an address came from. A link map knows. DWARF
// covers only code, and there a method stands for its class, or Swift's metadata accessor.
func (image *Image) OriginOfClass(name string, addr uint64) Origin {
	origin := image.OriginAt(addr)
	for _, t := range image.tables() {
		if origin == (Origin{}) {
			t.indexing.Do(t.indexCode)
			if code := t.code[cmp.Or(t.accessors[addr], name)]; len(code) > 0 {
				origin = image.OriginAt(code[0])
			}
		}
	}
	return origin
}

// OriginsOfMethod tells where a method such as "-[UIView layoutSubviews]" came from. It
// has an origin for each category that defines it, unless the name has a category.
func (image *Image) OriginsOfMethod(name string) (origins []Origin) {
	for _, t := range image.tables() {
		t.indexing.Do(t.indexCode)
		for _, addr := range t.code[name] {
			if origin := image.OriginAt(addr); !slices.Contains(origins, origin) {
				origins = append(origins, origin)
			}
		}
	}
	return origins
}

func (t *table) indexCode() {
	t.code, t.accessors = map[string][]uint64{}, map[uint64]string{}
	for _, symbol := range t.symbols {
		isSwift := strings.HasPrefix(symbol.name, "_$s")
		if class, isMetadata := strings.CutSuffix(symbol.name, "N"); isSwift && isMetadata {
			t.accessors[symbol.start] = class + "Ma"
		}
		if _, covered := extentAt(t.files, symbol.start); !covered {
			continue
		}
		var names []string
		switch m, isMethod := parseMethod(symbol.name); {
		case isMethod && m.category == "":
			names = []string{symbol.name, m.class}
		case isMethod:
			names = []string{symbol.name, m.plain()}
		case isSwift && strings.HasSuffix(symbol.name, "Ma"):
			names = []string{symbol.name}
		}
		for _, name := range names {
			t.code[name] = append(t.code[name], symbol.start)
		}
	}
}

// method is the parts of "-[Class(Category) selector]".
type method struct{ sign, class, category, selector string }

func parseMethod(name string) (m method, ok bool) {
	if !strings.HasPrefix(name, "-[") && !strings.HasPrefix(name, "+[") || !strings.HasSuffix(name, "]") {
		return m, false
	}
	m.sign = name[:1]
	m.class, m.selector, ok = strings.Cut(name[2:len(name)-1], " ")
	m.class, m.category, _ = strings.Cut(strings.TrimSuffix(m.class, ")"), "(")
	return m, ok
}

func (m method) plain() string { return m.sign + "[" + m.class + " " + m.selector + "]" }
