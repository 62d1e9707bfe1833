package libobjc

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// attributeSize is that of an objc_property_attribute_t: a name and a value.
const attributeSize = 16

func (a *api) propertyFuncs() builtin.Funcs {
	add := func(replace bool) cpu.Func {
		return orNil(answering(func(t *cpu.Thread) (bool, error) {
			if t.Arg(1) == 0 {
				return false, nil
			}
			return a.rt.AddProperty(t, classArg(t, 0), t.Ptr(1), attributesArg(t, 2), replace)
		}))
	}
	return builtin.Funcs{
		"class_getProperty": orNil(returning(func(t *cpu.Thread) (layout.Property, error) {
			if t.Arg(1) == 0 {
				return 0, nil
			}
			return a.rt.Property(classArg(t, 0), a.mem.CStringView(t.Ptr(1)))
		})),
		"class_copyPropertyList":      listing(a.rt.Properties),
		"class_addProperty":           add(false),
		"class_replaceProperty":       add(true),
		"property_getName":            getter(layout.Property.NameAddr),
		"property_getAttributes":      getter(layout.Property.AttributesAddr),
		"property_copyAttributeList":  copyAttributeList,
		"property_copyAttributeValue": copyAttributeValue,
	}
}

// attributesArg joins the array of attributes in argument i, whose count follows it.
func attributesArg(t *cpu.Thread, i int) string {
	var attributes []encoding.Attribute
	for n := range mem.Addr(uint32(t.Arg(i + 1))) {
		entry := t.Ptr(i) + n*attributeSize
		if value := t.Mem.Ptr(entry + 8); value != 0 {
			attributes = append(attributes, encoding.Attribute{Name: t.Mem.CStringView(t.Mem.Ptr(entry)), Value: t.Mem.CStringView(value)})
		}
	}
	return encoding.JoinAttributes(attributes)
}

func attributesOf(t *cpu.Thread) []encoding.Attribute {
	if t.Arg(0) == 0 {
		return nil
	}
	return encoding.ParseAttributes(layout.Property(t.Arg(0)).Attributes(t.Mem))
}

// copyAttributeList puts the strings in the same block as the list.
func copyAttributeList(t *cpu.Thread) error {
	var texts []string
	size := uint64(attributeSize)
	for _, attribute := range attributesOf(t) {
		texts = append(texts, attribute.Name, attribute.Value)
		size += uint64(attributeSize + len(attribute.Name) + len(attribute.Value) + 2)
	}
	if count := t.Ptr(1); count != 0 {
		t.Mem.SetU32(count, uint32(len(texts)/2))
	}
	if len(texts) == 0 {
		return t.Return(0)
	}
	block := t.Alloc(size)
	next := block + 8*mem.Addr(len(texts)) + attributeSize
	for i, text := range texts {
		t.Mem.SetPtr(block+8*mem.Addr(i), next)
		t.Mem.SetCString(next, text)
		next += mem.Addr(len(text)) + 1
	}
	return t.ReturnPtr(block)
}

func copyAttributeValue(t *cpu.Thread) error {
	for _, attribute := range attributesOf(t) {
		if t.Arg(1) != 0 && attribute.Name != "" && attribute.Name == t.Mem.CStringView(t.Ptr(1)) {
			return t.ReturnPtr(t.NewCString(attribute.Value))
		}
	}
	return t.Return(0)
}
