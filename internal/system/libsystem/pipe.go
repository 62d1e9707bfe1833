package libsystem

import (
	"sync"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// pipe joins threads of the one process, so it needs nothing of the host's.
type pipe struct {
	mu                     sync.Mutex
	changed                cpu.Cond
	data                   []byte
	readerGone, writerGone bool
}

const pipeCapacity = 64 << 10

type readEnd struct {
	device
	*pipe
}

type writeEnd struct {
	device
	*pipe
}

func (l *Library) pipe(t *cpu.Thread) error {
	p := new(pipe)
	in, err := l.install(newOpenFile(readEnd{pipe: p}, "", oReadOnly), 0)
	if err != nil {
		return fail(t, err)
	}
	out, err := l.install(newOpenFile(writeEnd{pipe: p}, "", oWriteOnly), 0)
	if err != nil {
		_ = l.replace(t, in, nil)
		return fail(t, err)
	}
	setInts(t.Mem, t.Ptr(0), in, out)
	return t.Return(0)
}

func (p readEnd) Read(t *cpu.Thread, into []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.data) == 0 && !p.writerGone {
		if _, err := p.changed.Wait(t, &p.mu, time.Time{}); err != nil {
			return 0, err
		}
	}
	n := copy(into, p.data)
	p.data = p.data[n:]
	p.changed.Broadcast()
	return n, nil
}

func (p writeEnd) Write(t *cpu.Thread, data []byte) (int, error) { return p.write(t, data, true) }

func (p writeEnd) write(t *cpu.Thread, data []byte, mayWait bool) (written int, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for !p.readerGone {
		n := min(len(data)-written, pipeCapacity-len(p.data))
		p.data, written = append(p.data, data[written:written+n]...), written+n
		p.changed.Broadcast()
		switch {
		case written == len(data) || !mayWait && written > 0:
			return written, nil
		case !mayWait:
			return 0, EAGAIN
		}
		for len(p.data) == pipeCapacity && !p.readerGone {
			if _, err := p.changed.Wait(t, &p.mu, time.Time{}); err != nil {
				return written, err
			}
		}
	}
	return written, EPIPE
}

func (p readEnd) Close(*cpu.Thread) error  { return p.hangUp(&p.readerGone) }
func (p writeEnd) Close(*cpu.Thread) error { return p.hangUp(&p.writerGone) }

func (p *pipe) hangUp(gone *bool) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	*gone = true
	p.changed.Broadcast()
	return nil
}

// The events of poll.
const (
	pollIn      = 0x1
	pollOut     = 0x4
	pollHangUp  = 0x10
	pollInvalid = 0x20
)

// readiness takes everything but a pipe of the guest's own to be always ready.
func readiness(file File) (events uint16) {
	switch p := file.(type) {
	case readEnd:
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.writerGone {
			return pollIn | pollHangUp
		}
		return uint16(min(len(p.data), pollIn))
	case writeEnd:
		p.mu.Lock()
		defer p.mu.Unlock()
		if len(p.data) == pipeCapacity && !p.readerGone {
			return 0
		}
		return pollOut
	case closedFile:
		return pollInvalid
	}
	return pollIn | pollOut
}

// awaitReady looks each millisecond until something is ready. A negative timeout is never.
func (l *Library) awaitReady(t *cpu.Thread, timeout time.Duration, countReady func() int) (int, error) {
	deadline := after(t, timeout)
	for {
		if n := countReady(); n > 0 || timeout >= 0 && until(t, deadline) == 0 {
			return n, nil
		}
		if err := l.sleepUntil(t, after(t, time.Millisecond)); err != nil {
			return 0, err
		}
	}
}

func (l *Library) poll(t *cpu.Thread) error {
	if uint32(t.Arg(1)) > maxDescriptors {
		return fail(t, EINVAL)
	}
	n, err := l.awaitReady(t, time.Duration(t.Int(2))*time.Millisecond, func() (ready int) {
		for i := range mem.Addr(t.Int(1)) {
			entry, events := t.Ptr(0)+8*i, uint16(0)
			if fd := int(int32(t.Mem.U32(entry))); fd >= 0 {
				events = readiness(descriptorFile{l, fd}.current()) & (t.Mem.U16(entry+4) | pollHangUp | pollInvalid)
			}
			t.Mem.SetU16(entry+6, events)
			ready += min(int(events), 1)
		}
		return ready
	})
	return finish(t, n, err)
}

func (l *Library) selectDescriptors(t *cpu.Thread) (err error) {
	timeout := time.Duration(-1)
	if t.Ptr(4) != 0 {
		if timeout, err = readDuration(t.Mem, t.Ptr(4), time.Microsecond); err != nil {
			return fail(t, err)
		}
	}
	// scan counts the members that are ready, and may remove the others.
	scan := func(remove bool) (ready int) {
		for i, wanted := range [...]uint16{pollIn, pollOut, 0} {
			for fd := 0; t.Ptr(i+1) != 0 && fd < min(t.Int(0), maxDescriptors); fd++ {
				at, bit := t.Ptr(i+1)+mem.Addr(fd/8), uint8(1)<<(fd%8)
				if t.Mem.U8(at)&bit != 0 && readiness(descriptorFile{l, fd}.current())&(wanted|pollInvalid) != 0 {
					ready++
				} else if remove {
					t.Mem.SetU8(at, t.Mem.U8(at)&^bit)
				}
			}
		}
		return ready
	}
	if _, err := l.awaitReady(t, timeout, func() int { return scan(false) }); err != nil {
		return fail(t, err)
	}
	return t.ReturnInt(scan(true))
}
