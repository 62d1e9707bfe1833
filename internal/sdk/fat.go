package sdk

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// Fat joins 64-bit Mach-O images into a fat file, as lipo does.
func Fat(images ...[]byte) ([]byte, error) {
	const (
		fatMagic   = 0xcafebabe
		thinMagic  = "\xcf\xfa\xed\xfe"
		headerSize = 32
		pageShift  = 14
		pageSize   = 1 << pageShift
	)
	file := make([]byte, pageSize)
	fields := []uint32{fatMagic, uint32(len(images))}
	for _, image := range images {
		if len(image) < headerSize || !bytes.HasPrefix(image, []byte(thinMagic)) {
			return nil, errors.New("only 64-bit Mach-O images can be slices of a fat file")
		}
		file = append(file, make([]byte, -len(file)&(pageSize-1))...)
		cpuType, cpuSubtype := binary.LittleEndian.Uint32(image[4:]), binary.LittleEndian.Uint32(image[8:])
		fields = append(fields, cpuType, cpuSubtype, uint32(len(file)), uint32(len(image)), pageShift)
		file = append(file, image...)
	}
	_, err := binary.Encode(file[:pageSize], binary.BigEndian, fields)
	return file, err
}
