package header

// A header must compile with Apple's SDK and with premain's, which lacks most
// frameworks. So what belongs to the system is imported where it exists, and is
// otherwise declared with what the binary tells of it.

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/dump"
)

// signature begins every header, and tells a dumped file from a user's own.
const signature = "Dumped by premain."

// systemHeader is a header to import if the probe exists. The zero value is none.
type systemHeader struct{ name, probe string }

func inEverySDK(name string) systemHeader { return systemHeader{name: name} }

func framework(name string) systemHeader {
	switch name {
	case "Foundation", "CoreFoundation", "CFNetwork":
		// premain has a Foundation too, but only part of one.
		return systemHeader{foundation, "Foundation/FoundationErrors.h"}
	}
	return systemHeader{name + "/" + name + ".h", name + "/" + name + ".h"}
}

const (
	foundation = "Foundation/Foundation.h"
	rootHeader = "objc/NSObject.h"
)

func (c *catalog) headerOfClass(class *dump.External) systemHeader {
	library := path.Base(class.Library)
	switch {
	case class.System && class.Name == "NSObject":
		return inEverySDK(rootHeader)
	case c.inFoundation[class.Name]:
		return inEverySDK(foundation)
	case !class.System || !strings.Contains(class.Library, "/Frameworks/") || !isWord(library) || strings.HasPrefix(class.Name, "_"):
		return systemHeader{}
	}
	return framework(library)
}

// headerOfRecord knows the system's structures that methods commonly use.
func headerOfRecord(r *record) systemHeader {
	switch r.shape {
	case "{_NSRange=QQ}", "{CGPoint=dd}", "{CGSize=dd}", "{CGRect={CGPoint=dd}{CGSize=dd}}":
		return systemHeader{foundation, foundation}
	}
	switch r.name {
	case "objc_object":
		return inEverySDK("objc/objc.h")
	case "objc_method_description":
		return inEverySDK("objc/runtime.h")
	case "_opaque_pthread_t", "_opaque_pthread_attr_t", "_opaque_pthread_cond_t", "_opaque_pthread_mutex_t",
		"_opaque_pthread_once_t", "_opaque_pthread_rwlock_t", "sched_param":
		return inEverySDK("pthread.h")
	case "os_unfair_lock_s":
		return inEverySDK("os/lock.h")
	case "timespec", "tm", "timeval", "timezone", "itimerval":
		return inEverySDK("sys/time.h")
	case "__sFILE":
		return inEverySDK("stdio.h")
	case "__darwin_sigaltstack", "__darwin_ucontext", "__darwin_mcontext64", "__siginfo", "sigaction", "sigval":
		return inEverySDK("signal.h")
	case "fd_set":
		return inEverySDK("sys/select.h")
	case "stat":
		return inEverySDK("sys/stat.h")
	case "sockaddr":
		return inEverySDK("sys/socket.h")
	case "in_addr", "in6_addr", "sockaddr_in":
		return inEverySDK("netinet/in.h")
	case "mach_timebase_info":
		return inEverySDK("mach/mach_time.h")
	case "NSEdgeInsets", "__sbuf", "__darwin_pthread_handler_rec":
		return framework("Foundation")
	case "CGVector", "CGAffineTransform":
		return framework("CoreGraphics")
	case "UIEdgeInsets", "UIOffset", "UIFloatRange", "NSDirectionalEdgeInsets":
		return framework("UIKit")
	case "CATransform3D", "CAFrameRateRange":
		return framework("QuartzCore")
	case "CLLocationCoordinate2D":
		return framework("CoreLocation")
	case "AudioBuffer", "AudioBufferList", "AudioStreamBasicDescription", "AudioStreamPacketDescription", "AudioTimeStamp", "SMPTETime":
		return framework("CoreAudioTypes")
	}
	return systemHeader{}
}

// systemBlocks writes declarations that a system header may make instead.
// Neighbours of one header share a block.
type systemBlocks struct {
	*writer
	open     systemHeader
	imported map[string]bool
}

func (b *systemBlocks) declare(header systemHeader, text string) {
	if header.name != "" && header.probe == "" {
		if !b.imported[header.name] {
			b.close()
			b.put("#import <", header.name, ">\n")
			b.imported[header.name] = true
		}
		return
	}
	if header != b.open {
		b.close()
		if b.open = header; header.name != "" {
			b.paragraph()
			b.put("#if __has_include(<", header.probe, ">)\n#import <", header.name, ">\n#else\n")
		}
	}
	b.put(text)
}

func (b *systemBlocks) close() {
	if b.open.name != "" {
		b.text = append(bytes.TrimRight(b.text, "\n"), "\n#endif\n\n"...)
	}
	b.open = systemHeader{}
}

