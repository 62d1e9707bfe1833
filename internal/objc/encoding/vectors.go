package encoding

import (
	"slices"
	"strconv"
)

// RestoreVectors finds the arguments of a method for which clang wrote no type, as
// it does for SIMD vectors, and gives each its size as Len. Their offsets have run
// together with the one before: "v40@0:816i32" has a vector at 16.
func (s *Signature) RestoreVectors() {
	total, err := strconv.ParseUint(s.Result.Offset, 10, 32)
	if err != nil {
		return
	}
	if !slices.ContainsFunc(s.Args, func(slot Slot) bool { return exceeds(slot.Offset, s.Result.Offset) }) {
		return
	}
	var args []Slot
	var offsets []uint64
	for _, slot := range s.Args {
		for rest := slot.Offset; ; slot.Type = (&Type{Kind: Missing}) {
			// An offset is the shortest number that follows the last, unless all of it fits the frame.
			length := len(rest)
			offset, err := strconv.ParseUint(rest, 10, 64)
			if len(offsets) > 0 && (err != nil || offset > total) {
				length, offset = numberAbove(rest, offsets[len(offsets)-1])
			}
			if length == 0 || offset > total {
				return
			}
			args, offsets = append(args, Slot{slot.Type, rest[:length]}), append(offsets, offset)
			if rest = rest[length:]; rest == "" {
				break
			}
		}
	}
	offsets = append(offsets, total)
	for i, slot := range args {
		if slot.Type.Kind == Missing && offsets[i+1] > offsets[i] {
			slot.Type.Len = offsets[i+1] - offsets[i]
		}
	}
	s.Args = args
}

// exceeds compares two numbers as they are written.
func exceeds(a, b string) bool { return len(a) > len(b) || len(a) == len(b) && a > b }

// numberAbove reads the fewest digits that make a number above floor. The length
// is 0 if there are none.
func numberAbove(digits string, floor uint64) (length int, n uint64) {
	for length < len(digits) && digits[length] >= '0' && digits[length] <= '9' {
		n = 10*n + uint64(digits[length]-'0')
		if length++; n > floor {
			return length, n
		}
	}
	return 0, 0
}
