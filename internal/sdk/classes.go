package sdk

import (
	"io/fs"
	"strings"
)

// FoundationClasses are those that the SDK's <Foundation/Foundation.h> declares.
func FoundationClasses() map[string]bool {
	classes := map[string]bool{}
	// Neither can fail, for files that are embedded.
	names, _ := fs.Glob(headers, "frameworks/Foundation.framework/Headers/*.h")
	for _, name := range names {
		text, _ := headers.ReadFile(name)
		for line := range strings.Lines(string(text)) {
			if _, rest, ok := strings.Cut(line, "@interface "); ok {
				classes[rest[:max(strings.IndexAny(rest, " <:(\r\n"), 0)]] = true
			}
		}
	}
	return classes
}
