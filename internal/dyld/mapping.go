package dyld

import (
	"errors"
	"os"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// load maps a candidate and appends it to the load list.
func (op *operation) load(c *candidate, parent *Image) (*Image, error) {
	image := &Image{
		ImageRef: event.ImageRef{Name: c.source.Name, Path: c.source.Display(), UUID: c.file.UUID},
		RealPath: c.source.Path, InstallName: c.file.InstallName,
		File: c.file, Source: c.source, Static: c.static, Opened: op.opening, Parent: parent,
		Debug: op.config.Debug.For(c.source.Name, c.file),
	}
	if err := op.mapImage(image, c); err != nil {
		return nil, failure(ReasonOther, "%s: cannot be mapped: %v", image.RealPath, err)
	}
	op.add(image)
	for _, s := range image.Segments {
		op.events.SegmentMapped.Emit(event.SegmentMapping{Image: image.ImageRef, Name: s.Name, Range: s.Range, Perm: s.Perm})
	}
	if op.keepGoing {
		op.reportFlaws(image, c)
	}
	return image, nil
}

func (op *operation) reportFlaws(image *Image, c *candidate) {
	for _, flaw := range c.flaws {
		flaw.Image = image.ImageRef
		op.events.Malformed.Emit(flaw)
	}
	if image.IsEncrypted() {
		e := event.EncryptedImage{Image: image.ImageRef, Range: image.Encrypted}
		for _, s := range image.Sections {
			if image.hides(s.Range) {
				e.Sections = append(e.Sections, s.Segment+","+s.Name)
			}
		}
		op.events.Encrypted.Emit(e)
	}
}

// hides reports whether any of a range is encrypted.
func (image *Image) hides(r mem.Range) bool {
	return r.Start < image.Encrypted.End && image.Encrypted.Start < r.End
}

func (l *Loader) mapImage(image *Image, c *candidate) (err error) {
	file := c.file
	// The executable is not slid, so its addresses are those that nm shows.
	if image.Header = mem.Bottom; l.main != nil || file.VMSize > mem.ExecutableRoom {
		if image.Header, err = l.mem.Reserve(file.VMSize); err != nil {
			return err
		}
	}
	image.Slide = image.Header - mem.Addr(file.Base)
	image.ranges = []mem.Range{{Start: image.Header, End: image.Header + mem.Addr(file.VMSize)}}
	image.Sections = make([]Section, 0, len(file.Sections))
	for i := range file.Segments {
		if s := &file.Segments[i]; isMapped(file, s) {
			if err := l.mapSegment(image, c, s); err != nil {
				return errors.Join(err, l.unmap(image))
			}
		}
	}
	image.hasObjC = image.DataSection("__objc_imageinfo").Start != 0
	if l.policy.decrypts() && file.Encrypted() {
		return l.hideEncrypted(image)
	}
	return nil
}

func (l *Loader) mapSegment(image *Image, c *candidate, s *macho.Segment) error {
	start, perm := image.Slide+mem.Addr(s.Addr), mem.Perm(s.Prot)&(mem.ReadWrite|mem.Exec)
	image.Segments = append(image.Segments, Segment{
		Name: s.Name, Range: mem.Range{Start: start, End: start + mem.Addr(s.Size)}, Perm: perm,
		readOnly: s.Flags&macho.SegmentReadOnly != 0,
	})
	for i := range s.Sections {
		section := &s.Sections[i]
		at := image.Slide + mem.Addr(section.Addr)
		image.Sections = append(image.Sections, Section{s.Name, section.Name, mem.Range{Start: at, End: at + mem.Addr(section.Size)}, section.Type()})
	}
	switch {
	case perm&mem.Write != 0:
		return l.mem.Map(start, s.Size, perm) // see readIn
	case s.Name == "__LINKEDIT" && l.config.Machine.Engine == nil:
		return nil // only guest code reads it there
	}
	var backing *os.File
	if !c.static {
		backing = c.source.OS
	}
	return l.mem.MapFile(start, s.Size, s.Data, backing, int64(c.slice.Offset+s.Offset), perm)
}

// readIn fills the writable segments of new images. Fixups write to nearly every
// page of them, and one copy is far cheaper than a copy-on-write fault for each.
// It also asks for the names that the runtime is about to read.
func (l *Loader) readIn(images []*Image) {
	for _, image := range images {
		if image.File == nil {
			continue
		}
		for i := range image.File.Segments {
			if s := &image.File.Segments[i]; isMapped(image.File, s) && mem.Perm(s.Prot)&mem.Write != 0 {
				l.mem.Fill(image.Slide+mem.Addr(s.Addr), s.Data[:min(uint64(len(s.Data)), s.Size)])
			}
		}
		l.mem.WillRead(image.Section("__TEXT", "__objc_classname"))
		l.mem.WillRead(image.Section("__TEXT", "__objc_methname"))
	}
}

func isMapped(file *macho.File, s *macho.Segment) bool { return s.Size > 0 && s.Addr >= file.Base }

// hideEncrypted makes ciphertext unreadable, so that nothing takes it for names
// or code. The load commands are never encrypted.
func (l *Loader) hideEncrypted(image *Image) error {
	const commandsSizeOffset = 20
	text, e := image.File.Segment("__TEXT"), image.File.Encryption
	commandsEnd := macho.HeaderSize + uint64(l.mem.U32(image.Header+commandsSizeOffset))
	start := max(e.Offset&^(mem.PageSize-1), mem.RoundUp(commandsEnd, mem.PageSize))
	end := mem.RoundUp(min(e.Offset+e.Size, text.Size), mem.PageSize)
	if start >= end {
		return nil
	}
	image.Encrypted = mem.Range{Start: image.Header + mem.Addr(start), End: image.Header + mem.Addr(end)}
	return l.mem.Protect(image.Encrypted.Start, image.Encrypted.Size(), 0)
}

// protectConstants sets whether the segments marked SG_READ_ONLY can be written.
func (l *Loader) protectConstants(images []*Image, writable bool) error {
	for _, image := range images {
		for _, s := range image.Segments {
			if !s.readOnly || s.Perm&mem.Write == 0 {
				continue
			}
			if !writable {
				s.Perm &^= mem.Write
			}
			if err := l.mem.Protect(s.Start, s.Size(), s.Perm); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *Loader) unmap(image *Image) error {
	switch {
	case image.File == nil:
		return nil
	case image.Header == mem.Bottom:
		return l.mem.Unmap(image.Header, image.File.VMSize)
	}
	return l.mem.Release(image.Header, image.File.VMSize)
}
