package process

import (
	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/link"
	"github.com/premain-go/premain/internal/macho"
)

// link is how the loader turns an archive or an object file into a dylib.
func (p *Process) link(file *bundle.File, slice macho.Slice) ([]byte, error) {
	if p.linked[file] == nil {
		image, err := link.Link(file.Name, slice.Data)
		if err != nil {
			return nil, err
		}
		p.linked[file] = image
	}
	return p.linked[file].Data, nil
}

// Linked tells of the members of a static image. It is nil for any other.
func (p *Process) Linked(image *dyld.Image) *link.Image { return p.linked[image.Source] }
