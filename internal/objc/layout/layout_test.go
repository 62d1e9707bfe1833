package layout

import (
	"math/rand/v2"
	"testing"

	"github.com/premain-go/premain/internal/mem"
)

func TestTaggedPointersRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		l := []Tagged{taggedLowBit(), taggedHighBit(), taggedSplit()}[random.IntN(3)]
		l.Obfuscate(random.Uint64(), random.Uint64())
		tag, payload := Tag(random.IntN(int(Extended))), random.Uint64N(1<<PayloadBits)
		if random.IntN(2) == 0 {
			tag, payload = Extended+1+Tag(random.IntN(256)), random.Uint64N(1<<ExtendedPayloadBits)
		}
		word := l.Make(tag, payload)
		if gotTag, gotPayload := l.Open(word); !l.Is(word) || gotTag != tag || gotPayload != payload {
			t.Fatalf("%+v: tag %d and %#x came back as %d and %#x", l, tag, payload, gotTag, gotPayload)
		}
		if other := l.Make(tag, 0); l.Slot(word) != l.Slot(other) {
			t.Fatalf("%+v: the slot of tag %d depends on the payload", l, tag)
		}
	}
}

// A cache may forget, but never gives an implementation that is not the latest.
func TestCacheIsNeverStale(t *testing.T) {
	m, err := mem.New(mem.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	random := rand.New(rand.NewPCG(5, 6))
	for _, cache := range []Cache{{ARM64: true}, {}} {
		cls, latest := Class(m.Heap.Alloc(nil, ClassSize)), map[Sel]mem.Addr{}
		cache.Reset(m, cls, m.Heap.Alloc(nil, BucketSize))
		for step := range 20000 {
			sel := Sel(mem.Bottom) + Sel(random.IntN(500)*13)
			switch action := random.IntN(1000); {
			case action == 0:
				cache.Flush(m, cls)
				clear(latest)
			case action < 100:
				cache.Forget(m, cls, sel)
				delete(latest, sel)
			case action < 500:
				latest[sel] = mem.Bottom + mem.Addr(step)
				if cache.Insert(m, cls, sel, latest[sel]); cache.Find(m, cls, sel) == 0 {
					t.Fatalf("%+v, step %d: the new entry is missing", cache, step)
				}
			}
			if got := cache.Find(m, cls, sel); got != 0 && got != latest[sel] {
				t.Fatalf("%+v, step %d: found %v, want %v", cache, step, got, latest[sel])
			}
		}
		if got := cache.Capacity(m, cls); got != 1024 {
			t.Errorf("%+v: 500 selectors take %d buckets", cache, got)
		}
	}
}
