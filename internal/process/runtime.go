package process

import (
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
)

// startRuntime is the part of libSystem's initializer that matters here: it
// calls _objc_init, which registers its three callbacks with the loader.
func (p *Process) startRuntime(t *cpu.Thread) error {
	rt := p.Runtime
	rt.Program.SDK = p.programSDK()
	return rt.Init(func() error {
		return p.Loader.RegisterRuntime(t, dyld.Runtime{
			Mapped: func(t *cpu.Thread, images []*dyld.Image) error {
				batch := make([]*objc.Image, len(images))
				for i, image := range images {
					batch[i] = p.runtimeImage(image)
				}
				return rt.MapImages(t, batch)
			},
			Init: func(t *cpu.Thread, images []*dyld.Image) error {
				var headers []mem.Addr
				for _, image := range images {
					headers = append(headers, image.Header)
				}
				return rt.LoadImage(t, headers...)
			},
			Unmapped: func(t *cpu.Thread, image *dyld.Image) error { return rt.UnmapImage(t, image.Header) },
		})
	})
}

// programSDK is the executable's SDK. An empty host counts as newly built.
func (p *Process) programSDK() macho.Version {
	if file := p.Loader.Main().File; file != nil {
		return file.Build().SDK
	}
	return ^macho.Version(0)
}

func (p *Process) runtimeImage(image *dyld.Image) *objc.Image {
	img := &objc.Image{
		Path: image.RealPath, Header: image.Header, Data: image.DataRanges(), Sections: map[string]mem.Range{},
		IsExecutable: image == p.Loader.Main(), IsSystem: image.System,
		IsBundle: image.File != nil && image.File.Type == macho.TypeBundle,
	}
	// An encrypted image's names cannot be read, and without them nothing can.
	if image.IsEncrypted() {
		return img
	}
	for _, section := range image.Sections {
		if strings.HasPrefix(section.Segment, "__DATA") && strings.HasPrefix(section.Name, "__objc_") {
			img.Sections[section.Name] = section.Range
		}
	}
	return img
}
