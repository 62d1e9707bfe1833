package dyld

import (
	"fmt"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// candidate is a slice of a file that can be mapped.
type candidate struct {
	source *bundle.File
	slice  macho.Slice
	file   *macho.File
	static bool
	flaws  []event.MalformedImage
}

// inspect chooses a file's slice and tests it as dyld would. It gives both a
// candidate and a refusal if the only fault is one that does not hinder mapping.
func (op *operation) inspect(source *bundle.File, r role) (*candidate, *event.LibraryAttempt) {
	c := &candidate{source: source}
	if refusal := op.chooseSlice(c, r); refusal != nil {
		return nil, refusal
	}
	if refusal := op.parse(c, r); refusal != nil {
		return nil, refusal
	}
	build, fits := op.policy.buildOf(c.file)
	if !fits && (!c.static || len(c.file.Builds) > 0) {
		have, need := build.Platform.Title(), op.policy.platform.Title()
		refusal := refuse(event.WrongPlatform, "mach-o file (%s), but incompatible platform (have '%s', need '%s')", source.Path, have, need)
		refusal.Have, refusal.Need = []string{have}, []string{need}
		return nil, refusal
	}
	if refusal := op.checkMappable(c.file); refusal != nil {
		return nil, refusal
	}
	if !c.static {
		c.flaws = flawsOf(c.file, build)
	}
	if i := slices.IndexFunc(c.flaws, func(f event.MalformedImage) bool { return f.Fatal }); i >= 0 {
		return c, refuse(event.InvalidImage, "%s", c.flaws[i].Message)
	}
	return c, nil
}

func refuse(why event.Refusal, format string, args ...any) *event.LibraryAttempt {
	return &event.LibraryAttempt{Refusal: why, Reason: fmt.Sprintf(format, args...)}
}

// chooseSlice goes by architecture alone: if that slice is unfit, no other is tried.
func (op *operation) chooseSlice(c *candidate, r role) *event.LibraryAttempt {
	archs := op.policy.libraryArchs()
	preferred := archs
	if r == asNamed || r == asExecutable {
		// The user may have chosen the architecture. An archive may name none.
		preferred = slices.Concat([]macho.Arch{op.policy.arch}, archs, []macho.Arch{0})
	}
	var ok bool
	if c.slice, ok = macho.Pick(c.source.Slices, preferred...); ok {
		return nil
	}
	var have, need []string
	for _, slice := range c.source.Slices {
		have = append(have, slice.Arch.String())
	}
	for _, arch := range archs {
		need = append(need, arch.String())
	}
	what := "mach-o file, but is an incompatible architecture"
	if macho.Sniff(c.source.Data) == macho.KindFat {
		what = "fat file, but missing compatible architecture"
	}
	refusal := refuse(event.WrongArch, "%s (have '%s', need '%s')", what, strings.Join(have, ","), strings.Join(need, "' or '"))
	refusal.Have, refusal.Need = have, need
	return refusal
}

func (op *operation) parse(c *candidate, r role) *event.LibraryAttempt {
	var err error
	if c.static = c.source.IsStatic(); c.static {
		if r != asNamed || op.config.Link == nil {
			return refuse(event.NotALibrary, "a static library or object file, which only the linker can use")
		}
		var linked []byte
		if linked, err = op.config.Link(c.source, c.slice); err == nil {
			c.file, err = macho.Parse(linked)
		}
	} else {
		c.file, err = c.source.Image(c.slice)
	}
	switch {
	case err != nil:
		return refuse(event.InvalidImage, "%v", err)
	case r == asExecutable, c.file.Type == macho.TypeDylib:
	case r == asDependency:
		return refuse(event.NotALibrary, "cannot link against a mach-o file of type %v", c.file.Type)
	case c.file.Type == macho.TypeExecute && !op.policy.opensExecutables():
		return refuse(event.NotALibrary, "cannot dlopen a main executable")
	case !c.file.Type.Loadable():
		return refuse(event.NotALibrary, "unloadable mach-o file type %d", uint32(c.file.Type))
	}
	return nil
}

func (op *operation) checkMappable(file *macho.File) *event.LibraryAttempt {
	for i := range file.Segments {
		if s := &file.Segments[i]; s.Size > 0 && s.Addr%mem.PageSize != 0 {
			return refuse(event.InvalidImage, "segment '%s' does not start on a page", s.Name)
		}
	}
	switch {
	case file.VMSize > uint64(mem.Top/2):
		return refuse(event.InvalidImage, "segments span %#x bytes, more than the address space has", file.VMSize)
	case len(file.Dependencies) > MaxDependencies:
		return refuse(event.InvalidImage, "too many dependent dylibs (max %d)", MaxDependencies)
	case !op.config.KeepGoing && op.policy.decrypts() && file.Encrypted():
		return refuse(event.Undecryptable, "could not register fairplay decryption: only a device can run an encrypted image")
	}
	return nil
}

// flawsOf lists what dyld refuses from some SDK on.
func flawsOf(file *macho.File, build macho.Build) (flaws []event.MalformedImage) {
	add := func(flaw event.Flaw, subject string, fatal bool, message string) {
		flaws = append(flaws, event.MalformedImage{Flaw: flaw, Subject: subject, Fatal: fatal, Build: build, Message: message})
	}
	if !file.HasUUID && needsUUID(file, build) {
		add(event.NoUUID, "", true, "missing LC_UUID load command")
	}
	if len(file.Dependencies) == 0 && needsDependency(file, build) {
		add(event.NoDependency, "", true, "missing LC_LOAD_DYLIB (must link with at least libSystem.dylib)")
	}
	if s := file.Segment("__DATA_CONST"); s != nil && s.Flags&macho.SegmentReadOnly == 0 && needsReadOnlyDataConst(build) {
		add(event.WritableDataConst, s.Name, true, "__DATA_CONST segment missing SG_READ_ONLY flag")
	}
	for _, rpath := range repeats(file.Rpaths, func(rpath string) string { return rpath }) {
		add(event.RepeatedRpath, rpath, forbidsRepeats(build), "duplicate LC_RPATH '"+rpath+"'")
	}
	if !forbidsRepeats(build) {
		return flaws
	}
	for _, name := range repeats(file.Dependencies, func(d macho.Dependency) string { return d.Path }) {
		add(event.RepeatedDependency, name, true, "duplicate linked dylib '"+name+"'")
	}
	for _, name := range repeats(file.Segments, func(s macho.Segment) string { return s.Name }) {
		add(event.RepeatedSegment, name, true, "duplicate segment name '"+name+"'")
	}
	return flaws
}

// repeats gives each name that more than one of the items has, once.
func repeats[T any](items []T, nameOf func(T) string) (names []string) {
	counts := map[string]int{}
	for _, item := range items {
		name := nameOf(item)
		if counts[name]++; counts[name] == 2 {
			names = append(names, name)
		}
	}
	return names
}
