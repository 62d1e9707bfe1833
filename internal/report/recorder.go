package report

import (
	"strings"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/process"
)

// Recorder builds the Launch of one process. It needs no lock: outside a real
// run, only one guest thread runs at a time.
//
// Most strings that it sees are views of guest memory or of a mapped file, and
// it clones each one that it keeps.
type Recorder struct {
	process    *process.Process
	imageNames map[*dyld.Image]string
	classes    classLog
	code       codeTable
	pointers   pointerWatch
	// imports names the pointers that were rebound, by their addresses.
	imports map[mem.Addr]string
	runLog
	changeLog
}

// Record starts to observe a process that has not been launched.
func Record(p *process.Process) *Recorder {
	r := &Recorder{process: p, imageNames: map[*dyld.Image]string{}, code: newCodeTable(), imports: map[mem.Addr]string{}}
	r.observeClasses()
	r.observeRuns()
	if p.Mode == process.Sandbox {
		r.observeEffects()
		r.observeSwizzles()
		p.Events.Loader.Loaded.Observe(func(e event.ImageRef) { r.pointers.due = append(r.pointers.due, e.Header) })
	}
	return r
}

// Finish tells what the process has done so far. Call it before the process is
// closed. The findings are left for the checks to add.
func (r *Recorder) Finish() *Launch {
	p := r.process
	l := &Launch{
		Root: strings.Clone(p.Plan.Root), Arch: p.Plan.Arch.String(), Platform: p.Plan.Platform.String(),
		MinOS: versionText(p.Plan.MinOS), OSVersion: versionText(p.OSVersion),
		Hosted: p.Plan.Executable == nil, Executed: p.Mode != process.Inspect,
		Images:   r.images(),
		Findings: []Finding{}, Notes: append([]string{}, p.Plan.Notes...),
	}
	if !l.Hosted && p.OSVersion != 0 && p.OSVersion < p.Plan.MinOS {
		l.Notes = append(l.Notes, "a device with version "+l.OSVersion+" would not start it, since it needs "+l.MinOS+" or later")
	}
	r.nameCode()
	r.prepareRuns()
	l.Realized = r.realized()
	r.finishSwizzles(l)
	r.finishRuns(l)
	l.Totals = l.sum()
	l.NotChecked = l.blindSpots(p.Plan.Arch.IsARM64(), p.Sysroot != nil)
	if p.Sandbox != nil && p.Sandbox.LeftWork() {
		l.NotChecked = append(l.NotChecked, NotChecked{What: "The rest of the queued work", Why: "there was more of it than the sandbox runs"})
	}
	return l
}

func (l *Launch) sum() (t Totals) {
	for i := range l.Images {
		image := &l.Images[i]
		if image.System {
			continue
		}
		t.Images++
		t.Classes += image.Classes
		t.Categories += image.Categories
		t.Protocols += image.Protocols
		t.NonLazyClasses += image.NonLazyClasses
		t.NonLazyCategories += image.NonLazyCategories
		t.SelectorRefs += image.SelectorRefs
		t.Rebases += image.Fixups.Rebases
		t.Binds += image.Fixups.Binds
		t.DirtyPages += image.Fixups.DirtyPages
	}
	for i := range l.Realized {
		if !l.Realized[i].System {
			t.Realized++
		}
	}
	for i := range l.Initializers {
		if l.Initializers[i].Kind == event.Load {
			t.LoadMethods++
		} else {
			t.Functions++
		}
		t.Instructions += l.Initializers[i].Instructions
	}
	return t
}

// blindSpots is what the launch itself could not see. Each check adds its own.
func (l *Launch) blindSpots(canExecute, hasSysroot bool) []NotChecked {
	spots := []NotChecked{}
	if !l.Executed && len(l.Initializers) > 0 {
		why := "execution is off, so they were listed and not run"
		if !canExecute {
			why = "only arm64 code runs in the sandbox, so they were listed and not run"
		}
		spots = append(spots, NotChecked{What: "What the initializers do", Why: why})
	}
	var placeholders []string
	for i := range l.Images {
		image := &l.Images[i]
		if image.Encrypted {
			spots = append(spots, NotChecked{
				What: "The Objective-C classes and code of " + image.Name, Subjects: []string{image.Path},
				Why: "it is encrypted, as App Store downloads are; use the build that was uploaded",
			})
		}
		if image.Kind == Placeholder {
			placeholders = append(placeholders, image.Path)
		}
	}
	if len(placeholders) > 0 {
		why := "they are Apple's and absent, so their symbols are assumed to exist (--sysroot checks them)"
		if hasSysroot {
			why = "the sysroot tells which symbols they export, but not what they do at launch"
		}
		spots = append(spots, NotChecked{What: "System libraries", Why: why, Subjects: placeholders})
	}
	return spots
}
