package libthread

import (
	"sync/atomic"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// A key is the index of a word in each thread's specific data. The system's
// libraries have fixed keys below firstKey.
const (
	firstKey         = 256
	KeyLimit         = firstKey + 512
	destructorRounds = 4
)

type keyTable [KeyLimit]struct {
	// generation is odd while the key exists. A value that was set in an earlier
	// generation reads as NULL, so deleting a key touches no thread.
	generation atomic.Uint32
	destructor atomic.Uint64
}

func (l *Library) keyFuncs() builtin.Funcs {
	return builtin.Funcs{
		"pthread_key_create":  l.createKey,
		"pthread_key_delete":  l.exclusive(l.deleteKey),
		"pthread_getspecific": func(t *cpu.Thread) error { return t.Return(l.specific(t, t.Arg(0))) },
		"pthread_setspecific": l.setSpecific,
		"pthread_key_init_np": func(t *cpu.Thread) error {
			key := uint32(t.Arg(0))
			if key >= firstKey {
				return t.ReturnInt(errInvalid)
			}
			l.keyTable()[key].destructor.Store(t.Arg(1))
			return t.Return(0)
		},
	}
}

func (l *Library) keyTable() *keyTable {
	if l.keys.Load() == nil {
		l.keys.CompareAndSwap(nil, new(keyTable))
	}
	return l.keys.Load()
}

func (l *Library) createKey(t *cpu.Thread) error {
	keys := l.keyTable()
	for key := uint64(firstKey); key < KeyLimit; key++ {
		if old := keys[key].generation.Load(); old%2 == 0 && keys[key].generation.CompareAndSwap(old, old+1) {
			keys[key].destructor.Store(t.Arg(1))
			t.Mem.SetU64(t.Ptr(0), key)
			return t.Return(0)
		}
	}
	return t.ReturnInt(errAgain)
}

// generation gives that of a key from pthread_key_create, or 0 if there is no such key.
func (l *Library) generation(key uint64) uint32 {
	if key < KeyLimit {
		if generation := l.keyTable()[key].generation.Load(); generation%2 == 1 {
			return generation
		}
	}
	return 0
}

func (l *Library) deleteKey(t *cpu.Thread) error {
	if l.generation(t.Arg(0)) == 0 {
		return t.ReturnInt(errInvalid)
	}
	l.KeyDeleted.Store(1)
	l.keyTable()[t.Arg(0)].generation.Add(1)
	return t.Return(0)
}

func slot(t *cpu.Thread, key uint64) mem.Addr { return t.TSD + mem.Addr(key)*8 }

func (l *Library) specific(t *cpu.Thread, key uint64) uint64 {
	if key >= firstKey {
		stamps := l.local.Of(t).keyStamps
		if key-firstKey >= uint64(len(stamps)) || stamps[key-firstKey] != l.generation(key) {
			return 0
		}
	}
	return t.Mem.U64(slot(t, key))
}

func (l *Library) setSpecific(t *cpu.Thread) error {
	const firstSettable = 10
	key := t.Arg(0)
	if key < firstSettable || key >= firstKey && l.generation(key) == 0 {
		return t.ReturnInt(errInvalid)
	}
	if key >= firstKey {
		state := l.local.Of(t)
		for uint64(len(state.keyStamps)) <= key-firstKey {
			state.keyStamps = append(state.keyStamps, 0)
		}
		state.keyStamps[key-firstKey] = l.generation(key)
	}
	t.Mem.SetU64(slot(t, key), t.Arg(1))
	return t.Return(0)
}

// destroySpecifics runs the destructors of a thread that is ending, and again
// while they set new values.
func (l *Library) destroySpecifics(t *cpu.Thread) error {
	keys := l.keys.Load()
	for round, again := 1, keys != nil; again; round++ {
		again = false
		for key := range uint64(KeyLimit) {
			destructor := mem.Addr(keys[key].destructor.Load())
			if destructor == 0 || l.specific(t, key) == 0 {
				continue
			}
			value := l.specific(t, key)
			t.Mem.SetU64(slot(t, key), 0)
			if round > destructorRounds {
				continue
			}
			if _, err := t.Call(destructor, value); err != nil {
				return err
			}
			again = true
		}
	}
	return nil
}
