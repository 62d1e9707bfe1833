package report

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/process"
)

// code is a function that the report mentions. It has its Name after nameCode.
type code struct {
	Implementation
	addr     mem.Addr
	stripped bool
}

type codeTable struct {
	byAddr  map[mem.Addr]*code
	unnamed map[*dyld.Image][]*code
	// compiled names the methods of an image by their first implementations.
	compiled map[*dyld.Image]map[mem.Addr]string
	// firstIMPs has those of the methods that were changed.
	firstIMPs map[layout.Method]mem.Addr
}

func newCodeTable() codeTable {
	return codeTable{
		byAddr: map[mem.Addr]*code{}, unnamed: map[*dyld.Image][]*code{},
		compiled: map[*dyld.Image]map[mem.Addr]string{}, firstIMPs: map[layout.Method]mem.Addr{},
	}
}

// Implementation is the code behind an IMP. It has its name after Finish.
func (r *Recorder) Implementation(imp mem.Addr) *Implementation {
	return &r.codeAt(r.process.CodeOf(imp)).Implementation
}

func (r *Recorder) codeAt(addr mem.Addr) *code {
	if c := r.code.byAddr[addr]; c != nil {
		return c
	}
	c := &code{addr: addr, Implementation: Implementation{Name: "unknown code"}}
	r.code.byAddr[addr] = c
	if trap := r.process.Machine.TrapAt(addr); trap != nil {
		c.Name, c.System = strings.Clone(trap.Name), true
		if trap.Library != "" {
			c.Image = strings.Clone(path.Base(trap.Library))
		}
	} else if image := r.process.Loader.ImageAt(addr); image != nil {
		c.Image, r.code.unnamed[image] = r.nameOf(image), append(r.code.unnamed[image], c)
	}
	return c
}

func (r *Recorder) nameCode() {
	isInitializer := map[*code]bool{}
	for _, entry := range r.runs {
		isInitializer[entry.code] = true
	}
	for image, unnamed := range r.code.unnamed {
		addrs := make([]mem.Addr, len(unnamed))
		for i, c := range unnamed {
			addrs[i] = c.addr
		}
		for i, symbol := range image.NamesAt(addrs) {
			c := unnamed[i]
			c.Name = strings.Clone(process.Demangle(symbol))
			if symbol == "" && !isInitializer[c] {
				c.Name = r.compiledAs(image, c.addr)
			}
			if c.stripped = c.Name == ""; c.stripped {
				c.Name = fmt.Sprintf("%s+%#x", c.Image, uint64(c.addr-image.Header))
			}
		}
	}
}

// compiledAs is the method whose code begins at addr, or "". Stripping leaves these names.
func (r *Recorder) compiledAs(image *dyld.Image, addr mem.Addr) string {
	if r.code.compiled[image] == nil {
		r.code.compiled[image] = r.methodsIn(image)
	}
	return r.code.compiled[image][addr]
}

func (r *Recorder) methodsIn(image *dyld.Image) map[mem.Addr]string {
	names, m, rt := map[mem.Addr]string{}, r.process.Mem, r.process.Runtime
	add := func(method objc.CompiledMethod) {
		imp := cmp.Or(r.code.firstIMPs[method.Method], method.StoredIMP(m))
		if names[imp] != "" {
			return
		}
		owner := rt.Describe(method.Class).Name
		if method.Category != 0 {
			owner += "(" + method.Category.Name(m) + ")"
		}
		names[imp] = method.Side.MethodName(owner, method.Name(m))
	}
	rt.EachCompiledMethod(r.process.RuntimeImage(image), add)
	return names
}
