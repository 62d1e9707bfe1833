package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/report"
)

// What a summary has room for.
const (
	shownImages          = 12
	shownSystemLibraries = 5
)

func (p *page) images(l *report.Launch) {
	var own []*report.Image
	for i := range l.Images {
		if !l.Images[i].System {
			own = append(own, &l.Images[i])
		}
	}
	system := len(l.Images) - len(own)
	p.heading("Images", number(len(own))+", plus "+count(system, "system library")+", in load order")
	p.imageTable(l, own)
	if !p.Verbose {
		p.prose(2, faint.of("System: "), faint.of(p.list(systemNames(l), shownSystemLibraries)))
		return
	}
	for _, image := range own {
		p.imageDetails(image)
	}
	p.line(0)
	p.line(2, bold.of("System libraries"))
	var rows [][]span
	for _, image := range l.Images {
		if image.System {
			rows = append(rows, []span{faint.of(when(image.Kind == report.Builtin, "built in")), plain.of(image.Path)})
		}
	}
	p.table(4, "ll", rows)
}

// systemNames has the frameworks first, since they are what people recognize.
func systemNames(l *report.Launch) []string {
	var frameworks, dylibs []string
	for _, image := range l.Images {
		switch name, isDylib := strings.CutSuffix(image.Name, ".dylib"); {
		case !image.System:
		case isDylib:
			name, _, _ = strings.Cut(name, ".")
			dylibs = append(dylibs, name)
		default:
			frameworks = append(frameworks, name)
		}
	}
	return append(frameworks, dylibs...)
}

// imageRow is the numbers of one image, or of several together.
type imageRow struct{ classes, categories, fixups, pages, dirtyBytes int }

func (r *imageRow) add(image *report.Image) {
	r.classes += image.Classes
	r.categories += image.Categories
	r.fixups += image.Fixups.Rebases + image.Fixups.Binds
	r.pages += image.Fixups.DirtyPages
	r.dirtyBytes += image.Fixups.DirtyPages * image.Fixups.PageSize
}

func (r imageRow) cells(color ink, name, remark string) []span {
	return []span{
		color.of(name), color.of(number(r.classes)), color.of(number(r.categories)), color.of(number(r.fixups)),
		color.of(number(r.pages)), faint.of(number(r.dirtyBytes>>10) + " KiB"), cyan.of(remark),
	}
}

// imageTable folds the images that dirty the fewest pages into one row.
func (p *page) imageTable(l *report.Launch, own []*report.Image) {
	if len(own) == 0 {
		return
	}
	costliest := slices.Clone(own)
	slices.SortStableFunc(costliest, func(a, b *report.Image) int { return cmp.Compare(b.Fixups.DirtyPages, a.Fixups.DirtyPages) })
	shown := map[*report.Image]bool{}
	for _, image := range costliest[:p.shown(len(own), shownImages)] {
		shown[image] = true
	}

	rows := [][]span{{{}, faint.of("classes"), faint.of("categories"), faint.of("fixups"), faint.of("dirty pages")}}
	var rest, total imageRow
	for _, image := range own {
		total.add(image)
		if !shown[image] {
			rest.add(image)
			continue
		}
		var row imageRow
		row.add(image)
		rows = append(rows, row.cells(plain, image.Name, remarks(image)))
	}
	if hidden := len(own) - len(shown); hidden > 0 {
		rows = append(rows, rest.cells(faint, "… "+number(hidden)+" smaller ones", ""))
	}
	if l.Totals.Images > 1 {
		rows = append(rows, total.cells(bold, "total", ""))
	}
	p.fitImageTable(rows)
}

// fitImageTable leaves out the categories and the count of pages if the terminal
// has no room for them.
func (p *page) fitImageTable(rows [][]span) {
	const numbers = 56 // the width of the indent and of the five columns of numbers
	var names, remarks int
	for _, row := range rows[1:] {
		names, remarks = max(names, row[0].width()), max(remarks, row[len(row)-1].width())
	}
	if p.Verbose || p.Width == 0 || names+numbers+remarks <= p.Width {
		p.table(2, "lrrrrrl", rows)
		return
	}
	p.folded = true
	rows[0] = append(rows[0], faint.of("dirty"))
	for i, row := range rows {
		rows[i] = slices.Concat(row[:2], row[3:4], row[5:])
	}
	p.table(2, "lrrrl", rows)
}

func remarks(image *report.Image) string {
	return phrases(
		when(image.Kind == report.Static, "static"), when(image.Encrypted, "encrypted"), when(image.Inserted, "inserted"),
		when(image.Opened, "by dlopen"), when(image.Delayed, "delay-init"),
	)
}

func (p *page) imageDetails(image *report.Image) {
	p.line(0)
	p.line(2, bold.of(image.Name), plain.of("  "+image.Path))
	var rows [][]span
	add := func(label, text string) {
		if text != "" {
			rows = append(rows, []span{faint.of(label), plain.of(text)})
		}
	}
	add("kind", phrases(string(image.Kind), when(image.LoadedBy != "", "loaded by "+image.LoadedBy)))
	add("install name", image.InstallName)
	add("build", phrases(when(image.MinOS != "", "minimum OS "+image.MinOS), when(image.SDK != "", "SDK "+image.SDK), when(image.UUID != "", "UUID "+image.UUID)))
	add("fixups", phrases(count(image.Fixups.Rebases, "rebase"), count(image.Fixups.Binds, "bind"))+" ("+image.Fixups.Format+")")
	add("Objective-C", phrases(
		some(image.Classes, "class")+when(image.NonLazyClasses > 0, " ("+number(image.NonLazyClasses)+" non-lazy)"),
		some(image.Categories, "category")+when(image.NonLazyCategories > 0, " ("+number(image.NonLazyCategories)+" non-lazy)"),
		some(image.Protocols, "protocol"), some(image.SelectorRefs, "selector reference"),
	))
	for i, d := range image.Dependencies {
		how := phrases(
			when(d.Weak, "weak"), when(d.Reexport, "re-exported"), when(d.Upward, "upward"),
			when(d.DelayInit, "delay-init"), when(d.Image == "", "not loaded"),
		)
		add(when(i == 0, "links"), d.InstallName+when(how != "", " ("+how+")"))
	}
	p.table(4, "ll", rows)
}
