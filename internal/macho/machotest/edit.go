// Package machotest rewrites linked Mach-O files into forms that ld64.lld
// cannot emit. It is for tests only.
//
//	data, err := machotest.Rewrite(data,
//		machotest.SetDependency("libA.dylib", macho.DependencyUpward),
//		machotest.Chain(macho.PointerARM64EUserland24, 3))
//
// Edits that add or grow a load command need room after the commands: link with
// -headerpad 0x400. A code signature is left as it was, and so becomes invalid.
package machotest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/macho"
)

var le = binary.LittleEndian

// An Edit is one change to a file.
type Edit func(*editor) error

type editor struct {
	file     *macho.File // the file before this edit
	data     []byte
	commands [][]byte
}

// Rewrite returns a copy of a thin file with the edits made, in order. Only the
// last may leave it invalid.
func Rewrite(data []byte, edits ...Edit) ([]byte, error) {
	for _, edit := range edits {
		f, err := macho.Parse(data)
		if err != nil {
			return nil, err
		}
		e := &editor{file: f, data: bytes.Clone(data)}
		for c := range f.Commands() {
			e.commands = append(e.commands, bytes.Clone(c.Data))
		}
		if err := edit(e); err != nil {
			return nil, err
		}
		if err := e.writeCommands(); err != nil {
			return nil, err
		}
		data = e.data
	}
	return data, nil
}

// RewriteFile edits a file in place.
func RewriteFile(path string, edits ...Edit) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if data, err = Rewrite(data, edits...); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return os.WriteFile(path, data, 0o755)
}

func (e *editor) writeCommands() error {
	room := e.file.Segment("__TEXT").FileSize
	for _, s := range e.file.Sections {
		if s.Data != nil {
			room = min(room, s.Offset)
		}
	}
	all := slices.Concat(e.commands...)
	if uint64(macho.HeaderSize+len(all)) > room {
		return errors.New("no room for the load commands: link with -headerpad 0x400")
	}
	clear(e.data[macho.HeaderSize:room])
	copy(e.data[macho.HeaderSize:], all)
	le.PutUint32(e.data[16:], uint32(len(e.commands)))
	le.PutUint32(e.data[20:], uint32(len(all)))
	return nil
}

func is(command []byte, cmds ...macho.Cmd) bool {
	return slices.Contains(cmds, macho.Cmd(le.Uint32(command)))
}

func (e *editor) find(cmds ...macho.Cmd) []byte {
	for _, c := range e.commands {
		if is(c, cmds...) {
			return c
		}
	}
	return nil
}

func (e *editor) remove(cmds ...macho.Cmd) {
	e.commands = slices.DeleteFunc(e.commands, func(c []byte) bool { return is(c, cmds...) })
}

func (e *editor) segment(name string) []byte {
	for _, c := range e.commands {
		if is(c, macho.CmdSegment64) && string(bytes.TrimRight(c[8:24], "\x00")) == name {
			return c
		}
	}
	return nil
}

// appendTable adds a table to the end of __LINKEDIT.
func (e *editor) appendTable(table []byte) (offset, size uint32) {
	e.data = append(e.data, make([]byte, -len(e.data)&7)...)
	offset = uint32(len(e.data))
	e.data = append(e.data, table...)
	c := e.segment("__LINKEDIT")
	fileSize := uint64(len(e.data)) - le.Uint64(c[40:])
	le.PutUint64(c[48:], fileSize)
	le.PutUint64(c[32:], (fileSize+0x3fff)&^0x3fff)
	return offset, uint32(len(table))
}

// AddCommand appends a load command, such as one from [macho.EncodeCommand].
func AddCommand(command []byte) Edit {
	return func(e *editor) error {
		e.commands = append(e.commands, command)
		return nil
	}
}

// RemoveCommands drops every load command of these kinds.
func RemoveCommands(cmds ...macho.Cmd) Edit {
	return func(e *editor) error {
		e.remove(cmds...)
		return nil
	}
}

// AddRpath appends an LC_RPATH, even if it repeats another.
func AddRpath(path string) Edit { return AddCommand(macho.EncodeCommand(macho.CmdRpath, path, 12)) }

// AddEnvironment appends an LC_DYLD_ENVIRONMENT.
func AddEnvironment(setting string) Edit {
	return AddCommand(macho.EncodeCommand(macho.CmdDyldEnvironment, setting, 12))
}

