package link_test

import (
	"os"
	"slices"
	"testing"

	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/link"
	"github.com/premain-go/premain/internal/macho"
)

func corpusSlice(t testing.TB, image corpus.Image) []byte {
	data := fixture.Must(os.ReadFile(image.In(corpus.Dir(t))))(t)
	slice, ok := macho.Pick(fixture.Must(macho.Slices(data))(t), fixture.Must(macho.ParseArch(image.Arch))(t))
	if !ok {
		t.Fatalf("no %s slice", image.Arch)
	}
	return slice.Data
}

func oneSignal(t testing.TB) []byte {
	images := corpus.Images()
	return corpusSlice(t, images[slices.IndexFunc(images, func(i corpus.Image) bool { return i.Path == "ios/libOneSignal.a" })])
}

func TestCorpusCounts(t *testing.T) {
	for _, want := range corpus.Images() {
		if want.FileType != "ARCHIVE" {
			continue
		}
		t.Run(want.String(), func(t *testing.T) {
			m := load(t, corpusSlice(t, want))
			count := func(names ...string) (n int) {
				for _, name := range names {
					if s := m.Section("", name); s != nil {
						n += int(s.Size / 8)
					}
				}
				return n
			}
			stubs := count("__objc_stubs") / 4 // each has a selector reference that no member has
			got := want
			got.Classes, got.NonLazyClasses = count("__objc_classlist"), count("__objc_nlclslist")
			got.Categories, got.NonLazyCategories = count("__objc_catlist", "__objc_catlist2"), count("__objc_nlcatlist")
			got.Protocols, got.SelectorRefs = count("__objc_protolist"), count("__objc_selrefs")-stubs
			got.Initializers = count("__mod_init_func")
			if got != want {
				t.Errorf("got  %#v\nwant %#v", got, want)
			}
			list := m.Section("", "__objc_classlist")
			for at := list.Addr; at < list.Addr+list.Size; at += 8 {
				class := m.pointer(at)
				name := m.cstring(m.pointer(m.pointer(class+32)&^7 + 24))
				if s, _ := m.SymbolAt(class); s.Value == class && s.Name != "_OBJC_CLASS_$_"+name || name == "" {
					t.Errorf("class %q is at symbol %q", name, s.Name)
				}
				if m.linked.MemberAt(class) != m.linked.MemberAt(at) {
					t.Errorf("class %s is listed by another member", name)
				}
			}
			if len(m.linked.Duplicates)+len(m.linked.Approximated) > 0 {
				t.Errorf("duplicates %v, approximated %v", m.linked.Duplicates, m.linked.Approximated)
			}
		})
	}
}

func TestCorpusNeedsObjCFlag(t *testing.T) {
	var got []string
	for _, m := range fixture.Must(link.Link("libOneSignal.a", oneSignal(t)))(t).Members {
		if m.NeedsObjCFlag() {
			got = append(got, m.Name)
		}
	}
	slices.Sort(got)
	if want := []string{"NSString+OneSignal.o", "NSURL+OneSignal.o"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkLink(b *testing.B) {
	data := oneSignal(b)
	b.ReportAllocs()
	for b.Loop() {
		fixture.Must(link.Link("libOneSignal.a", data))(b)
	}
}
