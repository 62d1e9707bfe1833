package mem

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"unsafe"
)

// Reserve finds size bytes of unused addresses. Nothing is mapped there yet.
func (s *Space) Reserve(size uint64) (Addr, error) {
	size = RoundUp(min(max(size, 1), uint64(Top)), Alignment)
	s.mu.Lock()
	defer s.mu.Unlock()
	if spare := s.released[size]; len(spare) > 0 {
		s.released[size] = spare[:len(spare)-1]
		return spare[len(spare)-1], nil
	}
	if size > uint64(heapBottom-s.next) {
		s.refusals++
		return 0, ErrOutOfMemory
	}
	s.next += Addr(size)
	return s.next - Addr(size), nil
}

// Release unmaps a whole reservation and lets Reserve hand it out again.
func (s *Space) Release(a Addr, size uint64) error {
	size = RoundUp(max(size, 1), Alignment)
	if err := s.Unmap(a, size); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.released == nil {
		s.released = map[uint64][]Addr{}
	}
	s.released[size] = append(s.released[size], a)
	return nil
}

// Allocate reserves and maps zeroed pages.
func (s *Space) Allocate(size uint64, perm Perm) (Addr, error) {
	a, err := s.Reserve(size)
	if err != nil {
		return 0, err
	}
	if err := s.Map(a, size, perm); err != nil {
		return 0, errors.Join(err, s.Release(a, size))
	}
	return a, nil
}

// Map makes unmapped pages into zeroed ones.
func (s *Space) Map(a Addr, size uint64, perm Perm) error { return s.MapCopy(a, size, nil, perm) }

// MapCopy is Map for pages that begin with a copy of content.
func (s *Space) MapCopy(a Addr, size uint64, content []byte, perm Perm) error {
	r, err := pagesOf(a, size)
	if err != nil || size == 0 {
		return err
	}
	if err := s.charge(r.Size()); err != nil {
		return err
	}
	if err := commit(s.hostPages(r)); err != nil {
		return err
	}
	s.Fill(a, content[:min(uint64(len(content)), size)])
	return s.setPerms(r, perm|mapped, ReadWrite)
}

// Fill copies content into pages that Map has made writable, and that nothing has touched.
func (s *Space) Fill(a Addr, content []byte) {
	fill := func(r Range) {
		if r.Size() > 0 {
			prefault(s.hostPages(r))
			copy(s.host(r), content[r.Start-a:])
		}
	}
	r := Range{a, a + Addr(len(content))}
	// Another core takes the upper half of what is large.
	if middle := RoundUp(a+Addr(r.Size()/2), hugePageSize); r.Size() > 2*hugePageSize {
		var upper sync.WaitGroup
		defer upper.Wait()
		end := r.End
		upper.Go(func() { fill(Range{middle, end}) })
		r.End = middle
	}
	fill(r)
}

// WillRead says that most of a mapped range is about to be read.
func (s *Space) WillRead(r Range) {
	if r.Start < r.End && r.End <= Top {
		readAhead(s.hostPages(r))
	}
}

// MapFile is MapCopy for content that is the bytes at offset in file. Where the
// host allows, the pages are mapped copy-on-write and nothing is read. The file
// may be nil, as for an entry of a zip.
func (s *Space) MapFile(a Addr, size uint64, content []byte, file *os.File, offset int64, perm Perm) error {
	hostPage := uint64(os.Getpagesize())
	if _, err := pagesOf(a, size); err != nil {
		return err
	}
	content = content[:min(uint64(len(content)), size)]
	whole := uint64(len(content)) &^ (hostPage - 1)
	if !canMapFiles || file == nil || whole == 0 || (uint64(a)|uint64(offset))&(hostPage-1) != 0 {
		return s.MapCopy(a, size, content, perm)
	}
	r := Range{a, a + Addr(whole)}
	if err := mapFile(s.host(r), file, offset); err != nil {
		return err
	}
	s.mu.Lock()
	s.files = append(s.files, r)
	s.mu.Unlock()
	if err := s.setPerms(r, perm|mapped, ReadWrite); err != nil {
		return err
	}
	return s.MapCopy(r.End, size-whole, content[whole:], perm)
}

