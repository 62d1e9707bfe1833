package dump

import (
	"errors"
	"strings"

	"github.com/premain-go/premain/internal/mem"
)

// errTooMuch ends the reading of a file whose lists and strings are shared so
// often that its dump would fill the memory.
var errTooMuch = errors.New("the metadata repeats itself more than any compiler's")

const (
	// A dump may take maxGrowth times the size of its files, where each string
	// stands for an entry of entryCost bytes. Real ones take less than twice.
	maxGrowth = 32
	entryCost = 64

	chunkSize = 64 << 10
)

// textStore copies strings out of guest memory, many to an allocation.
type textStore struct {
	chunk  strings.Builder
	shared map[mem.Addr]string
	// budget is what is left of what was allowed.
	budget, allowed int
}

// allow makes room for the dump of a file.
func (s *textStore) allow(fileSize int) {
	s.budget, s.allowed = s.budget+maxGrowth*fileSize, s.allowed+maxGrowth*fileSize
}

func (s *textStore) charge(size int) {
	if s.budget -= entryCost + size; s.budget < 0 {
		panic(&mem.Fault{Cause: errTooMuch})
	}
}

// keep copies a view. It faults when the budget is spent.
func (s *textStore) keep(view string) string {
	s.charge(len(view))
	return s.copy(view)
}

func (s *textStore) copy(view string) string {
	if s.chunk.Cap()-s.chunk.Len() < len(view) {
		s.chunk.Reset()
		s.chunk.Grow(max(chunkSize, len(view)))
	}
	start := s.chunk.Len()
	s.chunk.WriteString(view)
	return s.chunk.String()[start:]
}

// share is keep for a C string that many entries point at, or for nil.
func (s *textStore) share(m *mem.Space, at mem.Addr) string {
	text, known := s.shared[at]
	if !known && at != 0 {
		if s.shared == nil {
			s.shared = map[mem.Addr]string{}
		}
		text = s.keep(m.CStringView(at))
		s.shared[at] = text
	}
	s.charge(len(text))
	return text
}
