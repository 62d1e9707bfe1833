package mem_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/premain-go/premain/internal/mem"
)

func newSpace(t *testing.T, options mem.Options) *mem.Space {
	t.Helper()
	s, err := mem.New(options)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAccessesOutsideTheirPagesFault(t *testing.T) {
	s := newSpace(t, mem.Options{})
	a, err := s.Allocate(2*mem.PageSize, mem.ReadWrite)
	check(t, err)
	end := a + 2*mem.PageSize
	s.SetU64(end-8, ^uint64(0))
	check(t, s.Protect(a, mem.PageSize, mem.Read))
	for name, access := range map[string]func(){
		"null":                func() { s.U8(0) },
		"past the top":        func() { s.U64(mem.Top) },
		"wrapping":            func() { s.Bytes(a, ^uint64(0)) },
		"straddling the end":  func() { s.U64(end - 7) },
		"unterminated string": func() { s.CString(end - 4) },
		"read-only":           func() { s.SetU32(a+mem.PageSize-2, 1) },
		"misaligned atomic":   func() { s.Atomic64(end - 12) },
	} {
		if _, ok := errors.AsType[*mem.Fault](mem.Try(access)); !ok {
			t.Errorf("%s: no fault", name)
		}
	}
	check(t, s.Unmap(a, 2*mem.PageSize))
	check(t, s.Map(a, 2*mem.PageSize, mem.ReadWrite))
	if got := s.U64(end - 8); got != 0 {
		t.Errorf("a page mapped anew holds %#x", got)
	}
}

func TestMappedFileIsPrivate(t *testing.T) {
	s := newSpace(t, mem.Options{})
	content := bytes.Repeat([]byte("x"), mem.Alignment+100)
	path := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(path, content, 0o600))
	file, err := os.Open(path)
	check(t, err)
	defer file.Close()
	a, err := s.Reserve(2 * mem.Alignment)
	check(t, err)
	check(t, s.MapFile(a, 2*mem.Alignment, content, file, 0, mem.ReadWrite))
	s.SetU8(a, 'y')
	if got := s.CString(a); got != "y"+string(content[1:]) {
		t.Errorf("the guest sees %d bytes, want %d", len(got), len(content))
	}
	if onDisk, _ := os.ReadFile(path); !bytes.Equal(onDisk, content) {
		t.Error("the guest's write reached the file")
	}
}

func TestLimitCountsOnlyLiveMemory(t *testing.T) {
	s := newSpace(t, mem.Options{Limit: 16 << 20})
	for range 10 {
		s.Heap.Free(nil, s.Heap.Alloc(nil, 10<<20))
	}
	s.Heap.Alloc(nil, 10<<20)
	if err := mem.Try(func() { s.Heap.Alloc(nil, 10<<20) }); !errors.Is(err, mem.ErrOutOfMemory) {
		t.Errorf("past the limit, the error is %v", err)
	}
}

// Blocks come zeroed, never overlap, and are counted, whatever the order of
// requests and whichever cache frees them.
func TestHeapAgainstAModel(t *testing.T) {
	s, random := newSpace(t, mem.Options{}), rand.New(rand.NewPCG(1, 2))
	caches := []*mem.Cache{nil, {}, {}}
	type block struct {
		addr mem.Addr
		size uint64
		fill byte
	}
	var live []block
	var total uint64
	holds := func(b block) bool { return bytes.Count(s.Bytes(b.addr, b.size), []byte{b.fill}) == int(b.size) }
	for step := range 20000 {
		cache := caches[random.IntN(len(caches))]
		if len(live) == 0 || random.IntN(100) < 55 {
			request := random.Uint64N(1 << random.IntN(12))
			if step%100 == 0 {
				request <<= 9
			}
			b := block{addr: s.Heap.Alloc(cache, request), size: mem.GoodSize(request)}
			if b.size < request || b.addr%mem.Quantum != 0 || s.Heap.Size(b.addr) != b.size || !holds(b) {
				t.Fatalf("step %d: a request for %d gave %+v", step, request, b)
			}
			b.fill = byte(step)
			copy(s.Writable(b.addr, b.size), bytes.Repeat([]byte{b.fill}, int(b.size)))
			live, total = append(live, b), total+b.size
			continue
		}
		i := random.IntN(len(live))
		b := live[i]
		if !holds(b) || s.Heap.Size(b.addr+8) != 0 {
			t.Fatalf("step %d: %+v was overwritten, or its inside counts as a block", step, b)
		}
		s.Heap.Free(cache, b.addr)
		if err := mem.Try(func() { s.Heap.Free(cache, b.addr) }); !errors.Is(err, mem.ErrBadFree) {
			t.Fatalf("step %d: a second free of %+v gave %v", step, b, err)
		}
		live[i], live, total = live[len(live)-1], live[:len(live)-1], total-b.size
	}
	if blocks, size := s.Heap.InUse(); blocks != uint64(len(live)) || size != total {
		t.Errorf("%d blocks of %d bytes are in use, want %d of %d", blocks, size, len(live), total)
	}
}
