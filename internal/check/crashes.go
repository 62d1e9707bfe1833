package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/report"
)

// watchCrashes applies load-crash. The sandbox has already told the crashes that a
// device would have from those that follow from something made up.
func watchCrashes(c *Checker) func() {
	return func() {
		var stopped []string
		for _, i := range slices.Concat(c.ran().Initializers, c.ran().Later) {
			switch {
			case i.Outcome == event.Stopped:
				stopped = append(stopped, i.Name)
			case i.Outcome == event.Crashed && i.Kind != event.Call:
				c.add(crashFinding(&i))
			}
		}
		if len(stopped) > 0 {
			c.skip("The rest of the code that was stopped", "the sandbox could not run it to its end; premain launch gives each cause", distinct(stopped)...)
		}
	}
}

func crashFinding(i *report.Initializer) report.Finding {
	cause := strings.TrimSuffix(i.Cause, ".")
	f := report.Finding{
		Rule: LoadCrash, Severity: report.Error, Images: []string{i.Image}, Subjects: []string{i.Name},
		Message: i.Name + " in " + i.Image + " crashes before main: " + cause + ".",
		Fix:     "Mend the code at the top of the backtrace, or move the work to after launch. If the code is a vendor's, send them this backtrace.",
	}
	if i.Kind == event.Queued {
		// By then the app's own code has run on a device, and may have prevented it.
		f.Severity, f.Subjects = report.Warning, []string{cmp.Or(i.QueuedBy, i.Name)}
		f.Message = "Work that " + cmp.Or(i.QueuedBy, "an initializer") + " queues in " + i.Image + " crashes: " + cause + "."
	}
	if strings.Contains(cause, "unrecognized selector") {
		f.Fix = "Implement the method. If it is in a category of a static library, add -ObjC to Other Linker Flags, or link the library that has it."
	}
	for _, frame := range i.OwnFrames() {
		f.Details = append(f.Details, frame.Function+" in "+frame.Image)
	}
	return f
}
