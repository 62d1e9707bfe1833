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
	// members has the addresses of each "Class", and of each "-[Class selector]" in any category.
	members map[string][]uint64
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

// OriginsOf tells where a class or a method came from. A method, such as
// "-[UIView layoutSubviews]", has an origin for each category that defines it.
func (image *Image) OriginsOf(name string) (origins []Origin) {
	for _, t := range image.tables() {
		t.indexing.Do(t.indexMembers)
		for _, addr := range t.members[name] {
			if origin := image.OriginAt(addr); origin != (Origin{}) && !slices.Contains(origins, origin) {
				origins = append(origins, origin)
			}
		}
	}
	return origins
}

// indexMembers finds a class by its own symbol. DWARF does not cover that, and there
// the class's first method stands for it.
func (t *table) indexMembers() {
	t.members = map[string][]uint64{}
	for _, symbol := range t.symbols {
		if _, covered := extentAt(t.files, symbol.start); !covered {
			continue
		}
		if class, ok := strings.CutPrefix(symbol.name, "_OBJC_CLASS_$_"); ok {
			t.members[class] = []uint64{symbol.start}
		} else if method, ok := parseMethod(symbol.name); ok {
			t.members[method.plain()] = append(t.members[method.plain()], symbol.start)
			if method.category != "" {
				t.members[symbol.name] = []uint64{symbol.start}
			} else if t.members[method.class] == nil {
				t.members[method.class] = []uint64{symbol.start}
			}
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
