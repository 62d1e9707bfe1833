package encoding

import (
	"slices"
	"testing"
)

func TestRestoreVectors(t *testing.T) {
	for text, want := range map[string][]uint64{
		"v24@0:8@16":         nil,
		"v@:i":               nil,
		"v32@0:816":          {16},
		"v44@0:81632i40":     {16, 8},
		"v128@0:8[80c]16112": {16},
	} {
		s, err := ParseSignature(text)
		if err != nil {
			t.Fatal(err)
		}
		s.RestoreVectors()
		var sizes []uint64
		for _, slot := range s.Args {
			if slot.Type.Kind == Missing {
				sizes = append(sizes, slot.Type.Len)
			}
		}
		if !slices.Equal(sizes, want) || s.String() != text {
			t.Errorf("%s has vectors of %v, and prints as %s", text, sizes, s)
		}
	}
}
