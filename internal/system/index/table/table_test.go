package table

import (
	"math/rand/v2"
	"testing"
)

func TestFindAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	randomName := func() string {
		name := make([]byte, random.IntN(20))
		for i := range name {
			name[i] = "ab\x00"[random.IntN(3)]
		}
		return string(name)
	}
	for _, count := range []int{0, 1, 2, 1023, 1024, 20_000} {
		var b Builder
		var names []string
		want := map[string]int{}
		for len(names) < count {
			if name := randomName(); want[name] == 0 {
				names = append(names, name)
				want[name] = len(names)
				b.Append(Classes, b.Text(name), 0)
			}
		}
		b.Hash(Classes, names)
		file := File(b.Bytes())
		for range 20_000 {
			names = append(names, randomName())
		}
		for _, name := range names {
			if i, ok := file.Find(Classes, 2, name); ok != (want[name] > 0) || ok && i+1 != want[name] {
				t.Fatalf("%d names: %q gives %d, %t", count, name, i, ok)
			}
		}
	}
}
