package process

import (
	"path"
	"slices"

	"github.com/ianlancetaylor/demangle"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/link"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
)

// These are the questions that reports, checks and dumps all ask of a launched process.
// The strings in the answers may be views.

// Images is the load list, and then the delay-init images that still wait.
func (p *Process) Images() []*dyld.Image { return slices.Concat(p.Loader.Images(), p.Loader.Delayed()) }

// RuntimeImage is an image as the runtime knows it. It is empty if the runtime has not read it.
func (p *Process) RuntimeImage(image *dyld.Image) *objc.Image {
	for _, img := range p.Runtime.Images() {
		if img.Header == image.Header {
			return img
		}
	}
	return new(objc.Image)
}

// MemberAt is the object file of a static image that holds an address, or nil.
func (p *Process) MemberAt(image *dyld.Image, addr mem.Addr) *link.Member {
	if linked := p.Linked(image); linked != nil {
		return linked.MemberAt(uint64(addr - image.Header))
	}
	return nil
}

// Home is the library of a class. It is zero for one that was made at run time.
type Home struct {
	// Image is nil for a placeholder, whose Name and InstallName are those of the
	// library that should have the class, or empty if the import named none.
	Image               *dyld.Image
	Name, InstallName   string
	Placeholder, System bool
}

// HomeOf tells where a class or a metaclass comes from.
func (p *Process) HomeOf(cls layout.Class) Home {
	if p.System.IsPlaceholder(cls) {
		home := Home{Placeholder: true}
		if home.InstallName, home.System = p.System.PlaceholderLibrary(cls); home.InstallName != "" {
			home.Name = path.Base(home.InstallName)
		}
		return home
	}
	if image := p.Loader.ImageAt(cls.Addr()); image != nil {
		return Home{Image: image, Name: image.Name, InstallName: image.InstallName, System: image.System}
	}
	return Home{}
}

// Demangle is the name that its author gave to a C++ or Rust symbol, or else the symbol.
func Demangle(symbol string) string {
	// Templates can expand exponentially, so a name is cut at 4 KiB.
	const maxLengthBits = 12
	return demangle.Filter(symbol, demangle.MaxLength(maxLengthBits))
}

// CodeOf is the code that a method implementation runs: for a block's, the block's function.
func (p *Process) CodeOf(imp mem.Addr) mem.Addr {
	if block := p.objects.BlockOfIMP(imp); block != 0 {
		return block.Function(p.Mem)
	}
	return imp
}