// standIn declares a class whose members are not in the dump.
func (b *systemBlocks) standIn(class *dump.External, header systemHeader) {
	text := "@interface " + b.name(class.Name) + when(class.Superclass == "", "", " : "+b.name(class.Superclass)) + " @end"
	if header.name == "" && class.Library != "" {
		text += " // in " + remark(path.Base(class.Library))
	}
	b.declare(header, text+"\n")
}

// prelude writes what the declarations so far depend on: imports, stand-ins for
// some external classes, forward declarations and structures.
func (w *writer) prelude(c *catalog, external []*dump.External) {
	blocks := &systemBlocks{writer: w, imported: map[string]bool{}}
	ownsRoot := false
	for _, own := range c.byImage {
		ownsRoot = ownsRoot || own.classes["NSObject"] != nil
	}
	blocks.declare(inEverySDK(when(ownsRoot, "objc/objc.h", rootHeader)), "")
	// Each binary has its own copy of the protocols that it uses, and no typedefs.
	for _, warning := range [...]string{"duplicate-protocol", "incompatible-property-type", "property-attribute-mismatch"} {
		w.put(`#pragma clang diagnostic ignored "-W`, warning, "\"\n")
	}
	w.paragraph()

	byName := map[string]*dump.External{}
	for _, class := range external {
		byName[class.Name] = class
	}
	external = slices.Clone(external)
	slices.SortStableFunc(external, func(a, b *dump.External) int { return compareHeaders(c.headerOfClass(a), c.headerOfClass(b)) })
	for class := range dependenciesFirst(external, func(class *dump.External) []*dump.External {
		return []*dump.External{byName[class.Superclass]}
	}) {
		blocks.standIn(class, c.headerOfClass(class))
	}
	blocks.close()

	definitions := w.definitions()
	w.paragraph()
	w.forward(w.needed)
	w.paragraph()
	for i, size := range slices.Sorted(slices.Values(w.records.vectors)) {
		digits := strconv.FormatUint(size, 10)
		w.put(when(i == 0, "// SIMD vectors, whose elements are not recorded.\n", ""))
		w.put("typedef char Vector", digits, " __attribute__((vector_size(", digits, ")));\n")
	}
	w.paragraph()
	for _, d := range definitions {
		if strings.Count(d.text, "\n") > 1 {
			w.paragraph()
			d.text += "\n"
		}
		blocks.declare(d.header, d.text)
	}
	blocks.close()
	w.text = append(bytes.TrimRight(w.text, "\n"), '\n')
}

// compareHeaders puts what every SDK has first, and what no header has last.
func compareHeaders(a, b systemHeader) int {
	rank := func(h systemHeader) int {
		return slices.Index([]bool{h.name != "" && h.probe == "", h.name == foundation, h.name != "", true}, true)
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a.name, b.name), strings.Compare(a.probe, b.probe))
}

type definition struct {
	header systemHeader
	text   string
	// needs are the records that must be defined first.
	needs []*record
}

// definitions are those of all the records referred to, in an order that compiles.
func (w *writer) definitions() (ordered []definition) {
	w.used = uses{}
	all := map[*record]definition{}
	// Spelling one may refer to more, and may show that one needs its size after all.
	for i := 0; i < len(w.records.referred); i++ {
		r := w.records.referred[i]
		all[r] = w.define(r)
	}
	w.needed.add(w.used)
	records := slices.Clone(w.records.referred)
	for _, r := range records {
		if len(r.best.Fields) == 0 {
			all[r] = w.define(r)
		}
	}
	slices.SortFunc(records, func(a, b *record) int {
		return cmp.Or(compareHeaders(all[a].header, all[b].header), cmp.Compare(min(len(a.best.Fields), 1), min(len(b.best.Fields), 1)), strings.Compare(a.name, b.name))
	})
	for r := range dependenciesFirst(records, func(r *record) []*record { return all[r].needs }) {
		ordered = append(ordered, all[r])
	}
	return ordered
}

// forward declares classes and protocols by name.
func (w *writer) forward(names uses) {
	for _, kind := range [...]struct {
		keyword string
		names   []string
	}{{"@class ", names.classes}, {"@protocol ", names.protocols}} {
		const width = 100
		slices.Sort(kind.names)
		column := 0
		for _, name := range slices.Compact(kind.names) {
			if column > 0 && column+len(name) > width {
				w.put(";\n")
				column = 0
			}
			separator := when(column == 0, kind.keyword, ", ")
			w.put(separator, name)
			column += len(separator) + len(name)
		}
		w.put(when(column > 0, ";\n", ""))
	}
}
