package libdyld

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (l *Library) sectionFuncs() builtin.Funcs {
	return builtin.Funcs{
		"getsectiondata": func(t *cpu.Thread) error {
			var r mem.Range
			if image := l.imageWithHeader(t.Ptr(0)); image != nil {
				r = image.Section(t.CString(1), t.CString(2))
			}
			return returnRange(t, r, t.Ptr(3))
		},
		"getsegmentdata": func(t *cpu.Thread) error {
			if image := l.imageWithHeader(t.Ptr(0)); image != nil {
				for _, s := range image.Segments {
					if s.Name == t.CString(1) {
						return returnRange(t, s.Range, t.Ptr(2))
					}
				}
			}
			return returnRange(t, mem.Range{}, t.Ptr(2))
		},
		"getsectdata": func(t *cpu.Thread) error {
			return returnUnslid(t, l.loader.Main(), t.CString(0), t.CString(1), t.Ptr(2))
		},
		"getsectdatafromheader_64": func(t *cpu.Thread) error {
			return returnUnslid(t, l.imageWithHeader(t.Ptr(0)), t.CString(1), t.CString(2), t.Ptr(3))
		},
		"getsegbyname": func(t *cpu.Thread) error {
			_, command := segmentCommand(l.loader.Main(), t.CString(0))
			return t.ReturnPtr(command)
		},
		"getsectbyname": func(t *cpu.Thread) error {
			return t.ReturnPtr(sectionHeader(l.loader.Main(), t.CString(0), t.CString(1)))
		},
		"getsectbynamefromheader_64": func(t *cpu.Thread) error {
			return t.ReturnPtr(sectionHeader(l.imageWithHeader(t.Ptr(0)), t.CString(1), t.CString(2)))
		},
	}
}

func returnRange(t *cpu.Thread, r mem.Range, size mem.Addr) error {
	setIfAsked(t, size, r.Size())
	return t.ReturnPtr(r.Start)
}

// returnUnslid serves the older functions, whose callers add the slide.
func returnUnslid(t *cpu.Thread, image *dyld.Image, segment, name string, size mem.Addr) error {
	var r mem.Range
	if image != nil && image.File != nil {
		if s := image.File.Section(segment, name); s != nil {
			r = mem.Range{Start: mem.Addr(s.Addr), End: mem.Addr(s.Addr + s.Size)}
		}
	}
	return returnRange(t, r, size)
}

// segmentCommand finds a segment, and the address of its load command.
func segmentCommand(image *dyld.Image, name string) (*macho.Segment, mem.Addr) {
	if image == nil || image.File == nil {
		return nil, 0
	}
	segments := image.File.Segments
	for command := range image.File.Commands() {
		if command.Cmd != macho.CmdSegment64 {
			continue
		}
		if segments[0].Name == name {
			return &segments[0], image.Header + mem.Addr(command.Offset)
		}
		segments = segments[1:]
	}
	return nil, 0
}

func sectionHeader(image *dyld.Image, segmentName, name string) mem.Addr {
	if segment, command := segmentCommand(image, segmentName); segment != nil {
		for i := range segment.Sections {
			if segment.Sections[i].Name == name {
				return command + mem.Addr(macho.SegmentCommandSize+i*macho.SectionHeaderSize)
			}
		}
	}
	return 0
}
