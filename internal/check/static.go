package check

// A linker loads an archive's member only to resolve a symbol. A message names no
// symbol, so a member that holds only categories is left out, unless -ObjC or
// -force_load asks for it.

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/link"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/report"
	"github.com/premain-go/premain/internal/system/index"
)

// droppedMethod is a method of a member that the linker leaves out.
type droppedMethod struct {
	member   *link.Member
	name     string
	selector string
}

// watchArchives applies needs-objc-flag.
func watchArchives(c *Checker) func() {
	return func() {
		var archives []*dyld.Image
		for _, image := range c.process.Images() {
			if !image.Static {
				continue
			}
			c.skipUnreadMembers(image)
			if slices.ContainsFunc(image.Source.Slices, func(s macho.Slice) bool { return s.Kind == macho.KindArchive }) {
				archives = append(archives, image)
			}
		}
		if len(archives) == 0 {
			return
		}
		survey := c.surveyMethods(archives)
		duplicates := sync.OnceValue(func() []string { return c.blanketDuplicates(archives) })
		for _, archive := range archives {
			c.reportDropped(archive, survey, duplicates)
		}
	}
}

func (c *Checker) skipUnreadMembers(image *dyld.Image) {
	var byReason groups[string, string]
	for _, member := range c.process.Linked(image).Members {
		if member.Skipped != "" {
			byReason.add(member.Skipped, member.Name)
		}
	}
	for why, members := range byReason.all() {
		c.skip(enumerate(members)+" in "+c.label(image.ImageRef), why, members...)
	}
}

// methodSurvey is what a link without -ObjC keeps and drops.
type methodSurvey struct {
	dropped map[*dyld.Image][]droppedMethod
	// kept has the selectors that something else defines.
	kept map[string]bool
	// inProgram has the category methods of the executable, by their full names.
	inProgram map[string]bool
}

func (c *Checker) surveyMethods(archives []*dyld.Image) methodSurvey {
	m := c.process.Mem
	s := methodSurvey{map[*dyld.Image][]droppedMethod{}, map[string]bool{}, map[string]bool{}}
	keep := func(image *dyld.Image, cls layout.Class, side layout.Side, list layout.MethodList) {
		for method := range list.All(m) {
			if s.kept[method.Name(m)] = true; image == c.process.Loader.Main() {
				s.inProgram[side.MethodName(c.className(cls), method.Name(m))] = true
			}
		}
	}
	c.eachClass(func(image *dyld.Image, cls layout.Class) {
		for _, side := range bothSides {
			keep(image, cls, side, ownMethods(m, cls, side))
		}
	})
	unused := c.unusedMembers(archives)
	c.eachCategory(func(image *dyld.Image, category layout.Category, cls layout.Class) {
		if cls == 0 {
			return
		}
		member := c.process.MemberAt(image, mem.Addr(category))
		for _, side := range bothSides {
			if !unused[member] {
				keep(image, cls, side, category.Methods(m, side))
				continue
			}
			for method := range category.Methods(m, side).All(m) {
				selector := method.Name(m)
				s.dropped[image] = append(s.dropped[image], droppedMethod{member, side.MethodName(c.className(cls), selector), selector})
				if _, ok := c.systemMethod(half{cls, side}, selector); ok {
					s.kept[selector] = true
				}
			}
		}
	})
	return s
}

// unusedMembers are those that a link without -ObjC leaves out. With no executable
// to tell which symbols are used, that is only certain of those that define none.
func (c *Checker) unusedMembers(archives []*dyld.Image) map[*link.Member]bool {
	var used []string
	for _, image := range c.process.Images() {
		if c.process.Plan.Executable != nil {
			used = append(used, importsOf(image)...)
		}
	}
	unused := map[*link.Member]bool{}
	for _, archive := range archives {
		linked := c.process.Linked(archive)
		for i, pulled := range linked.Pulled(used...) {
			unused[&linked.Members[i]] = linked.Members[i].NeedsObjCFlag() || c.process.Plan.Executable != nil && !pulled
		}
	}
	return unused
}