// Protect changes the permissions of mapped pages.
func (s *Space) Protect(a Addr, size uint64, perm Perm) error {
	r, err := pagesOf(a, size)
	if err != nil {
		return err
	}
	for _, present := range s.permsOf(r) {
		if present == 0 {
			return fmt.Errorf("%v to %v is not all mapped", r.Start, r.End)
		}
	}
	return s.setPerms(r, perm|mapped, mapped)
}

// Unmap removes pages. The host keeps them readable, as zeroes, so that a stale
// view reads nonsense instead of ending the process.
func (s *Space) Unmap(a Addr, size uint64) error {
	r, err := pagesOf(a, size)
	if err != nil || size == 0 {
		return err
	}
	s.refund(r)
	hostPage := Addr(os.Getpagesize())
	inner := Range{RoundUp(r.Start, hostPage), r.End &^ (hostPage - 1)}
	// Guest pages that share a host page with live neighbours are wiped by hand.
	for page := r.Start; page < r.End; page += PageSize {
		if !inner.Contains(page) && s.perms[page>>PageShift] != 0 {
			clear(s.host(Range{page, page + PageSize}))
		}
	}
	if inner.Start < inner.End {
		if err := discard(s.host(inner)); err != nil {
			return err
		}
	}
	return s.setPerms(r, 0, ReadWrite)
}

// Perm gives the permissions at an address, and whether it is mapped at all.
func (s *Space) Perm(a Addr) (perm Perm, isMapped bool) {
	if a >= Top {
		return 0, false
	}
	perm = s.perms[a>>PageShift]
	return perm &^ mapped, perm != 0
}

func pagesOf(a Addr, size uint64) (Range, error) {
	if a < Bottom || a > Top || a%PageSize != 0 || size > uint64(Top-a) {
		return Range{}, fmt.Errorf("%#x bytes at %v are not whole pages of the guest", size, a)
	}
	return Range{a, a + Addr(RoundUp(size, PageSize))}, nil
}

func (s *Space) permsOf(r Range) []Perm { return s.perms[r.Start>>PageShift : r.End>>PageShift] }

func (s *Space) host(r Range) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(s.base, r.Start)), r.Size())
}

func (s *Space) hostPages(r Range) []byte {
	page := Addr(os.Getpagesize())
	return s.host(Range{r.Start &^ (page - 1), RoundUp(r.End, page)})
}

// setPerms records perm. onHost is what the host's pages allow at present.
func (s *Space) setPerms(r Range, perm, onHost Perm) error {
	var before Perm
	entries := s.permsOf(r)
	for i := range entries {
		before |= entries[i]
		entries[i] = perm
	}
	if before&Exec != 0 && s.codeObserver != nil {
		s.codeObserver(r)
	}
	if s.options.Native && perm&^mapped != onHost && r.Size() > 0 {
		return protect(s.host(r), perm&^mapped)
	}
	return nil
}

// Ration withholds half of the memory that the limit still allows, so that code
// which takes all that it can leaves some for what follows. lift gives that half
// back, and reports whether a request was refused meanwhile.
func (s *Space) Ration() (lift func() (refused bool)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	half, before := (s.options.Limit-s.withheld-s.anonymous)/2, s.refusals
	s.withheld += half
	return func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.withheld -= half
		return s.refusals != before
	}
}

func (s *Space) charge(size uint64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.options.Limit != 0 && s.anonymous+size > s.options.Limit-s.withheld {
		s.refusals++
		return ErrOutOfMemory
	}
	s.anonymous += size
	return nil
}

// refund undoes charge for the pages of r that are mapped, but not from a file.
func (s *Space) refund(r Range) {
	var size uint64
	for _, perm := range s.permsOf(r) {
		if perm != 0 {
			size += PageSize
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var kept []Range
	for _, file := range s.files {
		start, end := max(file.Start, r.Start), min(file.End, r.End)
		if start >= end {
			kept = append(kept, file)
			continue
		}
		size -= uint64(end - start)
		for _, rest := range [...]Range{{file.Start, start}, {end, file.End}} {
			if rest.Size() > 0 {
				kept = append(kept, rest)
			}
		}
	}
	s.files = kept
	s.anonymous -= size
}
