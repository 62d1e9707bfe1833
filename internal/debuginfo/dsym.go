package debuginfo

import (
	"debug/dwarf"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/macho"
)

// dsym is one slice of the file in a dSYM bundle: a Mach-O file with the image's UUID,
// its whole symbol table and its DWARF, but none of its code.
type dsym struct {
	name string
	file *macho.File
	read func() *table
}

func isDSYMPath(name string) bool {
	lower := strings.ToLower(path.Base(name))
	return path.Base(path.Dir(name)) == "DWARF" || strings.HasSuffix(lower, ".zip") && strings.Contains(lower, "dsym")
}

func readDSYM(file *bundle.File) (sources []source, _ error) {
	slices, err := macho.Slices(file.Data)
	if errors.Is(err, macho.ErrNotMachO) {
		return nil, errOtherFormat{errors.New("it is neither a .dSYM bundle nor the Mach-O file in one")}
	} else if err != nil {
		return nil, err
	}
	for _, slice := range slices {
		if slice.Kind != macho.KindDSYM && slice.Kind != macho.KindThin {
			continue
		}
		// A binary that was not stripped serves too: it has the same UUID.
		parsed, err := macho.Parse(slice.Data)
		if err != nil {
			return nil, err
		}
		d := &dsym{name: file.Name, file: parsed}
		d.read = sync.OnceValue(d.readTable)
		sources = append(sources, d)
	}
	return sources, nil
}

func (d *dsym) table() *table { return d.read() }

func (d *dsym) match(name string, file *macho.File) (ok bool, mismatch string) {
	switch {
	case file.HasUUID && d.file.UUID == file.UUID:
		return true, ""
	case d.name != name || d.file.Arch != file.Arch:
		return false, ""
	}
	return false, fmt.Sprintf("the dSYM of %s is of another build, and was not used: it has the UUID %v, and the binary has %v", name, d.file.UUID, file.UUID)
}

func (d *dsym) readTable() *table {
	t := &table{}
	for _, s := range d.file.Symbols() {
		if n := int(s.Section); s.Kind() == macho.SymbolSection && n > 0 && n <= len(d.file.Sections) && !isLabel(s.Name) {
			// A symbol has no size, and reaches to the next.
			section := &d.file.Sections[n-1]
			t.symbols = append(t.symbols, extent{s.Value, section.Addr + section.Size, s.Name})
		}
	}
	if err := d.readUnits(t); err != nil {
		t.damage = fmt.Errorf("the dSYM of %s is damaged, so some origins are missing: %w", d.name, err)
	}
	sortExtents(t.symbols)
	sortExtents(t.files)
	return t
}

// isLabel reports a name that the assembler made up.
func isLabel(name string) bool { return name == "" || strings.HasPrefix(name, "ltmp") }

// readUnits reads the code ranges of each compile unit, and nothing below the unit.
func (d *dsym) readUnits(t *table) (err error) {
	// Package dwarf is not hardened against damaged input.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	if d.file.Section("__DWARF", "__debug_info") == nil {
		return nil
	}
	data, err := dwarf.New(d.section("abbrev"), nil, nil, d.section("info"), nil, nil, d.section("ranges"), d.section("str"))
	if err != nil {
		return err
	}
	for _, name := range []string{"addr", "line_str", "str_offsets", "rnglists"} {
		if err := data.AddSection(".debug_"+name, d.section(name)); err != nil {
			return err
		}
	}
	for reader := data.Reader(); ; reader.SkipChildren() {
		unit, err := reader.Next()
		if unit == nil {
			return err
		}
		ranges, err := data.Ranges(unit)
		if err != nil {
			return err
		}
		name, _ := unit.Val(dwarf.AttrName).(string)
		if folder, _ := unit.Val(dwarf.AttrCompDir).(string); !path.IsAbs(name) {
			name = path.Join(folder, name)
		}
		for _, r := range ranges {
			t.files = append(t.files, extent{r[0], r[1], name})
		}
	}
}

// section finds DWARF's .debug_NAME, whose name Mach-O cuts at 16 bytes.
func (d *dsym) section(name string) []byte {
	name = "__debug_" + name
	if s := d.file.Section("__DWARF", name[:min(len(name), 16)]); s != nil {
		return s.Data
	}
	return nil
}
