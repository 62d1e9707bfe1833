package libsystem

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	"hash"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// digest is one of CommonCrypto's.
type digest struct {
	name string
	new  func() hash.Hash
}

// digests is in the order of CCHmacAlgorithm.
var digests = [...]digest{
	{"SHA1", sha1.New}, {"MD5", md5.New}, {"SHA256", sha256.New},
	{"SHA384", sha512.New384}, {"SHA512", sha512.New}, {"SHA224", sha256.New224},
}

func digestFuncs() builtin.Funcs {
	funcs := builtin.Funcs{"CCHmac": oneShotHMAC}
	for _, d := range digests {
		name := "CC_" + d.name
		funcs[name], funcs[name+"_Init"], funcs[name+"_Update"], funcs[name+"_Final"] = d.oneShot, d.start, d.update, d.final
	}
	return funcs
}

func absorb(t *cpu.Thread, h hash.Hash, at mem.Addr, size uint64) hash.Hash {
	h.Write(t.Mem.Bytes(at, size))
	charge(t, 16*size)
	return h
}

func storeSum(t *cpu.Thread, h hash.Hash, to mem.Addr) {
	copy(t.Mem.Writable(to, uint64(h.Size())), h.Sum(nil))
}

func (d digest) oneShot(t *cpu.Thread) error {
	storeSum(t, absorb(t, d.new(), t.Ptr(0), uint64(uint32(t.Arg(1)))), t.Ptr(2))
	return t.Return(t.Arg(2))
}

// A guest's context holds Go's marshalled state, which fits it once the tag that
// names the algorithm is left off. So a context can be copied, and needs no freeing.
const stateTag = 4

func stateOf(h hash.Hash) []byte {
	// The standard library's digests never fail to marshal.
	state, _ := h.(encoding.BinaryMarshaler).MarshalBinary()
	return state
}

func save(t *cpu.Thread, h hash.Hash, context mem.Addr) error {
	state := stateOf(h)[stateTag:]
	copy(t.Mem.Writable(context, uint64(len(state))), state)
	return t.Return(1)
}

func (d digest) load(t *cpu.Thread, context mem.Addr) (hash.Hash, error) {
	h := d.new()
	state := stateOf(h)
	copy(state[stateTag:], t.Mem.Bytes(context, uint64(len(state)-stateTag)))
	return h, h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
}

func (d digest) start(t *cpu.Thread) error { return save(t, d.new(), t.Ptr(0)) }

func (d digest) update(t *cpu.Thread) error {
	h, err := d.load(t, t.Ptr(0))
	if err != nil {
		return err
	}
	return save(t, absorb(t, h, t.Ptr(1), uint64(uint32(t.Arg(2)))), t.Ptr(0))
}

func (d digest) final(t *cpu.Thread) error {
	h, err := d.load(t, t.Ptr(1))
	if err != nil {
		return err
	}
	storeSum(t, h, t.Ptr(0))
	return t.Return(1)
}

func oneShotHMAC(t *cpu.Thread) error {
	if algorithm := uint32(t.Arg(0)); algorithm < uint32(len(digests)) {
		charge(t, 16*t.Arg(2))
		h := hmac.New(digests[algorithm].new, t.Mem.Bytes(t.Ptr(1), t.Arg(2)))
		storeSum(t, absorb(t, h, t.Ptr(3), t.Arg(4)), t.Ptr(5))
	}
	return nil
}
