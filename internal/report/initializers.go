package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
)

// runID counts from 1 all the code that was run or listed, as the sandbox does.
// Zero is none.
type runID int

// run is an initializer, queued work or a call. Functions get their names last,
// so that each symbol table is read once.
type run struct {
	Initializer
	// code is nil if the name is known.
	code *code
	// hidden marks the code of a built-in library.
	hidden   bool
	later    bool
	queuedBy runID
	effectLog
}

type runLog struct {
	runs     []*run
	queuedBy map[int]runID
	// launching counts the initializers that have begun and not ended.
	launching int
}

func (r *Recorder) currentID() runID {
	if r.process.Sandbox == nil {
		return 0
	}
	return runID(r.process.Sandbox.Current())
}

// run gives a blank for no run, so that what happens between runs goes nowhere.
func (r *Recorder) run(id runID) *run {
	if id == 0 {
		return new(run)
	}
	return r.runs[id-1]
}

func (r *Recorder) current() *run { return r.run(r.currentID()) }

func (r *Recorder) observeRuns() {
	r.queuedBy = map[int]runID{}
	events := &r.process.Events.Process
	events.InitializerBegan.Observe(func(e event.Initializer) {
		r.began(e)
		r.launching++
	})
	events.InitializerEnded.Observe(func(e event.InitializerEnded) {
		r.ended(e)
		r.launching--
	})
	events.LaterBegan.Observe(r.began)
	events.LaterEnded.Observe(r.ended)
}

func (r *Recorder) began(e event.Initializer) {
	entry := &run{Initializer: Initializer{Kind: e.Kind, Outcome: event.Stopped, Cause: "it was still waiting when nothing else was left to run"}}
	if image := r.process.Loader.ImageAt(e.Image); image != nil && !image.System {
		entry.Image, entry.Offset = r.nameOf(image), uint64(e.Addr-image.Header)
	} else {
		entry.hidden = e.Kind != event.Call
	}
	switch e.Kind {
	case event.Load:
		entry.Name = "+[" + e.Owner() + " load]"
	case event.Call:
		entry.Name, entry.later = e.Message, true
	case event.Queued:
		entry.Awaited = r.launching > 0
		entry.code, entry.queuedBy, entry.later = r.codeAt(e.Addr), r.queuedBy[e.Work], !entry.Awaited
		// Such as a block that sends performSelector:'s message.
		entry.hidden = entry.hidden && entry.queuedBy == 0
	case event.Function:
		entry.code = r.codeAt(e.Addr)
	}
	r.runs = append(r.runs, entry)
	r.pointers.watch(r.process)
}

func (r *Recorder) ended(e event.InitializerEnded) {
	entry := r.runs[len(r.runs)-1]
	if id := r.currentID(); id != 0 {
		entry = r.run(id)
		r.noteRebindings(entry, e.Instructions)
	}
	entry.Outcome, entry.Instructions, entry.Cause = e.Outcome, e.Instructions, kept(e.Cause)
	entry.Backtrace = r.backtrace(e.Backtrace)
}

// maxFrames is how many frames are kept of each end of a long backtrace.
const maxFrames = 16

func (r *Recorder) backtrace(addrs []mem.Addr) (frames []Frame) {
	if len(addrs) > 2*maxFrames {
		addrs = append(addrs[:maxFrames:maxFrames], addrs[len(addrs)-maxFrames:]...)
	}
	for _, frame := range r.process.Frames(addrs) {
		if frame.Addr == r.process.Machine.ReturnAddress() {
			continue
		}
		image := r.process.Loader.ImageAt(frame.Addr)
		if frame.Function == "" && image != nil {
			if start := r.process.Loader.Symbolize(frame.Addr - 1).Addr; r.compiledAs(image, start) != "" {
				frame.Function, frame.Offset = r.compiledAs(image, start), uint64(frame.Addr-start)
			}
		}
		frames = append(frames, Frame{
			Image: strings.Clone(frame.Image), Function: strings.Clone(frame.String()), System: image == nil || image.System,
		})
	}
	return frames
}

// finishRuns needs the names of code, and the swizzles among the effects.
func (r *Recorder) finishRuns(l *Launch) {
	l.Initializers, l.Later = []Initializer{}, []Initializer{}
	for _, entry := range r.runs {
		entry.QueuedBy = r.run(entry.queuedBy).Name
		entry.finishEffects()
		switch {
		case entry.hidden:
		case entry.Kind == event.Queued || entry.Kind == event.Call:
			l.Later = append(l.Later, entry.Initializer)
		default:
			l.Initializers = append(l.Initializers, entry.Initializer)
		}
	}
}

// prepareRuns names the runs, and drops what an earlier Finish derived.
func (r *Recorder) prepareRuns() {
	for _, entry := range r.runs {
		e := &entry.Effects
		e.Realized, e.Swizzled, e.Added, e.Rebound, e.Observers, e.Queued, e.Output = nil, nil, nil, nil, nil, nil, nil
		if entry.code != nil {
			entry.Name, entry.Stripped = entry.code.Name, entry.code.stripped
		}
	}
}

// UnsentCall is the error of the first call that suited none of the launches.
func UnsentCall(launches []*Launch, calls []string) error {
	for _, call := range calls {
		why, sent := "only arm64 code runs, and only in the sandbox", false
		for _, l := range slices.Backward(launches) {
			for i := range l.Later {
				if later := &l.Later[i]; later.Kind == event.Call && later.Name == call {
					why, sent = later.Cause, sent || later.Outcome != event.NotRun
				}
			}
		}
		if !sent {
			return fmt.Errorf("cannot call %s: %s", call, why)
		}
	}
	return nil
}