// AddAll makes many additions as one edit, which spares reading the file again for each.
func AddAll(additions ...Edit) Edit {
	return func(e *editor) (err error) {
		for _, add := range additions {
			err = errors.Join(err, add(e))
		}
		return err
	}
}

// AddDependency appends a dependency, even if it repeats another.
func AddDependency(path string, flags macho.DependencyFlags) Edit {
	return AddCommand(dependencyCommand(macho.Dependency{Path: path, Flags: flags}))
}

// SetDependency sets the flags of the first dependency whose path ends in suffix.
func SetDependency(suffix string, flags macho.DependencyFlags) Edit {
	return func(e *editor) error {
		rest := e.file.Dependencies
		for i, c := range e.commands {
			if !is(c, macho.CmdLoadDylib, macho.CmdLoadWeakDylib, macho.CmdReexportDylib, macho.CmdLoadUpwardDylib) {
				continue
			}
			if d := rest[0]; strings.HasSuffix(d.Path, suffix) {
				d.Flags = flags
				e.commands[i] = dependencyCommand(d)
				return nil
			}
			rest = rest[1:]
		}
		return fmt.Errorf("no dependency ends in %q", suffix)
	}
}

// dependencyCommand uses the newer form only for flags that need it, as Apple's linker does.
func dependencyCommand(d macho.Dependency) []byte {
	current, compatible := uint32(d.CurrentVersion), uint32(d.CompatibilityVersion)
	cmd, ok := map[macho.DependencyFlags]macho.Cmd{
		0:                        macho.CmdLoadDylib,
		macho.DependencyWeak:     macho.CmdLoadWeakDylib,
		macho.DependencyReexport: macho.CmdReexportDylib,
		macho.DependencyUpward:   macho.CmdLoadUpwardDylib,
	}[d.Flags]
	if ok {
		return macho.EncodeCommand(cmd, d.Path, 24, 2, current, compatible)
	}
	return macho.EncodeCommand(macho.CmdLoadDylib, d.Path, 28, macho.DylibUseMarker, current, compatible, uint32(d.Flags))
}

// SetBuilds replaces the file's platforms and their versions.
func SetBuilds(builds ...macho.Build) Edit {
	return func(e *editor) error {
		e.remove(macho.CmdBuildVersion, macho.CmdVersionMinMacOS, macho.CmdVersionMinIOS,
			macho.CmdVersionMinTVOS, macho.CmdVersionMinWatchOS)
		for _, b := range builds {
			e.commands = append(e.commands,
				macho.EncodeCommand(macho.CmdBuildVersion, "", uint32(b.Platform), uint32(b.MinOS), uint32(b.SDK), 0))
		}
		return nil
	}
}

// SetSDK changes the SDK version and keeps the platform and minimum OS.
func SetSDK(sdk macho.Version) Edit {
	return func(e *editor) error {
		b := e.file.Build()
		b.SDK = sdk
		return SetBuilds(b)(e)
	}
}

// SetArch changes the header's architecture, and nothing else.
func SetArch(arch macho.Arch) Edit {
	return func(e *editor) error {
		subtype := arch.Subtype()
		if arch == macho.ARM64E {
			subtype |= 0x80000000 // the pointer authentication ABI is versioned
		}
		le.PutUint32(e.data[4:], arch.CPU())
		le.PutUint32(e.data[8:], subtype)
		return nil
	}
}

// SetSegmentFlags replaces a segment's flags, such as [macho.SegmentReadOnly].
func SetSegmentFlags(name string, flags uint32) Edit {
	return func(e *editor) error {
		c := e.segment(name)
		if c == nil {
			return fmt.Errorf("no segment %s", name)
		}
		le.PutUint32(c[68:], flags)
		return nil
	}
}

// Encrypt sets cryptid 1 and scrambles the sections of __TEXT, as the App Store does.
func Encrypt() Edit {
	return func(e *editor) error {
		text := e.file.Segment("__TEXT")
		start := text.FileSize
		for _, s := range text.Sections {
			if s.Data != nil {
				start = min(start, s.Offset)
			}
		}
		for i := start; i < text.FileSize; i++ {
			e.data[i] ^= byte(i*0x9e3779b1>>13) | 1
		}
		e.remove(macho.CmdEncryptionInfo64)
		return AddCommand(macho.EncodeCommand(macho.CmdEncryptionInfo64, "", uint32(start), uint32(text.FileSize-start), 1, 0))(e)
	}
}
