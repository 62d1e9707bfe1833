package libsystem

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// A DIR is the whole directory as it was when opened, in guest memory: the offset
// of the next entry, then the entries, then one of no length.
const (
	firstEntry = 8

	entryLength     = 16
	entryNameLength = 18
	entryType       = 20
	entryName       = 21
	// entrySize is sizeof(struct dirent), which a program may copy whole.
	entrySize = 1048
)

func (l *Library) directoryFuncs() builtin.Funcs {
	funcs := builtin.Funcs{
		"opendir":   l.opendir,
		"readdir":   func(t *cpu.Thread) error { return t.ReturnPtr(nextEntry(t)) },
		"readdir_r": readdirR,
		"telldir":   func(t *cpu.Thread) error { return t.Return(t.Mem.U64(t.Ptr(0))) },
		"seekdir":   func(t *cpu.Thread) error { t.Mem.SetU64(t.Ptr(0), t.Arg(1)); return nil },
		"rewinddir": func(t *cpu.Thread) error { t.Mem.SetU64(t.Ptr(0), 0); return nil },
		"closedir":  func(t *cpu.Thread) error { t.Free(t.Ptr(0)); return t.Return(0) },
	}
	return withAliases(funcs, "", wideInodes, "opendir", "readdir", "readdir_r", "telldir", "seekdir", "rewinddir")
}

func (l *Library) opendir(t *cpu.Thread) error {
	entries, err := l.host.ReadDir(l.pathArg(t, 0))
	if err != nil {
		return failWith(t, 0, err)
	}
	names, kinds, size := []string{".", ".."}, []int{kindDirectory, kindDirectory}, firstEntry+entrySize
	for _, entry := range entries {
		names, kinds = append(names, entry.Name()), append(kinds, kindOf(entry.Type()))
	}
	lengthOf := func(name string) int { return mem.RoundUp(entryName+len(name)+1, 8) }
	for _, name := range names {
		size += lengthOf(name)
	}
	dir := t.Alloc(uint64(size))
	at := dir + firstEntry
	for i, name := range names {
		// The inode is made up, but not 0, which marks a deleted entry.
		t.Mem.SetU64(at, uint64(i+1))
		t.Mem.SetU16(at+entryLength, uint16(lengthOf(name)))
		t.Mem.SetU16(at+entryNameLength, uint16(len(name)))
		t.Mem.SetU8(at+entryType, uint8(kinds[i]>>kindShift))
		t.Mem.SetCString(at+entryName, name)
		at += mem.Addr(lengthOf(name))
	}
	return t.ReturnPtr(dir)
}

func nextEntry(t *cpu.Thread) mem.Addr {
	dir := t.Ptr(0)
	entry := dir + firstEntry + t.Mem.Ptr(dir)
	length := mem.Addr(t.Mem.U16(entry + entryLength))
	if length == 0 {
		return 0
	}
	t.Mem.SetPtr(dir, t.Mem.Ptr(dir)+length)
	return entry
}

func readdirR(t *cpu.Thread) error {
	entry := nextEntry(t)
	if entry != 0 {
		t.Mem.Copy(t.Ptr(1), entry, uint64(t.Mem.U16(entry+entryLength)))
		entry = t.Ptr(1)
	}
	t.Mem.SetPtr(t.Ptr(2), entry)
	return t.Return(0)
}