func (c *Checker) reportDropped(archive *dyld.Image, survey methodSurvey, duplicates func() []string) {
	var byMember groups[*link.Member, droppedMethod]
	undefined := map[string]droppedMethod{}
	for _, d := range survey.dropped[archive] {
		if byMember.add(d.member, d); !survey.kept[d.selector] && d.selector != "load" {
			undefined[d.selector] = d
		}
	}
	senders, missed := c.sendersOf(undefined, archive)
	var items []evidence
	members := c.process.Linked(archive).Members
	for i := range members {
		methods := byMember.items[&members[i]]
		// An executable that has them all was linked with the flag.
		isLinked := len(methods) > 0 && !slices.ContainsFunc(methods, func(d droppedMethod) bool { return !survey.inProgram[d.name] })
		if !missed[&members[i]] && (!members[i].NeedsObjCFlag() || isLinked) {
			continue
		}
		var names []string
		for _, d := range methods {
			names = append(names, d.name)
		}
		items = append(items, evidence{members[i].Name, strings.TrimSuffix(members[i].Name+": "+strings.Join(distinct(names), ", "), ": ")})
	}
	if len(items) == 0 {
		return
	}
	name := c.label(archive.ImageRef)
	f := report.Finding{
		Rule: NeedsObjCFlag, Severity: report.Note, Images: namesOf(archive.ImageRef),
		Fix: "Add -ObjC to Other Linker Flags (OTHER_LDFLAGS) of the target that links " + name + ". CocoaPods adds it by itself, and SwiftPM does not.",
	}
	f.Subjects, f.Details = unzip(items)
	f.Message = fmt.Sprintf("In %s, %s %s categories, and no symbol that a program refers to. Without -ObjC the linker leaves %s out, and a call of those methods raises \"unrecognized selector\".",
		name, some(f.Subjects, "member", "members"), plural(len(items), "holds", "hold"), plural(len(items), "it", "them"))
	for sender, sent := range senders.all() {
		f.Severity, f.Images = report.Warning, append(f.Images, sender.Name)
		f.Message += fmt.Sprintf(" %s sends %s, which nothing else defines.", c.label(sender.ImageRef), enumerate(distinct(sent)))
	}
	if clashes := duplicates(); len(clashes) > 0 {
		f.Message += fmt.Sprintf(" But -ObjC applies to all the archives, and the link would then fail with %d duplicate %s.", len(clashes), plural(len(clashes), "symbol", "symbols"))
		f.Details = append(f.Details, clashes...)
		f.Fix = "In place of -ObjC, add -force_load and the path of " + name + " to Other Linker Flags (OTHER_LDFLAGS), or remove the duplicates first."
	}
	c.add(f)
}

// sendersOf finds the other images that refer to the selectors of some methods. It
// gives the names of those methods, and their members.
func (c *Checker) sendersOf(methods map[string]droppedMethod, archive *dyld.Image) (senders groups[*dyld.Image, string], members map[*link.Member]bool) {
	m := c.process.Mem
	members = map[*link.Member]bool{}
	for image, img := range c.objcImages() {
		if image == archive || len(methods) == 0 {
			continue
		}
		// The runtime has been through these references, and has told of any damage.
		_ = mem.Try(func() {
			for sel := range img.Entries(m, objc.SelectorRefs) {
				if d, ok := methods[layout.Sel(sel).Name(m)]; ok && !usesSystemMethod(image, d.selector) {
					senders.add(image, d.name)
					members[d.member] = true
				}
			}
		})
	}
	return senders, members
}

// usesSystemMethod reports whether an image imports a system class that has a
// method, to which its messages may then be going.
func usesSystemMethod(image *dyld.Image, selector string) bool {
	for _, symbol := range importsOf(image) {
		name, isClass := strings.CutPrefix(symbol, classSymbol)
		if class, known := index.For(macho.IOS).Class(name); isClass && known {
			_, onInstances := class.Lookup(selector, false)
			if _, onClass := class.Lookup(selector, true); onInstances || onClass {
				return true
			}
		}
	}
	return false
}

func importsOf(image *dyld.Image) (symbols []string) {
	if image.File == nil {
		return nil
	}
	if fixups, err := image.File.Fixups(); err == nil {
		for _, imported := range fixups.Imports {
			symbols = append(symbols, imported.Name)
		}
	}
	return symbols
}

// blanketDuplicates are the symbols that two archives define in members which -ObjC loads.
func (c *Checker) blanketDuplicates(archives []*dyld.Image) (lines []string) {
	type place struct {
		archive *dyld.Image
		member  string
	}
	first := map[string]place{}
	for _, archive := range archives {
		for _, member := range c.process.Linked(archive).Members {
			if !member.LoadedByObjCFlag() {
				continue
			}
			for _, symbol := range member.Defined {
				if other, taken := first[symbol]; !taken {
					first[symbol] = place{archive, member.Name}
				} else if other.archive != archive {
					lines = append(lines, fmt.Sprintf("-ObjC would duplicate %s: %s(%s) and %s(%s)",
						symbol, c.label(other.archive.ImageRef), other.member, c.label(archive.ImageRef), member.Name))
				}
			}
		}
	}
	return distinct(lines)
}
