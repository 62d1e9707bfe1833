package libdyld

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (l *Library) imageFuncs() builtin.Funcs {
	// Each function finds an image in one of these ways, and returns one fact of it.
	type finder func(*cpu.Thread) *dyld.Image
	indexed := func(t *cpu.Thread) *dyld.Image { return l.imageNumber(uint32(t.Arg(0))) }
	containing := func(t *cpu.Thread) *dyld.Image { return l.loader.ImageAt(t.Ptr(0)) }
	program := func(*cpu.Thread) *dyld.Image { return l.loader.Main() }
	query := func(find finder, answer func(*cpu.Thread, *dyld.Image) error) cpu.Func {
		return func(t *cpu.Thread) error {
			if image := find(t); image != nil {
				return answer(t, image)
			}
			return t.Return(0)
		}
	}
	path := func(t *cpu.Thread, image *dyld.Image) error { return t.ReturnPtr(t.Mem.Heap.Constant(image.RealPath)) }
	slide := func(t *cpu.Thread, image *dyld.Image) error { return t.ReturnPtr(image.Slide) }
	sdk := func(t *cpu.Thread, image *dyld.Image) error { return t.Return(uint64(buildOf(image).SDK)) }
	minOS := func(t *cpu.Thread, image *dyld.Image) error { return t.Return(uint64(buildOf(image).MinOS)) }
	platform := func(t *cpu.Thread, image *dyld.Image) error { return t.Return(uint64(buildOf(image).Platform)) }
	return builtin.Funcs{
		"_dyld_image_count":                    func(t *cpu.Thread) error { return t.ReturnInt(len(l.loader.Images())) },
		"_dyld_get_image_header":               query(indexed, returnHeader),
		"_dyld_get_image_name":                 query(indexed, path),
		"_dyld_get_image_vmaddr_slide":         query(indexed, slide),
		"_dyld_get_image_slide":                query(containing, slide),
		"_dyld_get_image_uuid":                 query(containing, copyUUID),
		"dyld_image_header_containing_address": query(containing, returnHeader),
		"dyld_image_path_containing_address":   query(containing, path),
		"dyld_get_sdk_version":                 query(containing, sdk),
		"dyld_get_min_os_version":              query(containing, minOS),
		"dyld_get_program_sdk_version":         query(program, sdk),
		"dyld_get_program_min_os_version":      query(program, minOS),
		"dyld_get_active_platform":             query(program, platform),
		"dyld_program_sdk_at_least":            l.programAtLeast(func(b macho.Build) macho.Version { return b.SDK }),
		"dyld_program_minos_at_least":          l.programAtLeast(func(b macho.Build) macho.Version { return b.MinOS }),
		"_dyld_is_memory_immutable":            query(containing, isImmutable),
		"_dyld_get_shared_cache_range": func(t *cpu.Thread) error {
			setIfAsked(t, t.Ptr(0), 0)
			return t.Return(0)
		},
		"_dyld_get_prog_image_header":          query(program, returnHeader),
		"_NSGetMachExecuteHeader":              query(program, returnHeader),
		"_NSGetExecutablePath":                 query(program, copyPath),
		"_dyld_register_func_for_add_image":    l.watchImages,
		"_dyld_register_func_for_remove_image": func(t *cpu.Thread) error { return l.loader.OnRemoveImage(t, t.Ptr(0), callback(t.Ptr(0))) },
	}
}

// programAtLeast takes a platform and a version, packed in one register.
func (l *Library) programAtLeast(version func(macho.Build) macho.Version) cpu.Func {
	return func(t *cpu.Thread) error {
		build := buildOf(l.loader.Main())
		return t.ReturnBool(build.Platform.Device() == macho.Platform(uint32(t.Arg(0))) && version(build) >= macho.Version(t.Arg(0)>>32))
	}
}

func isImmutable(t *cpu.Thread, image *dyld.Image) error {
	return t.ReturnBool(!image.Opened && t.Mem.Accessible(t.Ptr(0), t.Arg(1), mem.Read) == t.Arg(1) && t.Mem.Accessible(t.Ptr(0), 1, mem.Write) == 0)
}

func (l *Library) watchImages(t *cpu.Thread) error {
	l.events.Watching.Emit(t.Ptr(0))
	return l.loader.OnAddImage(t, t.Ptr(0), callback(t.Ptr(0)))
}

func (l *Library) imageNumber(index uint32) *dyld.Image {
	if images := l.loader.Images(); int(index) < len(images) {
		return images[index]
	}
	return nil
}

func (l *Library) imageWithHeader(header mem.Addr) *dyld.Image {
	if image := l.loader.ImageAt(header); image != nil && image.Header == header {
		return image
	}
	return nil
}

func returnHeader(t *cpu.Thread, image *dyld.Image) error {
	if image == nil {
		return t.Return(0)
	}
	return t.ReturnPtr(image.Header)
}

func buildOf(image *dyld.Image) macho.Build {
	if image.File == nil {
		return macho.Build{}
	}
	return image.File.Build()
}

func copyUUID(t *cpu.Thread, image *dyld.Image) error {
	copy(t.Mem.Writable(t.Ptr(1), uint64(len(image.UUID))), image.UUID[:])
	return t.ReturnBool(image.File != nil && image.File.HasUUID)
}

func copyPath(t *cpu.Thread, image *dyld.Image) error {
	if need := uint32(len(image.RealPath) + 1); t.Mem.U32(t.Ptr(1)) < need {
		t.Mem.SetU32(t.Ptr(1), need)
		return t.ReturnInt(-1)
	}
	t.Mem.SetCString(t.Ptr(0), image.RealPath)
	return t.Return(0)
}

func callback(function mem.Addr) dyld.ImageCallback {
	return func(t *cpu.Thread, image *dyld.Image) error {
		_, err := t.Call(function, uint64(image.Header), uint64(image.Slide))
		return err
	}
}
