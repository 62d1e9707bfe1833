package standin

import (
	"cmp"
	"strings"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/foundation"
)

// knownMethod is an absent method whose answer need not be made up, or nil.
func (s *StandIn) knownMethod(name string) func(foundation.Call) {
	text := func(answer string) func(foundation.Call) {
		return func(c foundation.Call) { c.Check(c.ReturnPtr(c.String(answer))) }
	}
	switch name {
	case "+[UIDevice currentDevice]", "+[NSOperationQueue mainQueue]", "+[NSFileManager defaultManager]":
		return func(c foundation.Call) {
			var err error
			if s.shared[name] == 0 {
				s.shared[name], err = s.instanceOf(c.Thread, layout.Class(c.Ptr(0)))
			}
			c.Check(returnObject(c.Thread, s.shared[name], err))
		}
	case "-[UIDevice systemVersion]":
		return text(s.OSVersion.String())
	case "-[UIDevice systemName]":
		return text(s.Objects.Program.Platform.Device().Title())
	case "-[NSOperationQueue addOperationWithBlock:]":
		return s.addOperation
	}
	if method := s.patternMethod(name); method != nil {
		return method
	}
	return s.scannerMethod(name)
}

// setProperty keeps a value where an absent getter of that name finds it.
func (s *StandIn) setProperty(c foundation.Call, obj object.ID, getter string, value object.ID) {
	if obj != 0 {
		c.Check(s.Objects.Associate(c.Thread, obj, mem.Addr(s.Objects.Sel(getter)), value, object.PolicyOwns))
	}
}

func (s *StandIn) property(c foundation.Call, obj object.ID, getter string) object.ID {
	value, _, err := s.Objects.Associated(c.Thread, obj, mem.Addr(s.Objects.Sel(getter)))
	c.Check(err)
	return value
}

func (s *StandIn) addOperation(c foundation.Call) {
	queue := uint64(s.System.Symbol("_dispatch_main_q"))
	if c.Ptr(0) != s.shared["+[NSOperationQueue mainQueue]"] {
		var err error
		queue, err = c.Call(s.System.Symbol("dispatch_get_global_queue"), 0, 0)
		c.Check(err)
	}
	_, err := c.Call(s.System.Symbol("dispatch_async"), queue, c.Arg(2))
	c.Check(err)
}

// announceMethod tells of the file or address that an absent method is given.
// Cocoa's names say which argument that is.
func (s *StandIn) announceMethod(c foundation.Call, name, selector string) {
	const inRegisters = 6
	parts := strings.Split(selector, ":")
	for i, part := range parts[:min(len(parts)-1, inRegisters)] {
		var kind event.RequestKind
		switch endsWith := func(suffix string) bool { return strings.HasSuffix(part, suffix) }; {
		case endsWith("AtPath"), endsWith("WithPath"), endsWith("ContentsOfFile"), endsWith("ToFile"), part == "toPath":
			kind = event.FileRequest
		case part == "URLWithString":
			kind = event.NetworkRequest
		default:
			continue
		}
		if argument := s.textOf(c, c.Ptr(2+i)); argument != "" {
			s.Events.Request.Emit(event.Request{Thread: c.Thread, Kind: kind, Function: name, Argument: argument, MadeUp: true})
		}
	}
}

// announceFunction tells of the callback that an absent function is given.
func (s *StandIn) announceFunction(c foundation.Call, name string) {
	var observer event.Observer
	switch name {
	case "CFNotificationCenterAddObserver":
		observer = event.Observer{Of: cmp.Or(s.textOf(c, c.Ptr(3)), "any notification"), Function: c.Ptr(2)}
	case "CFRunLoopObserverCreate":
		observer = event.Observer{Of: "the run loop", Function: c.Ptr(4)}
	case "CFRunLoopObserverCreateWithHandler":
		observer = event.Observer{Of: "the run loop", Function: object.Block(c.Ptr(4)).Function(c.Mem)}
	case "SCNetworkReachabilitySetCallback":
		observer = event.Observer{Of: "network reachability", Function: c.Ptr(1)}
	case "notify_register_dispatch":
		observer = event.Observer{Of: c.CString(0), Function: object.Block(c.Ptr(3)).Function(c.Mem)}
	}
	if observer.Function != 0 {
		s.Events.Observing.Emit(observer)
	}
}

// textOf is empty for an argument that is no string, and perhaps no object.
func (s *StandIn) textOf(c foundation.Call, obj object.ID) (text string) {
	_ = s.Foundation.Do(c.Thread, func(c foundation.Call) {
		if obj != 0 && s.Objects.GetClass(obj).DescendsFrom(s.mem, s.Objects.ClassNamed("NSString")) {
			text = c.Text(obj)
		}
	})
	return text
}
