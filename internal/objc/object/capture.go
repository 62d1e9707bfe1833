package object

import (
	"iter"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// Capture is a kind of variable that a block captures.
type Capture uint8

// The kinds that compilers pass to _Block_object_assign. Those that come from a
// __block variable's own helpers have bit 7 set too, and own nothing.
const (
	CapturedObject    Capture = 3
	CapturedBlock     Capture = 7
	CapturedByref     Capture = 8
	CapturedWeakByref Capture = 24
	// capturedWeak is only ever described in data.
	capturedWeak Capture = 16
)

// The fields of a __block variable (Block_byref). Code reaches the variable
// through the forwarding pointer, so it can move to the heap under a running function.
const (
	ByrefForwarding = 8
	ByrefFlags      = 16
	ByrefSize       = 20
	ByrefKeep       = 24
	ByrefDestroy    = 32

	ByrefLayoutShift    = 28
	ByrefExtendedLayout = 1
)

// AssignCapture is _Block_object_assign.
func (m *Manager) AssignCapture(t *cpu.Thread, slot, value mem.Addr, kind Capture) (err error) {
	switch kind {
	case CapturedObject:
		_, err = m.Retain(t, value)
	case CapturedBlock:
		var copied Block
		copied, err = m.CopyBlock(t, Block(value))
		value = mem.Addr(copied)
	case CapturedByref, CapturedWeakByref:
		value, err = m.copyByref(t, value)
	}
	m.Mem.SetPtr(slot, value)
	return err
}

// DisposeCapture is _Block_object_dispose.
func (m *Manager) DisposeCapture(t *cpu.Thread, value mem.Addr, kind Capture) error {
	switch kind {
	case CapturedObject:
		return m.Release(t, value)
	case CapturedBlock:
		return m.ReleaseBlock(t, Block(value))
	case CapturedByref, CapturedWeakByref:
		return m.releaseByref(t, m.Mem.Ptr(value+ByrefForwarding))
	}
	return nil
}

func (m *Manager) copyByref(t *cpu.Thread, byref mem.Addr) (mem.Addr, error) {
	present := m.Mem.Ptr(byref + ByrefForwarding)
	flags := m.Mem.U32(present + ByrefFlags)
	if flags&BlockCountMask != 0 {
		if flags&BlockOnHeap != 0 {
			countUp(m.Mem, present+ByrefFlags)
		}
		return present, nil
	}
	size := uint64(m.Mem.U32(byref + ByrefSize))
	twin, bits := t.Alloc(size), size
	if flags&BlockHasHelpers != 0 {
		// The helper moves the variable itself, and a weak one must start as nil.
		if bits = ByrefDestroy + 8; flags>>ByrefLayoutShift == ByrefExtendedLayout {
			bits += 8
		}
	}
	m.Mem.Copy(twin, byref, bits)
	// One reference is the block's, and one that of the variable's scope.
	m.Mem.SetU32(twin+ByrefFlags, flags|BlockOnHeap|2*BlockCountOne)
	m.Mem.SetPtr(twin+ByrefForwarding, twin)
	m.Mem.SetPtr(byref+ByrefForwarding, twin)
	if flags&BlockHasHelpers == 0 {
		return twin, nil
	}
	_, err := t.Call(m.Mem.Ptr(byref+ByrefKeep), uint64(twin), uint64(byref))
	return twin, err
}

func (m *Manager) releaseByref(t *cpu.Thread, byref mem.Addr) error {
	flags := m.Mem.U32(byref + ByrefFlags)
	if flags&BlockOnHeap == 0 || !countDown(m.Mem, byref+ByrefFlags) {
		return nil
	}
	if flags&BlockHasHelpers != 0 {
		if _, err := t.Call(m.Mem.Ptr(byref+ByrefDestroy), uint64(byref)); err != nil {
			return err
		}
	}
	t.Free(byref)
	return nil
}

// Apple's compiler saves code by describing a block's captures in data, instead
// of emitting helpers. Two bits of the descriptor say in which form.
const (
	DescribedShift = 14

	describedByLayout = 1
	describedInline   = 2
	describedByString = 3
	// maxInlineLayout is the limit below which a layout is counts and not an address.
	maxInlineLayout = 0x1000
)

// captureRun is some words of one kind, or with kind 0, bytes that own nothing.
type captureRun struct {
	kind  Capture
	bytes mem.Addr
}

// runsFromCounts reads a nibble for each kind, at the given shifts.
func runsFromCounts(word mem.Addr, shift, step int, kinds ...Capture) (runs []captureRun) {
	for i, kind := range kinds {
		runs = append(runs, captureRun{kind, 8 * (word >> (shift + i*step) & 0xf)})
	}
	return runs
}

// runsFromString reads bytes whose high nibble is a kind and whose low one a count minus 1.
func runsFromString(text string, kinds [16]Capture) (runs []captureRun) {
	const plainBytes = 1
	for _, code := range []byte(text) {
		run := captureRun{kinds[code>>4], mem.Addr(code&0xf) + 1}
		if code>>4 != plainBytes {
			run.bytes *= 8
		}
		runs = append(runs, run)
	}
	return runs
}

func (b Block) captureRuns(m *mem.Space) []captureRun {
	switch descriptor := b.descriptor(m); m.U32(descriptor) >> DescribedShift & 3 {
	case describedByLayout:
		layout := m.Ptr(b.signatureField(m) + 8)
		if layout < maxInlineLayout {
			return runsFromCounts(layout, 8, -4, CapturedObject, CapturedByref, capturedWeak)
		}
		return runsFromString(m.CStringView(layout), [16]Capture{3: CapturedObject, CapturedByref, capturedWeak})
	case describedInline:
		return runsFromCounts(m.Ptr(descriptor-8), 8, 4, CapturedObject, CapturedBlock, CapturedByref, capturedWeak)
	case describedByString:
		return runsFromString(m.CStringView(m.Ptr(descriptor-8)+1), [16]Capture{3: CapturedObject, CapturedBlock, CapturedByref, capturedWeak})
	}
	return nil
}

// describedCaptures yields the offset and kind of each capture that owns something.
func (b Block) describedCaptures(m *mem.Space) iter.Seq2[mem.Addr, Capture] {
	return func(yield func(mem.Addr, Capture) bool) {
		start := mem.Addr(BlockCaptures)
		for _, run := range b.captureRuns(m) {
			for offset := start; run.kind != 0 && offset < start+run.bytes; offset += 8 {
				if !yield(offset, run.kind) {
					return
				}
			}
			start += run.bytes
		}
	}
}

func (m *Manager) copyDescribedCaptures(t *cpu.Thread, twin mem.Addr, b Block) (err error) {
	for offset, kind := range b.describedCaptures(m.Mem) {
		if from := mem.Addr(b) + offset; kind == capturedWeak {
			err = m.CopyWeak(t, twin+offset, from)
		} else {
			err = m.AssignCapture(t, twin+offset, m.Mem.Ptr(from), kind)
		}
		if err != nil {
			break
		}
	}
	return err
}

func (m *Manager) disposeDescribedCaptures(t *cpu.Thread, b Block) (err error) {
	for offset, kind := range b.describedCaptures(m.Mem) {
		if slot := mem.Addr(b) + offset; kind == capturedWeak {
			err = m.DestroyWeak(slot)
		} else {
			err = m.DisposeCapture(t, m.Mem.Ptr(slot), kind)
		}
		if err != nil {
			break
		}
	}
	return err
}
