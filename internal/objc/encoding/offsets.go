package encoding

import "strconv"

// WithOffsets gives a method's types as a compiler writes them: "v@:B" becomes
// "v20@0:8B16". Types that cannot be measured stay as they are.
func (m Model) WithOffsets(types string) string {
	const smallestArgument = 4
	signature, err := ParseSignature(types)
	if err != nil {
		return types
	}
	var offset uint64
	for i, argument := range signature.Args {
		layout, ok := m.Layout(argument.Type)
		if !ok {
			return types
		}
		signature.Args[i].Offset = strconv.FormatUint(offset, 10)
		offset += max(layout.Size, smallestArgument)
	}
	signature.Result.Offset = strconv.FormatUint(offset, 10)
	return signature.String()
}
