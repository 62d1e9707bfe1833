package check

// A linker may merge the categories of a class into one list, or into the class's
// own. A clash then shows only as a selector that a list has twice.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// repeatFinder sees every method list in the process, so it reads no text and
// allocates nothing: a linker that merges lists has also merged equal names.
type repeatFinder struct {
	sels []layout.Sel
	// seenIn has, by a selector's hash, the number of the last list that had it.
	seenIn [1 << repeatHashBits]uint16
	number uint16
}

const repeatHashBits = 14

// in reports whether a list has a selector twice.
func (r *repeatFinder) in(m *mem.Space, list layout.MethodList) bool {
	r.sels = list.AppendSels(m, r.sels[:0])
	r.number++
	const spread = 0x9e3779b97f4a7c15
	for _, sel := range r.sels {
		seen := &r.seenIn[uint64(sel)*spread>>(64-repeatHashBits)]
		if *seen == r.number {
			slices.Sort(r.sels)
			return len(slices.Compact(r.sels)) < len(r.sels)
		}
		*seen = r.number
	}
	return false
}

// repeating is a half whose own list has a selector twice, or cannot be read.
type repeating struct {
	half
	image *dyld.Image
	err   error
}

// repeatingHalves changes nothing, so it may run beside the other rules.
func (c *Checker) repeatingHalves() (found []repeating) {
	m, repeats := c.process.Mem, new(repeatFinder)
	for image, img := range c.objcImages() {
		for _, cls := range c.process.Runtime.ClassesIn(img) {
			err := mem.Try(func() {
				for _, side := range bothSides {
					if repeats.in(m, ownMethods(m, cls, side)) {
						found = append(found, repeating{half{cls, side}, image, nil})
					}
				}
			})
			if err != nil {
				found = append(found, repeating{half{cls: cls}, image, err})
			}
		}
	}
	return found
}

// markMerged takes the definitions of one selector. One that is merely listed
// twice is no clash.
func markMerged(m *mem.Space, all []definition) []definition {
	all = slices.CompactFunc(all, func(a, b definition) bool { return a.list == b.list && a.StoredIMP(m) == b.StoredIMP(m) })
	for i := 1; i < len(all); i++ {
		if all[i].list == all[i-1].list {
			all[i-1].merged, all[i].merged = true, true
		}
	}
	return all
}

// judgeMerged recovers from their symbols the categories that merged methods were
// written in. Each symbol table is read once.
func (k *categoryCheck) judgeMerged() {
	var byImage groups[*dyld.Image, *definition]
	for _, c := range k.merged {
		for i := range c.definitions {
			if d := &c.definitions[i]; d.merged {
				byImage.add(d.image, d)
			}
		}
	}
	for image, definitions := range byImage.all() {
		imps := make([]mem.Addr, len(definitions))
		for i, d := range definitions {
			imps[i] = d.StoredIMP(k.process.Mem)
		}
		for i, symbol := range image.NamesAt(imps) {
			definitions[i].category = categoryIn(symbol)
		}
	}
	for _, c := range k.merged {
		// A linker that puts the class's own method first has replaced nothing.
		first := &c.definitions[0]
		first.category = cmp.Or(first.category, unknownCategory)
		if err := mem.Try(func() { k.judge(c) }); err != nil {
			k.damaged(first.image, c.String(), err)
		}
	}
}

// categoryIn gives "Tax" for "-[Cart(Tax) total]", and "" for "-[Cart total]".
func categoryIn(symbol string) string {
	owner, _, isMethod := strings.Cut(symbol, " ")
	if !isMethod {
		return unknownCategory
	}
	_, category, _ := strings.Cut(strings.TrimSuffix(owner, ")"), "(")
	return category
}
