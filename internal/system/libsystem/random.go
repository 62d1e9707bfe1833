package libsystem

import (
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// generators give the same numbers for a seed as a Mac does.
type generators struct {
	mu sync.Mutex
	// minimal is the state of rand, Park and Miller's generator.
	minimal uint64
	// additive is the last numbers of random, and front its place among them.
	additive [31]uint32
	front    int
	seeded   bool
	// linear is the state of drand48.
	linear uint64
}

func (l *Library) randomFuncs() builtin.Funcs {
	g := &generators{minimal: 1, linear: 0x1234abcd330e}
	locked := func(f func(*cpu.Thread) uint64) cpu.Func {
		return func(t *cpu.Thread) error {
			g.mu.Lock()
			defer g.mu.Unlock()
			return t.Return(f(t))
		}
	}
	shared := locked(func(*cpu.Thread) uint64 { g.linear = nextLinear(g.linear); return g.linear })
	return builtin.Funcs{
		"rand":       locked(func(*cpu.Thread) uint64 { g.minimal = nextMinimal(g.minimal); return g.minimal }),
		"srand":      locked(func(t *cpu.Thread) uint64 { g.minimal = uint64(uint32(t.Arg(0))); return 0 }),
		"sranddev":   locked(func(t *cpu.Thread) uint64 { g.minimal = uint64(random32(t)); return 0 }),
		"rand_r":     randR,
		"random":     locked(func(*cpu.Thread) uint64 { return g.nextAdditive() }),
		"srandom":    locked(func(t *cpu.Thread) uint64 { g.seedAdditive(uint32(t.Arg(0))); return 0 }),
		"srandomdev": locked(func(t *cpu.Thread) uint64 { g.seedAdditive(random32(t)); return 0 }),
		"srand48":    locked(func(t *cpu.Thread) uint64 { g.linear = uint64(uint32(t.Arg(0)))<<16 | 0x330e; return 0 }),
		"drand48":    then(shared, asFraction), "lrand48": then(shared, asPositive), "mrand48": then(shared, asSigned),
		"erand48": then(ownLinear, asFraction), "nrand48": then(ownLinear, asPositive), "jrand48": then(ownLinear, asSigned),

		"arc4random":         func(t *cpu.Thread) error { return t.Return(uint64(random32(t))) },
		"arc4random_uniform": arc4randomUniform, "arc4random_stir": nothing,
		"arc4random_buf": fillRandom, "getentropy": fillRandom, "CCRandomGenerateBytes": fillRandom,

		"uuid_generate": uuidGenerate, "uuid_generate_random": uuidGenerate, "uuid_parse": uuidParse,
		"uuid_unparse": uuidUnparse(strings.ToUpper), "uuid_unparse_upper": uuidUnparse(strings.ToUpper),
		"uuid_unparse_lower": uuidUnparse(strings.ToLower),
		"uuid_clear":         func(t *cpu.Thread) error { clear(t.Mem.Writable(t.Ptr(0), uuidSize)); return nil },
		"uuid_copy":          func(t *cpu.Thread) error { t.Mem.Copy(t.Ptr(0), t.Ptr(1), uuidSize); return nil },
		"uuid_compare":       func(t *cpu.Thread) error { return t.ReturnInt(slices.Compare(uuidArg(t, 0), uuidArg(t, 1))) },
		"uuid_is_null":       func(t *cpu.Thread) error { return t.ReturnBool(slices.Max(uuidArg(t, 0)) == 0) },
	}
}

func nextMinimal(state uint64) uint64 {
	if state == 0 {
		state = 123459876
	}
	return state * 16807 % (1<<31 - 1)
}

func randR(t *cpu.Thread) error {
	state := nextMinimal(uint64(t.Mem.U32(t.Ptr(0))))
	t.Mem.SetU32(t.Ptr(0), uint32(state))
	return t.Return(state)
}

// additiveLag is the distance between the two numbers that random adds.
const additiveLag = 3

func (g *generators) seedAdditive(seed uint32) {
	for i := range g.additive {
		g.additive[i], seed = seed, uint32(nextMinimal(uint64(seed)))
	}
	g.front, g.seeded = additiveLag, true
	for range 10 * len(g.additive) {
		g.nextAdditive()
	}
}

func (g *generators) nextAdditive() uint64 {
	if !g.seeded {
		g.seedAdditive(1)
	}
	size, sum := len(g.additive), &g.additive[g.front]
	*sum += g.additive[(g.front+size-additiveLag)%size]
	g.front = (g.front + 1) % size
	return uint64(*sum >> 1)
}

func nextLinear(state uint64) uint64 { return (state*0x5deece66d + 0xb) & (1<<48 - 1) }

func ownLinear(t *cpu.Thread) error {
	at := t.Ptr(0)
	state := nextLinear(uint64(t.Mem.U32(at)) | uint64(t.Mem.U16(at+4))<<32)
	t.Mem.SetU32(at, uint32(state))
	t.Mem.SetU16(at+4, uint16(state>>32))
	return t.Return(state)
}

// then gives the 48 bits that step returns another form.
func then(step cpu.Func, form func(*cpu.Thread, uint64) error) cpu.Func {
	return func(t *cpu.Thread) error {
		if err := step(t); err != nil {
			return err
		}
		return form(t, t.X[0])
	}
}

func asFraction(t *cpu.Thread, state uint64) error { return t.ReturnDouble(float64(state) / (1 << 48)) }
func asPositive(t *cpu.Thread, state uint64) error { return t.Return(state >> 17) }
func asSigned(t *cpu.Thread, state uint64) error   { return t.ReturnInt(int(int32(state >> 16))) }

func random64(t *cpu.Thread) uint64 {
	var word [8]byte
	t.Machine.Sched.Random(word[:])
	return binary.LittleEndian.Uint64(word[:])
}

func random32(t *cpu.Thread) uint32 { return uint32(random64(t)) }

func arc4randomUniform(t *cpu.Thread) error {
	value, _ := bits.Mul64(random64(t), uint64(uint32(t.Arg(0))))
	return t.Return(value)
}

func fillRandom(t *cpu.Thread) error {
	t.Machine.Sched.Random(t.Mem.Writable(t.Ptr(0), t.Arg(1)))
	charge(t, t.Arg(1))
	return t.Return(0)
}

const uuidSize = 16

func uuidArg(t *cpu.Thread, i int) []byte { return t.Mem.Bytes(t.Ptr(i), uuidSize) }

func uuidGenerate(t *cpu.Thread) error {
	uuid := t.Mem.Writable(t.Ptr(0), uuidSize)
	t.Machine.Sched.Random(uuid)
	const version4, standardVariant = 0x40, 0x80
	uuid[6], uuid[8] = uuid[6]&0x0f|version4, uuid[8]&0x3f|standardVariant
	return nil
}

func uuidText(uuid []byte) string {
	digits := hex.EncodeToString(uuid)
	return strings.Join([]string{digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]}, "-")
}

func uuidUnparse(inCase func(string) string) cpu.Func {
	return func(t *cpu.Thread) error {
		t.Mem.SetCString(t.Ptr(1), inCase(uuidText(uuidArg(t, 0))))
		return nil
	}
}

func uuidParse(t *cpu.Thread) error {
	text := prefixArg(t, 0, mem.PageSize)
	uuid, err := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
	if err != nil || len(uuid) != uuidSize || !strings.EqualFold(uuidText(uuid), text) {
		return t.ReturnInt(-1)
	}
	copy(t.Mem.Writable(t.Ptr(1), uuidSize), uuid)
	return t.Return(0)
}
