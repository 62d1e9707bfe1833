package arm64

import (
	"math/bits"

	"github.com/premain-go/premain/internal/cpu"
)

// cryptoInstructions are steps of AES (FIPS 197) and of SHA (FIPS 180 and 202).
func cryptoInstructions() []instruction {
	boxes := newSubstitutions()
	return []instruction{
		{"01001110 00 10100 0010 i 10 nnnnn ddddd", boxes.aesRound, nil}, // aese, aesd
		{"01001110 00 10100 0011 i 10 nnnnn ddddd", aesMixColumns, nil},  // aesmc, aesimc

		{"01011110 000 mmmmm 0 000 00 nnnnn ddddd", onQuads(sha1Rounds(choice)), nil},   // sha1c
		{"01011110 000 mmmmm 0 001 00 nnnnn ddddd", onQuads(sha1Rounds(parity)), nil},   // sha1p
		{"01011110 000 mmmmm 0 010 00 nnnnn ddddd", onQuads(sha1Rounds(majority)), nil}, // sha1m
		{"01011110 000 mmmmm 0 011 00 nnnnn ddddd", onQuads(sha1Schedule0), nil},
		{"01011110 001 01000 0 001 10 nnnnn ddddd", onQuads(sha1Schedule1), nil},
		{"01011110 001 01000 0 000 10 nnnnn ddddd", onQuads(func(_, n, _ quad) quad { return quad{bits.RotateLeft32(n[0], 30)} }), nil},
		{"01011110 000 mmmmm 0 100 00 nnnnn ddddd", onQuads(func(d, n, m quad) quad { return sha256Rounds(d, n, m)[0] }), nil},
		{"01011110 000 mmmmm 0 101 00 nnnnn ddddd", onQuads(func(d, n, m quad) quad { return sha256Rounds(n, d, m)[1] }), nil},
		{"01011110 001 01000 0 010 10 nnnnn ddddd", onQuads(sha256Schedule0), nil},
		{"01011110 000 mmmmm 0 110 00 nnnnn ddddd", onQuads(sha256Schedule1), nil},

		{"11001110 011 mmmmm 1 000 00 nnnnn ddddd", onVectors(sha512Rounds1), nil},
		{"11001110 011 mmmmm 1 000 01 nnnnn ddddd", onVectors(sha512Rounds2), nil},
		{"11001110 110 00000 1 000 00 nnnnn ddddd", onVectors(sha512Schedule0), nil},
		{"11001110 011 mmmmm 1 000 10 nnnnn ddddd", onVectors(sha512Schedule1), nil},

		{"11001110 000 mmmmm 0 aaaaa nnnnn ddddd", keccak(func(_ word, n, m, a uint64) uint64 { return n ^ m ^ a }), nil},                            // eor3
		{"11001110 001 mmmmm 0 aaaaa nnnnn ddddd", keccak(func(_ word, n, m, a uint64) uint64 { return n ^ m&^a }), nil},                             // bcax
		{"11001110 011 mmmmm 1 00011 nnnnn ddddd", keccak(func(_ word, n, m, _ uint64) uint64 { return n ^ bits.RotateLeft64(m, 1) }), nil},          // rax1
		{"11001110 100 mmmmm iiiiii nnnnn ddddd", keccak(func(w word, n, m, _ uint64) uint64 { return rotateRight(n^m, w.field(15, 10), 64) }), nil}, // xar
	}
}

// fieldProduct multiplies in AES's field of 256 elements.
func fieldProduct(x, y uint8) (r uint8) {
	for ; y != 0; y >>= 1 {
		r ^= y & 1 * x
		x = x<<1 ^ x>>7*0x1b
	}
	return r
}

// substitutions are AES's S-box and its inverse.
type substitutions [2][256]uint8

func newSubstitutions() *substitutions {
	const constant, generator, inverseGenerator = 0x63, 3, 0xf6
	s := &substitutions{{constant}}
	x, inverse := uint8(1), uint8(1)
	for range 255 {
		y := uint8(constant)
		for by := range 5 {
			y ^= bits.RotateLeft8(inverse, by)
		}
		s[0][x], s[1][y] = y, x
		x, inverse = fieldProduct(x, generator), fieldProduct(inverse, inverseGenerator)
	}
	return s
}

// aesRound adds the key, shifts the rows and substitutes the bytes.
func (s *substitutions) aesRound(c *core, w word) {
	d, key, bytes := &c.V[w.d()], c.V[w.n()], bitsOf(0)
	state, stride := cpu.Vector{d[0] ^ key[0], d[1] ^ key[1]}, choose[uint](w.bit(12), 13, 5)
	for i := range uint(16) {
		bytes.set(d, i, uint64(s[w.field(12, 12)][bytes.get(&state, i*stride%16)]))
	}
}

func aesMixColumns(c *core, w word) {
	state, bytes := c.V[w.n()], bitsOf(0)
	factors := choose(w.bit(12), [4]uint8{14, 11, 13, 9}, [4]uint8{2, 3, 1, 1})
	for i := range uint(16) {
		var sum uint8
		for j, factor := range factors {
			sum ^= fieldProduct(uint8(bytes.get(&state, i&^3+(i+uint(j))%4)), factor)
		}
		bytes.set(&c.V[w.d()], i, uint64(sum))
	}
}

