package arm64

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

func (d *decoder) knows(w word) bool {
	var o op
	d.decode(&o, w)
	return o.kind != opUnknown
}

// disassemble gives llvm-objdump's text for those of the words that it decodes.
func disassemble(t *testing.T, words []word, flags ...string) map[word]string {
	dir := t.TempDir()
	raw, source, object := filepath.Join(dir, "words"), filepath.Join(dir, "words.s"), filepath.Join(dir, "words.o")
	check(t, os.WriteFile(raw, bytesOf(words), 0o600))
	check(t, os.WriteFile(source, fmt.Appendf(nil, ".incbin %q\n", raw), 0o600))
	run(t, tool(t, "clang-19", "clang"), "-target", "arm64-apple-macos11", "-c", "-o", object, source)
	listing := run(t, tool(t, "llvm-objdump-19", "llvm-objdump"), append(flags, "-dz", object)...)
	texts := map[word]string{}
	for line := range strings.Lines(string(listing)) {
		var at, w word
		head, text, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if n, _ := fmt.Sscanf(head, "%x: %x", &at, &w); n == 2 && text != "<unknown>" {
			texts[w] = strings.ReplaceAll(text, "\t", " ")
		}
	}
	return texts
}

func TestPatternsHave32Bits(t *testing.T) {
	for table := range tableCount {
		for _, row := range table.instructions() {
			if len(strings.ReplaceAll(row.pattern, " ", "")) != 32 || strings.Contains(row.pattern, "?") {
				t.Errorf("%q is malformed", row.pattern)
			}
		}
	}
}

// The comparison with qemu shows that what is decoded is right. This shows that
// nothing is left out, apart from what user code cannot run.
func TestDecodesWhatAnM2Does(t *testing.T) {
	random := rand.New(rand.NewPCG(*oracleSeed, 0))
	words := make([]word, 2000**oracleCases)
	for i := range words {
		// Half are forced into Advanced SIMD, where the encodings are densest.
		words[i] = word(random.Uint32())
		if i%2 == 0 {
			words[i] = words[i]&^(1<<31) | 0b111<<25
		}
	}
	var d decoder
	texts := disassemble(t, slices.DeleteFunc(words, d.knows), "--mcpu=apple-m2")
	reported := map[string]bool{}
	for w, text := range texts {
		mnemonic, _, _ := strings.Cut(text, " ")
		system := w>>25 == 0b1101010
		// Fields that should hold all ones, and that LLVM reads whatever they hold.
		unpredictable := w.field(29, 24) == 0b001000 || mnemonic == "smulh" || mnemonic == "umulh" || strings.HasPrefix(mnemonic, "fcmp")
		if !system && !unpredictable && !reported[mnemonic] {
			reported[mnemonic] = true
			t.Errorf("%08x (%s) is not decoded", w, text)
		}
	}
}

// corpusCode calls visit with each code section of the corpus's arm64 images.
func corpusCode(t *testing.T, visit func(name string, code []word)) {
	dir := corpus.Dir(t)
	for _, image := range corpus.Images() {
		data, err := os.ReadFile(image.In(dir))
		check(t, err)
		all, err := macho.Slices(data)
		check(t, err)
		for _, slice := range all {
			if slice.Arch.String() != image.Arch || image.Arch == "x86_64" {
				continue
			}
			members := []macho.Member{{Data: slice.Data}}
			if archive, err := macho.ParseArchive(slice.Data); err == nil {
				members = archive.Members
			}
			for _, member := range members {
				file, err := macho.Parse(member.Data)
				check(t, err)
				for _, section := range file.Sections {
					if section.IsCode() && len(section.Data) >= 4 {
						aligned := slices.Clone(section.Data)
						visit(image.String(), unsafe.Slice((*word)(unsafe.Pointer(&aligned[0])), len(aligned)/4))
					}
				}
			}
		}
	}
}

func TestDecodesTheCorpus(t *testing.T) {
	var d decoder
	total, unknown := 0, map[word]int{}
	where := map[word]string{}
	corpusCode(t, func(name string, code []word) {
		total += len(code)
		for _, w := range code {
			if !d.knows(w) {
				unknown[w]++
				where[w] = name
			}
		}
	})
	texts, missed := disassemble(t, slices.Collect(maps.Keys(unknown))), 0
	for w, count := range unknown {
		if text, ok := texts[w]; ok {
			missed += count
			t.Logf("%08x (%s), %d times, in %s", w, text, count, where[w])
		} else {
			total -= count
		}
	}
	t.Logf("%d of %d words are not decoded", missed, total)
	if total == 0 || missed*10000 > total {
		t.Error("that is more than 0.01%")
	}
}

// FuzzRun runs any four words. Whatever they are, the host is unharmed, and the
// outcome is one of the errors that a guest can cause.
func FuzzRun(f *testing.F) {
	f.Add(uint32(0x91000400), uint32(0xf9400021), uint32(0x4e20b800), uint32(0x17fffffd), uint64(dataAt))
	f.Add(uint32(0x48207c22), uint32(0x4cdf0020), uint32(0x1e622020), uint32(0xd61f0020), uint64(dataAt+mem.PageSize-8))
	f.Add(uint32(0xd4001001), uint32(0), uint32(0xffffffff), uint32(0xa9bf7bfd), uint64(mem.Top-1))
	g := newGuest(f)
	f.Fuzz(func(t *testing.T, a, b, c, d uint32, registers uint64) {
		g.place(codeAt, word(a), word(b), word(c), word(d))
		g.engine.Invalidate(mem.Range{Start: codeAt, End: codeAt + 16})
		for i := range g.thread.X {
			g.thread.X[i], g.thread.V[i] = registers, cpu.Vector{registers, ^registers}
		}
		g.thread.PC = codeAt
		g.thread.SetBudget(100)
		err := g.engine.Run(g.thread)
		_, isFault := errors.AsType[*mem.Fault](err)
		_, isSignal := errors.AsType[*cpu.Signal](err)
		_, isSystemCall := errors.AsType[*SystemCallError](err)
		if err != nil && !isFault && !isSignal && !isSystemCall && !errors.Is(err, cpu.ErrBudget) {
			t.Errorf("unexpected error: %v", err)
		}
		if g.thread.Status.Zero != 0 {
			t.Error("the zero register was written")
		}
	})
}
