package debuginfo

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

// Origin is where code came from. It has no folder of the build machine's.
type Origin struct {
	// Kind is "pod", "package", "npm package", "Flutter plugin", "Carthage dependency",
	// "library" or "target". With Name it is empty if the path tells neither.
	Kind string `json:"kind,omitempty"`
	Name string `json:"name,omitempty"`
	// File is the object or source file's own name.
	File string `json:"file"`
}

// Owner is such as "pod AFNetworking", or else the file.
func (o Origin) Owner() string {
	if o.Name == "" {
		return o.File
	}
	return o.Kind + " " + o.Name
}

type layout struct {
	kind string
	// pattern's first group is the name.
	pattern *regexp.Regexp
}

// layouts are the folders in which each tool keeps a dependency. The first that fits wins,
// so an app's Pods come before the node_modules in which the app may lie.
var layouts = sync.OnceValue(func() (all []layout) {
	const name = `([^/]+)`
	for _, l := range [][2]string{
		{"package", `(?:[^/]*SourcePackages|\.build)/(?:checkouts|artifacts)/` + name + `/`},
		{"pod", `Pods/Target Support Files/` + name + `/`},
		{"pod", `Pods/Headers/[^/]+/` + name + `/`},
		{"pod", `Pods/` + name + `/`},
		{"pod", `Pods\.build/[^/]+/` + name + `\.build/`},
		{"pod", `XCFrameworkIntermediates/` + name + `/`},
		{"Carthage dependency", `Carthage/Checkouts/` + name + `/`},
		{"Carthage dependency", `Carthage/Build/(?:[^/]+/)*?` + name + `\.(?:xc)?framework/`},
		{"Flutter plugin", `\.symlinks/plugins/` + name + `/`},
		{"Flutter plugin", `\.pub-cache/hosted/[^/]+/([^/-]+)[^/]*/`},
		{"npm package", `node_modules/((?:@[^/]+/)?[^/]+)/`},
		// Among Xcode's products, CocoaPods gives each pod a folder, and SwiftPM makes one object of each target.
		{"pod", `(?:Products|BuildProductsPath)/[^/]+/([^/.]+)/(?:lib[^/]+\.a|[^/]+\.framework/[^/]+)$`},
		{"package", `(?:Products|BuildProductsPath)/[^/]+/` + name + `\.o$`},
		{"library", name + `\.framework/(?:Versions/[^/]+/)?[^/]+$`},
		{"library", `([^/]+\.a)$`},
		{"target", name + `\.build/Objects-[^/]+/`},
	} {
		all = append(all, layout{l[0], regexp.MustCompile(`^(?:.*/)?` + l[1])})
	}
	return all
})

// originOf reads the path of a source file, an object file or an archive's member.
func originOf(file string) Origin {
	container, member := cutMember(file)
	origin := Origin{File: strings.Clone(path.Base(member))}
	for _, l := range layouts() {
		if groups := l.pattern.FindStringSubmatch(container); groups != nil {
			origin.Kind, origin.Name = l.kind, strings.Clone(groups[1])
			break
		}
	}
	return origin
}

// cutMember parts "libKit.a(Tracker.o)", and ld-prime's "libKit.a[arm64][2](Tracker.o)".
func cutMember(file string) (container, member string) {
	base := strings.LastIndexByte(file, '/') + 1
	open := strings.IndexByte(file[base:], '(')
	if open < 0 || !strings.HasSuffix(file, ")") {
		return file, file
	}
	container, _, _ = strings.Cut(file[base:base+open], "[")
	return file[:base] + container, file[base+open+1 : len(file)-1]
}