// quad is a vector of 32-bit words.
type quad [4]uint32

func quadOf(v cpu.Vector) quad {
	return quad{uint32(v[0]), uint32(v[0] >> 32), uint32(v[1]), uint32(v[1] >> 32)}
}

func onVectors(f func(d, n, m cpu.Vector) cpu.Vector) func(*core, word) {
	return func(c *core, w word) { c.V[w.d()] = f(c.V[w.d()], c.V[w.n()], c.V[w.m()]) }
}

func onQuads(f func(d, n, m quad) quad) func(*core, word) {
	return onVectors(func(d, n, m cpu.Vector) cpu.Vector {
		r := f(quadOf(d), quadOf(n), quadOf(m))
		return cpu.Vector{uint64(r[0]) | uint64(r[1])<<32, uint64(r[2]) | uint64(r[3])<<32}
	})
}

func keccak(f func(w word, n, m, a uint64) uint64) func(*core, word) {
	return func(c *core, w word) {
		n, m, a := c.V[w.n()], c.V[w.m()], c.V[w.a()]
		c.V[w.d()] = cpu.Vector{f(w, n[0], m[0], a[0]), f(w, n[1], m[1], a[1])}
	}
}

func choice[T uint32 | uint64](x, y, z T) T   { return x&y | z&^x }
func parity[T uint32 | uint64](x, y, z T) T   { return x ^ y ^ z }
func majority[T uint32 | uint64](x, y, z T) T { return x&y | x&z | y&z }

func rotations32(x uint32, a, b int) uint32 {
	return bits.RotateLeft32(x, -a) ^ bits.RotateLeft32(x, -b)
}
func rotations64(x uint64, a, b int) uint64 {
	return bits.RotateLeft64(x, -a) ^ bits.RotateLeft64(x, -b)
}

func sha1Rounds(mix func(x, y, z uint32) uint32) func(d, n, m quad) quad {
	return func(s, n, schedule quad) quad {
		e := n[0]
		for _, w := range schedule {
			first := e + bits.RotateLeft32(s[0], 5) + mix(s[1], s[2], s[3]) + w
			s, e = quad{first, s[0], bits.RotateLeft32(s[1], 30), s[2]}, s[3]
		}
		return s
	}
}

func sha1Schedule0(d, n, m quad) quad {
	return quad{d[2] ^ d[0] ^ m[0], d[3] ^ d[1] ^ m[1], n[0] ^ d[2] ^ m[2], n[1] ^ d[3] ^ m[3]}
}

func sha1Schedule1(d, n, _ quad) quad {
	for i := range 3 {
		d[i] = bits.RotateLeft32(d[i]^n[i+1], 1)
	}
	d[3] = bits.RotateLeft32(d[3]^d[0], 1)
	return d
}

func sha256Rounds(x, y, schedule quad) [2]quad {
	for _, w := range schedule {
		t1 := y[3] + (rotations32(y[0], 6, 11) ^ bits.RotateLeft32(y[0], -25)) + choice(y[0], y[1], y[2]) + w
		t2 := (rotations32(x[0], 2, 13) ^ bits.RotateLeft32(x[0], -22)) + majority(x[0], x[1], x[2])
		x, y = quad{t1 + t2, x[0], x[1], x[2]}, quad{x[3] + t1, y[0], y[1], y[2]}
	}
	return [2]quad{x, y}
}

func sha256Schedule0(d, n, _ quad) quad {
	for i, w := range [...]uint32{d[1], d[2], d[3], n[0]} {
		d[i] += rotations32(w, 7, 18) ^ w>>3
	}
	return d
}

func sha256Schedule1(d, n, m quad) quad {
	words := [6]uint32{m[2], m[3]}
	for i, w := range [...]uint32{n[1], n[2], n[3], m[0]} {
		words[i+2] = d[i] + w + (rotations32(words[i], 17, 19) ^ words[i]>>10)
	}
	return quad(words[2:])
}

func sha512Rounds1(d, n, m cpu.Vector) cpu.Vector {
	step := func(e, f, g uint64) uint64 {
		return choice(e, f, g) + (rotations64(e, 14, 18) ^ bits.RotateLeft64(e, -41))
	}
	d[1] += step(m[1], n[0], n[1])
	d[0] += step(d[1]+m[0], m[1], n[0])
	return d
}

func sha512Rounds2(d, n, m cpu.Vector) cpu.Vector {
	step := func(a, b, c uint64) uint64 {
		return majority(a, b, c) + (rotations64(a, 28, 34) ^ bits.RotateLeft64(a, -39))
	}
	d[1] += step(m[0], m[1], n[0])
	d[0] += step(d[1], m[0], m[1])
	return d
}

func sha512Schedule0(d, n, _ cpu.Vector) cpu.Vector {
	for i, w := range [...]uint64{d[1], n[0]} {
		d[i] += rotations64(w, 1, 8) ^ w>>7
	}
	return d
}

func sha512Schedule1(d, n, m cpu.Vector) cpu.Vector {
	for i, w := range n {
		d[i] += (rotations64(w, 19, 61) ^ w>>6) + m[i]
	}
	return d
}
