package header

import (
	"cmp"
	"slices"

	"github.com/premain-go/premain/internal/dump"
	"github.com/premain-go/premain/internal/sdk"
)

// catalog finds the declarations of a dump by name.
type catalog struct {
	byImage map[*dump.Image]*contents
	// holders has the first image that defines each class.
	holders  map[string]*dump.Image
	external []*dump.External
	// inFoundation are the classes that premain's own SDK declares.
	inFoundation map[string]bool
}

// contents are an image's classes and protocols: of several with one name, the first.
type contents struct {
	classes   map[string]*dump.Class
	protocols map[string]*dump.Protocol
	// distinctProtocols leaves out the copies that each member of a static library has.
	distinctProtocols []*dump.Protocol
}

func newCatalog(d *dump.Dump) *catalog {
	c := &catalog{byImage: map[*dump.Image]*contents{}, holders: map[string]*dump.Image{}, external: pointers(d.External)}
	c.inFoundation = sdk.FoundationClasses()
	unnamed := false
	for _, image := range d.Images {
		own := &contents{classes: make(map[string]*dump.Class, len(image.Classes)), protocols: map[string]*dump.Protocol{}}
		for _, class := range slices.Backward(pointers(image.Classes)) {
			own.classes[class.Name] = class
			if len(d.Images) > 1 {
				c.holders[class.Name] = cmp.Or(c.holders[class.Name], image)
			}
		}
		delete(own.classes, "")
		for _, p := range pointers(image.Protocols) {
			if p.Name == "" || own.protocols[p.Name] == nil {
				own.protocols[p.Name], own.distinctProtocols = p, append(own.distinctProtocols, p)
			}
		}
		unnamed = unnamed || slices.ContainsFunc(image.Categories, func(c dump.Category) bool { return c.Class == "" && c.Name != "" })
		c.byImage[image] = own
	}
	delete(c.holders, "")
	if unnamed {
		c.external = append(c.external, &dump.External{Name: unnamedClass})
	}
	return c
}

// classNamed is the class that an image means by a name, and the image that has it.
func (c *catalog) classNamed(name string, from *dump.Image) (*dump.Class, *dump.Image) {
	if class := c.byImage[from].classes[name]; class != nil {
		return class, from
	}
	if holder := c.holders[name]; holder != nil {
		return c.byImage[holder].classes[name], holder
	}
	return nil, nil
}
