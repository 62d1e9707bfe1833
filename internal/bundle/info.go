package bundle

import (
	"bytes"
	"errors"
	"fmt"

	"howett.net/plist"
)

// Info is a bundle's Info.plist. A bundle without one has the zero Info.
type Info struct {
	// Dictionary is the whole property list. Its values are string, bool, int64,
	// uint64, float64, []byte, time.Time, []any and map[string]any. It is shared:
	// do not change it.
	Dictionary map[string]any
}

// String returns the value of a key, or "" if it is absent or no string.
func (i Info) String(key string) string {
	value, _ := i.Dictionary[key].(string)
	return value
}

// Identifier returns the bundle's identifier, such as "com.example.Demo".
func (i Info) Identifier() string { return i.String("CFBundleIdentifier") }

// MinimumOS returns the oldest OS version that the bundle may be installed on, or "".
func (i Info) MinimumOS() string {
	if version := i.String("MinimumOSVersion"); version != "" {
		return version
	}
	return i.String("LSMinimumSystemVersion")
}

// infoOf reads the Info.plist of a bundle of any layout.
func (s *Store) infoOf(dir *node) (Info, error) {
	for _, name := range [...]string{"Contents/Info.plist", "Info.plist", "Resources/Info.plist"} {
		if n := s.find(dir, name); n != nil && n.mode.IsRegular() {
			data, err := n.source.head(MaxPlistSize + 1)
			if err != nil {
				return Info{}, fmt.Errorf("%s: %w", name, err)
			}
			return ParseInfo(data)
		}
	}
	return Info{}, nil
}

// maxPlistBrackets bounds the containers of a plist, and so how deep its parser recurses.
const maxPlistBrackets = 100_000

// ParseInfo reads a property list whose root is a dictionary.
func ParseInfo(data []byte) (info Info, err error) {
	if len(data) > MaxPlistSize {
		return Info{}, fmt.Errorf("its Info.plist is over the limit of %d MiB", MaxPlistSize>>20)
	}
	// The plist package lets run-time errors through on some damaged input.
	defer func() {
		if recover() != nil {
			info, err = Info{}, errDamagedPlist
		}
	}()
	if !isTame(data) {
		return Info{}, errDamagedPlist
	}
	if _, err := plist.Unmarshal(data, &info.Dictionary); err != nil {
		return Info{}, errDamagedPlist
	}
	return info, nil
}

var errDamagedPlist = errors.New("its Info.plist is damaged")

// isTame reports whether decoding the plist takes bounded time and stack.
func isTame(data []byte) bool {
	if bytes.HasPrefix(data, []byte("bplist")) {
		return isTameBinary(data)
	}
	open := 0
	for _, bracket := range [...]string{"<array", "<dict", "(", "{"} {
		open += bytes.Count(data, []byte(bracket))
	}
	return open <= maxPlistBrackets
}
