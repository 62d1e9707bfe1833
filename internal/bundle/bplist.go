package bundle

// A binary plist refers to its objects by number, so a few hundred bytes of
// arrays that each hold the next one twice decode to billions of values. The
// plist package rejects cycles but not that, so we count the values first.

// maxPlistValues bounds the values that a binary plist decodes to.
const maxPlistValues = 1 << 20

// isTameBinary may panic on a damaged plist, which its caller reports as such.
func isTameBinary(data []byte) bool {
	const (
		trailerSize         = 32
		array, set, dict    = 0xa, 0xc, 0xd
		blob, extendedCount = 0x4, 0xf
		maxDepth            = 512
	)
	number := func(at, size int) (n int) {
		for _, b := range data[at : at+size] {
			n = n<<8 | int(b)
		}
		return n
	}
	trailer := len(data) - trailerSize
	offsetSize, refSize := number(trailer+6, 1), number(trailer+7, 1)
	objects, top, offsets := number(trailer+8, 8), number(trailer+16, 8), number(trailer+24, 8)

	budget := maxPlistValues
	var visit func(object, depth int) bool
	visit = func(object, depth int) bool {
		at := number(offsets+object*offsetSize, offsetSize)
		kind, count := data[at]>>4, int(data[at]&0xf)
		if at++; kind >= blob && count == extendedCount {
			size := 1 << (data[at] & 0xf)
			count, at = number(at+1, size), at+1+size
		}
		if budget--; budget < 0 || depth > maxDepth || count < 0 || count > len(data) {
			return false
		}
		switch kind {
		case array, set:
		case dict:
			count *= 2
		default:
			return true
		}
		for i := range count {
			if !visit(number(at+i*refSize, refSize), depth+1) {
				return false
			}
		}
		return true
	}
	return objects >= 0 && objects <= len(data) && visit(top, 0)
}
