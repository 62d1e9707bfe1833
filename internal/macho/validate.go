package macho

import (
	"cmp"
	"slices"
)

// maxSegments is the most that fixups can number.
const maxSegments = 255

// validate makes the checks that hold for an image of any SDK.
func (p *parser) validate() error {
	_, driver := p.BuildFor(DriverKit)
	switch {
	case p.Type == TypeDylib && p.ids == 0:
		return errAt(HeaderSize, "dylib has no LC_ID_DYLIB")
	case p.Type == TypeDylib && p.ids > 1:
		return errAt(HeaderSize, "dylib has more than one LC_ID_DYLIB")
	case p.uuids > 1:
		return errAt(HeaderSize, "image has more than one LC_UUID")
	case p.Type == TypeExecute && p.entries > 1:
		return errAt(HeaderSize, "executable has more than one LC_MAIN or LC_UNIXTHREAD")
	case p.Type == TypeExecute && p.entries == 0 && !driver:
		return errAt(HeaderSize, "executable has neither LC_MAIN nor LC_UNIXTHREAD")
	case len(p.Segments) > maxSegments:
		return errNumber(HeaderSize, "image has too many segments", uint64(len(p.Segments)))
	}
	return p.validateSegments()
}

func (p *parser) validateSegments() error {
	text := p.Segment("__TEXT")
	switch {
	case text == nil:
		return errAt(HeaderSize, "image has no __TEXT segment")
	case text.Offset != 0:
		return errNumber(text.command, "__TEXT does not start at file offset 0", text.Offset)
	case min(text.FileSize, text.Size) < uint64(len(p.text)):
		return errAt(text.command, "load commands extend past the end of __TEXT")
	}
	for i := range p.Segments {
		s := &p.Segments[i]
		if s.FileSize > s.Size && (s.Size != 0 || s.Prot != 0) {
			return errName(s.command, "segment is larger in the file than in memory", s.Name)
		}
		if s.Addr < p.Base && s.Size > 0 && (s.Prot != 0 || s.FileSize > 0) {
			return errName(s.command, "segment with content lies before __TEXT", s.Name)
		}
	}
	if s := p.overlapping(func(s *Segment) span { return span{s.Addr, s.Size} }); s != nil {
		return errName(s.command, "segment overlaps another in memory", s.Name)
	}
	if s := p.overlapping(func(s *Segment) span { return span{s.Offset, s.FileSize} }); s != nil {
		return errName(s.command, "segment overlaps another in the file", s.Name)
	}
	return nil
}

// overlapping returns a segment whose extent starts inside another's, or nil.
func (p *parser) overlapping(extent func(*Segment) span) *Segment {
	sorted := make([]*Segment, 0, 8)
	for i := range p.Segments {
		if s := &p.Segments[i]; extent(s).size > 0 {
			sorted = append(sorted, s)
		}
	}
	slices.SortStableFunc(sorted, func(a, b *Segment) int { return cmp.Compare(extent(a).off, extent(b).off) })
	for i := 1; i < len(sorted); i++ {
		if before := extent(sorted[i-1]); extent(sorted[i]).off-before.off < before.size {
			return sorted[i]
		}
	}
	return nil
}
