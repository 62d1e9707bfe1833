package dyld

import (
	"cmp"
	"hash/maphash"
	"slices"
)

// exportIndex narrows a lookup over the whole load list to the images that may
// export the name.
//
// Asking every image's trie is fastest for the few such lookups of most apps. But
// 200 C++ frameworks with 100 weak definitions each would make it four million
// walks, so once the walks have cost about as much as reading every export would,
// the index reads them all into a hash table.
type exportIndex struct {
	// weakOnly limits the index to images that have weak definitions.
	weakOnly bool

	// members are in load-list order as of a view and a length of the list.
	members []*Image
	asOf    *view
	length  int
	walks   int

	seed    maphash.Seed
	heads   map[uint64]int32 // by hash of the name: the last entry, from 1
	entries []exportEntry
	indexed map[*Image]bool
	// unreadable are the members with damaged tries. They are always asked.
	unreadable []*Image
	result     []*Image
}

type exportEntry struct {
	image    *Image
	previous int32
}

const (
	// With up to fewImages, the table would save nothing.
	fewImages = 4
	// walksPerImage is how many walks cost as much as a typical image's exports.
	walksPerImage = 512
)

// exporters is in load-list order, and valid until the next call.
func (x *exportIndex) exporters(l *Loader, name string) []*Image {
	if view := l.view.Load(); x.asOf != view || x.length != len(l.list) {
		x.asOf, x.length = view, len(l.list)
		x.members = filter(l.loaded(), func(image *Image) bool { return image.File != nil && (!x.weakOnly || definesWeak(image)) })
		if x.heads != nil {
			x.indexMembers()
		}
	}
	if x.heads == nil {
		if x.walks += len(x.members); len(x.members) <= fewImages || x.walks <= walksPerImage*len(x.members) {
			return x.members
		}
		x.seed, x.heads, x.indexed = maphash.MakeSeed(), map[uint64]int32{}, map[*Image]bool{}
		x.indexMembers()
	}
	x.result = append(x.result[:0], x.unreadable...)
	for i := x.heads[maphash.String(x.seed, name)]; i != 0; i = x.entries[i-1].previous {
		x.result = append(x.result, x.entries[i-1].image)
	}
	slices.Reverse(x.result) // which nearly always sorts it
	slices.SortFunc(x.result, func(a, b *Image) int { return cmp.Compare(a.position, b.position) })
	return x.result
}

func (x *exportIndex) indexMembers() {
	for _, image := range x.members {
		if x.indexed[image] {
			continue
		}
		x.indexed[image] = true
		for e, err := range image.File.Exports() {
			if err != nil {
				x.unreadable = append(x.unreadable, image)
				break
			}
			hash := maphash.String(x.seed, e.Name)
			x.entries = append(x.entries, exportEntry{image, x.heads[hash]})
			x.heads[hash] = int32(len(x.entries))
		}
	}
}
