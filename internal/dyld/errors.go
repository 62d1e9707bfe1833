package dyld

import (
	"fmt"
	"strings"

	"github.com/premain-go/premain/internal/event"
)

// Reason is the code with which dyld aborts a process.
type Reason int

// The reasons for a failed launch.
const (
	ReasonLibraryMissing Reason = 1
	ReasonSymbolMissing  Reason = 4
	ReasonOther          Reason = 9
)

// Error is a failure to load, in dyld's words. At launch dyld prints it after
// "dyld[pid]: " and aborts; later it is what dlerror returns.
type Error struct {
	Reason  Reason
	Message string
}

func (e *Error) Error() string { return e.Message }

func failure(reason Reason, format string, args ...any) error {
	return &Error{reason, fmt.Sprintf(format, args...)}
}

// malformed blames an image for damage that shows only once it is used.
func malformed(image *Image, err error) error {
	return failure(ReasonOther, "%s is malformed: %v", image.Path, err)
}

func (s *search) triedMessage() string {
	if len(s.refusals) == 0 && strings.HasPrefix(s.path, atRpath) {
		return "no LC_RPATH's found"
	}
	tried := make([]string, len(s.refusals))
	for i, a := range s.refusals {
		tried[i] = fmt.Sprintf("'%s' (%s)", a.Path, a.Reason)
	}
	return "tried: " + strings.Join(tried, ", ")
}

func (s *search) notLoadedMessage() string {
	return fmt.Sprintf("Library not loaded: %s\n  Referenced from: %s\n  Reason: %s", s.path, s.describeClient(s.client), s.triedMessage())
}

func (s *search) insertionMessage() string {
	return fmt.Sprintf("terminating because inserted dylib '%s' could not be loaded: %s", s.path, s.triedMessage())
}

func (l *Loader) symbolMessage(scope event.SymbolScope, symbol string, importer, provider *Image) string {
	if scope == event.FlatNamespace {
		return fmt.Sprintf("symbol not found in flat namespace '%s'", symbol)
	}
	expected := "Expected as weak-def export from some loaded dylib"
	if scope == event.TwoLevel {
		expected = "Expected in:     " + describe(provider)
	}
	return fmt.Sprintf("Symbol not found: %s\n  Referenced from: %s\n  %s", symbol, l.describeClient(importer), expected)
}

func describe(image *Image) string {
	switch {
	case image == nil:
		return "<no uuid> unknown"
	case image.File == nil || !image.File.HasUUID:
		return "<no uuid> " + image.RealPath
	}
	return fmt.Sprintf("<%v> %s", image.UUID, image.RealPath)
}

func (l *Loader) describeClient(image *Image) string {
	if image.File != nil {
		if build, _ := l.policy.buildOf(image.File); !l.policy.runningHas(build.MinOS) {
			return fmt.Sprintf("%s (built for %s %v which is newer than running OS)", describe(image), build.Platform.Title(), build.MinOS)
		}
	}
	return describe(image)
}
