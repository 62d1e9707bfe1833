package libsystem

import (
	"encoding/binary"
	"time"
)

// posixZone is the time zone of a rule such as "EST5EDT,M3.2.0,M11.1.0". Go
// reads such rules only from the end of a zone file, so this makes the smallest
// file that has one. A rule that makes no sense gives UTC, as in C.
func posixZone(rule string) *time.Location {
	const name = "UTC\x00"
	block := append([]byte("TZif2"), make([]byte, 15+4*4)...)
	block = binary.BigEndian.AppendUint32(block, 1)
	block = binary.BigEndian.AppendUint32(block, uint32(len(name)))
	block = append(append(block, make([]byte, 6)...), name...)
	location, err := time.LoadLocationFromTZData(rule, []byte(string(block)+string(block)+"\n"+rule+"\n"))
	if err != nil {
		return time.UTC
	}
	return location
}
