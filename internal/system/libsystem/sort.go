package libsystem

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (l *Library) sortFuncs() builtin.Funcs {
	sortWith := func(compare func(*cpu.Thread, int) comparator) cpu.Func {
		return func(t *cpu.Thread) error { return l.sortArray(t, compare(t, 3)) }
	}
	plain, block := sortWith(functionArg), sortWith(blockArg)
	return builtin.Funcs{
		"qsort": plain, "mergesort": plain, "heapsort": plain,
		"qsort_b": block, "mergesort_b": block, "heapsort_b": block,
		"qsort_r": func(t *cpu.Thread) error {
			return l.sortArray(t, comparator{function: t.Ptr(4), context: t.Arg(3), hasContext: true})
		},
		"bsearch":   func(t *cpu.Thread) error { return bsearch(t, functionArg(t, 4)) },
		"bsearch_b": func(t *cpu.Thread) error { return bsearch(t, blockArg(t, 4)) },
	}
}

type comparator struct {
	function   mem.Addr
	context    uint64
	hasContext bool
}

func functionArg(t *cpu.Thread, i int) comparator { return comparator{function: t.Ptr(i)} }

func blockArg(t *cpu.Thread, i int) comparator {
	return comparator{function: t.Mem.Ptr(t.Ptr(i) + blockInvoke), context: t.Arg(i), hasContext: true}
}

func (c comparator) compare(t *cpu.Thread, a, b mem.Addr) (order int32, err error) {
	var result uint64
	if c.hasContext {
		result, err = t.Call(c.function, c.context, uint64(a), uint64(b))
	} else {
		result, err = t.Call(c.function, uint64(a), uint64(b))
	}
	return int32(result), err
}

// SortContextBit, in the size that Library.MergeSort gets, says that the
// comparator takes the context first.
const SortContextBit = 63

// sorter is a merge sort, which makes the fewest calls into the guest, and is
// stable, as mergesort must be. The comparator sees only elements of the array,
// and one that throws leaves them all in it.
type sorter struct {
	comparator
	t             *cpu.Thread
	size, scratch mem.Addr
}

func (l *Library) sortArray(t *cpu.Thread, c comparator) error {
	count, size := t.Arg(1), t.Arg(2)
	if count < 2 || size == 0 {
		return t.Return(0)
	}
	t.Mem.Writable(t.Ptr(0), product(count, size))
	s := sorter{c, t, mem.Addr(size), t.Alloc(count * size)}
	defer t.Free(s.scratch)
	var err error
	if l.MergeSort == 0 {
		err = s.sort(t.Ptr(0), mem.Addr(count))
	} else {
		if c.hasContext {
			size |= 1 << SortContextBit
		}
		_, err = t.Call(l.MergeSort, t.Arg(0), count, size, uint64(s.scratch), uint64(c.function), c.context)
	}
	if err != nil {
		return err
	}
	return t.Return(0)
}

func (s *sorter) sort(start, count mem.Addr) error {
	if count < 2 {
		return nil
	}
	middle, end := start+count/2*s.size, start+count*s.size
	if err := s.sort(start, count/2); err != nil {
		return err
	}
	if err := s.sort(middle, count-count/2); err != nil {
		return err
	}
	left, right, out := start, middle, s.scratch
	for ; left < middle && right < end; out += s.size {
		order, err := s.compare(s.t, left, right)
		if err != nil {
			return err
		}
		from := &left
		if order > 0 {
			from = &right
		}
		move(s.t, out, *from, uint64(s.size))
		*from += s.size
	}
	// What remains on the right is in its place already.
	move(s.t, right-(middle-left), left, uint64(middle-left))
	move(s.t, start, s.scratch, uint64(out-s.scratch))
	return nil
}

func bsearch(t *cpu.Thread, c comparator) error {
	key, start, size := t.Ptr(0), t.Ptr(1), t.Ptr(3)
	for count := t.Ptr(2); count > 0; count /= 2 {
		middle := start + count/2*size
		order, err := c.compare(t, key, middle)
		switch {
		case err != nil:
			return err
		case order == 0:
			return t.ReturnPtr(middle)
		case order > 0:
			start, count = middle+size, count-1
		}
	}
	return t.Return(0)
}
