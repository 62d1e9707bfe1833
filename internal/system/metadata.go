package system

import (
	"fmt"
	"math/bits"
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The prefixes of the C names of a class's symbols.
const (
	classPrefix     = "OBJC_CLASS_$_"
	metaclassPrefix = "OBJC_METACLASS_$_"
	ivarPrefix      = "OBJC_IVAR_$_"
	typeInfoPrefix  = "OBJC_EHTYPE_$_"
)

// metadataWriter lays out the built-in classes, categories and protocols as a
// compiler and a linker would, so that the runtime reads them like any others.
type metadataWriter struct {
	*System
	exports   exportTable
	classes   map[string]*builtinClass
	protocols map[string]layout.Protocol
}

type builtinImage struct {
	*arena
	installName string
	parts       []builtin.Library
	sections    map[string][]mem.Addr
}

type builtinClass struct {
	*builtin.Class
	addr   layout.Class
	linked bool
}

func newMetadataWriter(s *System) *metadataWriter {
	return &metadataWriter{System: s, classes: map[string]*builtinClass{}, protocols: map[string]layout.Protocol{}}
}

func newBuiltinImage(m *mem.Space, installName string) (*builtinImage, error) {
	const room = 16 << 20
	arena, err := newArena(m, room)
	return &builtinImage{arena: arena, installName: installName, sections: map[string][]mem.Addr{}}, err
}

// write lays out the images of some libraries, and gives all that they export.
func (w *metadataWriter) write(libraries []builtin.Library, images ...*builtinImage) exportTable {
	w.exports = w.collectExports(libraries)
	// Everything gets its address first, since libraries refer to each other.
	for _, image := range images {
		w.declare(image)
	}
	for _, image := range images {
		for _, part := range image.parts {
			w.define(image, part)
		}
	}
	return w.exports
}

func (w *metadataWriter) declare(image *builtinImage) {
	export := func(name string, addr mem.Addr) { w.exports[name] = &export{library: image.installName, addr: addr} }
	for _, part := range image.parts {
		for i := range part.Classes {
			c := &builtinClass{Class: &part.Classes[i], addr: image.newPair(part.Classes[i].Name)}
			w.classes[c.Name] = c
			export(classPrefix+c.Name, c.addr.Addr())
			export(metaclassPrefix+c.Name, c.addr.Isa(w.mem).Addr())
			if c.Symbol != "" {
				export(c.Symbol, c.addr.Addr())
			}
			if c.Addr != nil {
				*c.Addr = c.addr.Addr()
			}
		}
		for _, p := range part.Protocols {
			addr := image.alloc(layout.ProtocolSize)
			w.mem.SetPtr(addr+layout.ProtocolName, image.text(p.Name))
			w.mem.SetU32(addr+layout.ProtocolOwnSize, layout.ProtocolSize)
			w.protocols[p.Name] = layout.Protocol(addr)
		}
	}
}

func (w *metadataWriter) define(image *builtinImage, part builtin.Library) {
	list := func(section string, entry mem.Addr) { image.sections[section] = append(image.sections[section], entry) }
	for _, declared := range part.Classes {
		c := w.class(declared.Name)
		w.defineClass(image, c)
		list(objc.ClassList, c.addr.Addr())
		if c.NonLazy {
			list(objc.NonLazyClassList, c.addr.Addr())
		}
	}
	for _, category := range part.Categories {
		list(objc.CategoryList, w.defineCategory(image, category))
	}
	for _, p := range part.Protocols {
		list(objc.ProtocolList, w.defineProtocol(image, p))
	}
}

// class is a built-in class, linked to its superclasses.
func (w *metadataWriter) class(name string) *builtinClass {
	c := w.classes[name]
	if c == nil {
		panic(fmt.Sprintf("the built-in class %s is used but not declared", name))
	}
	if !c.linked {
		var super layout.Class
		if c.Super != "" {
			super = w.class(c.Super).addr
		}
		layout.Pair(w.mem, c.addr, c.addr.Isa(w.mem), super, c.Size)
		c.linked = true
	}
	return c
}

func (w *metadataWriter) defineClass(image *builtinImage, c *builtinClass) {
	m := w.mem
	protocols := w.protocolList(image, c.Protocols)
	pair := [...]layout.Class{c.addr, c.addr.Isa(m)}
	writeMethods := func(methods []builtin.Method) {
		for side, cls := range pair {
			cls.RO(m).Set(m, layout.ROMethods, w.methodList(image, c.Name, layout.Side(side), methods))
		}
	}
	writeMethods(c.Methods)
	complete := sync.OnceFunc(func() { writeMethods(c.LateMethods()) })
	for _, cls := range pair {
		cls.RO(m).Set(m, layout.ROProtocols, protocols)
		if c.LateMethods != nil {
			w.incomplete.Store(cls, complete)
		}
	}
	ivars, entry := image.list(layout.IvarSize, len(c.Ivars))
	for _, v := range c.Ivars {
		alignShift := min(bits.TrailingZeros32(v.Size), 3)
		ivar := layout.Ivar(entry)
		ivar.Fill(m, image.text(v.Name), image.text(v.Type), v.Offset, uint32(alignShift), v.Size)
		w.exports[ivarPrefix+c.Name+"."+v.Name] = &export{library: image.installName, addr: ivar.OffsetVariable(m)}
		entry += layout.IvarSize
	}
	c.addr.RO(m).Set(m, layout.ROIvars, ivars)
	c.addr.RO(m).Set(m, layout.ROProperties, image.propertyList(c.Properties))
}

// Complete implements objc.System.
func (s *System) Complete(cls layout.Class) {
	if complete, ok := s.incomplete.Load(cls); ok {
		complete.(func())()
	}
}

func (w *metadataWriter) defineCategory(image *builtinImage, c builtin.Category) mem.Addr {
	m, addr := w.mem, image.alloc(layout.CategorySize)
	owner := c.Class + "(" + c.Name + ")"
	m.SetPtr(addr+layout.CategoryName, image.text(c.Name))
	m.SetPtr(addr+layout.CategoryClass, w.class(c.Class).addr.Addr())
	m.SetPtr(addr+layout.CategoryMethods, w.methodList(image, owner, layout.InstanceSide, c.Methods))
	m.SetPtr(addr+layout.CategoryMethods+8, w.methodList(image, owner, layout.ClassSide, c.Methods))
	m.SetPtr(addr+layout.CategoryProtocols, w.protocolList(image, c.Protocols))
	m.SetPtr(addr+layout.CategoryProperties, image.propertyList(c.Properties))
	return addr
}

func (w *metadataWriter) defineProtocol(image *builtinImage, declared builtin.Protocol) mem.Addr {
	m, p := w.mem, w.protocols[declared.Name]
	for side := layout.InstanceSide; side <= layout.ClassSide; side++ {
		m.SetPtr(p.MethodsField(layout.KindOf(true, side)), w.methodList(image, declared.Name, side, declared.Methods))
		m.SetPtr(p.MethodsField(layout.KindOf(false, side)), w.methodList(image, declared.Name, side, declared.Optional))
	}
	m.SetPtr(mem.Addr(p)+layout.ProtocolAdopted, w.protocolList(image, declared.Protocols))
	m.SetPtr(p.PropertiesField(layout.InstanceSide), image.propertyList(declared.Properties))
	return mem.Addr(p)
}

// selectorOn gives a method's selector, if the method is on that side.
func selectorOn(side layout.Side, method builtin.Method) (string, bool) {
	if selector, ok := strings.CutPrefix(method.Name, "±"); ok {
		return selector, true
	}
	return strings.CutPrefix(method.Name, side.String())
}

func (w *metadataWriter) methodList(image *builtinImage, owner string, side layout.Side, methods []builtin.Method) mem.Addr {
	count := 0
	for _, method := range methods {
		if _, ok := selectorOn(side, method); ok {
			count++
		}
	}
	list, entry := image.list(layout.MethodSize, count)
	for _, method := range methods {
		selector, ok := selectorOn(side, method)
		if !ok {
			continue
		}
		value := layout.MethodValue{Sel: layout.Sel(image.text(selector)), Types: image.text(method.Types)}
		if method.Func != nil {
			value.IMP = w.config.Machine.NewTrap(image.installName, side.MethodName(owner, selector), method.Func).Addr
		}
		layout.Method(entry).Fill(w.mem, value)
		entry += layout.MethodSize
	}
	return list
}

func (w *metadataWriter) protocolList(image *builtinImage, names []string) mem.Addr {
	if len(names) == 0 {
		return 0
	}
	list := image.alloc(8 + 8*uint64(len(names)))
	w.mem.SetU64(list, uint64(len(names)))
	for i, name := range names {
		if w.protocols[name] == 0 {
			panic(fmt.Sprintf("the built-in protocol %s is used but not declared", name))
		}
		w.mem.SetPtr(list+8+8*mem.Addr(i), mem.Addr(w.protocols[name]))
	}
	return list
}

func (image *builtinImage) writeSections() (sections []dyld.Section) {
	if len(image.sections) == 0 {
		return nil
	}
	image.sections[objc.ImageInfo] = []mem.Addr{mem.Addr(layout.ImageHasClassProperties) << 32}
	for _, name := range [...]string{objc.ImageInfo, objc.ClassList, objc.NonLazyClassList, objc.CategoryList, objc.ProtocolList} {
		words := image.sections[name]
		start := image.alloc(8 * uint64(len(words)))
		for i, word := range words {
			image.m.SetPtr(start+8*mem.Addr(i), word)
		}
		sections = append(sections, dyld.Section{Segment: "__DATA", Name: name, Range: mem.Range{Start: start, End: image.next}})
	}
	return sections
}
