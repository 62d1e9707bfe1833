package device

import (
	"cmp"
	"path"
	"strings"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/foundation"
)

// The fields of an NSBundle.
const (
	bundlePath = iota
	bundleInfo
)

// hostBundle is the empty app into which libraries are linked.
const hostBundle = "/private/var/containers/Bundle/Application/Host.app"

func (l *Library) bundleMethods() []method {
	infoValue := func(key string) func(call) id { return func(c call) id { return l.infoValue(c, c.String(key)) } }
	inside := func(onMac, elsewhere string) func(call) id {
		return func(c call) id { return c.String(l.folderOf(c, onMac, elsewhere)) }
	}
	return []method{
		foundation.Def("+mainBundle", "@", l.mainBundle),
		foundation.Def("+bundleForClass:", "@#", l.bundleForClass),
		foundation.Def("+bundleWithPath:", "@@", l.bundleWithPath),
		foundation.Def("-initWithPath:", "@@", func(c call) id { return c.Retain(l.bundleWithPath(c)) }),
		foundation.Def("+bundleWithIdentifier:", "@@", l.bundleWithIdentifier),
		foundation.Def("+allBundles", "@", func(c call) id { return c.Array(l.mainBundle(c)) }),
		foundation.Def("+allFrameworks", "@", func(c call) id { return c.Array(l.frameworks(c)...) }),
		foundation.Def("-bundlePath", "@", field(bundlePath)),
		foundation.Def("-resourcePath", "@", func(c call) id { return c.String(l.resources(c)) }),
		foundation.Def("-privateFrameworksPath", "@", inside("Contents/Frameworks", "Frameworks")),
		foundation.Def("-builtInPlugInsPath", "@", inside("Contents/PlugIns", "PlugIns")),
		foundation.Def("-executablePath", "@", l.executablePath),
		foundation.Def("-infoDictionary", "@", l.info),
		foundation.Def("-localizedInfoDictionary", "@", l.info),
		foundation.Def("-bundleIdentifier", "@", infoValue("CFBundleIdentifier")),
		foundation.Def("-objectForInfoDictionaryKey:", "@@", func(c call) id { return l.infoValue(c, c.Ptr(2)) }),
		foundation.Def("-pathForResource:ofType:", "@@@", func(c call) id { return l.resource(c, "") }),
		foundation.Def("-pathForResource:ofType:inDirectory:", "@@@@", func(c call) id { return l.resource(c, c.Text(c.Ptr(4))) }),
		foundation.Def("-localizedStringForKey:value:table:", "@@@@", func(c call) id {
			return c.String(cmp.Or(c.Text(c.Ptr(3)), c.Text(c.Ptr(2))))
		}),
		foundation.Def("-classNamed:", "#@", func(c call) id { return l.callC(c, "NSClassFromString", c.Arg(2)) }),
		foundation.Def("-principalClass", "#", func(c call) id {
			l.load(c)
			return l.callC(c, "NSClassFromString", uint64(infoValue("NSPrincipalClass")(c)))
		}),
		foundation.Def("-load", "B", l.load),
		foundation.Def("-loadAndReturnError:", "B^@", l.load),
	}
}

func (l *Library) bundleFuncs() []method {
	return []method{
		foundation.Def("CFBundleGetMainBundle", "", l.mainBundle),
		foundation.Def("CFBundleGetInfoDictionary", "", l.info),
		foundation.Def("CFBundleGetIdentifier", "", func(c call) id { return l.infoValue(c, c.String("CFBundleIdentifier")) }),
		foundation.Def("CFBundleGetValueForInfoDictionaryKey", "", func(c call) id { return l.infoValue(c, c.Ptr(1)) }),
	}
}

// bundleAt is the one object for a folder, which need not exist.
func (l *Library) bundleAt(c call, dir string) id {
	return l.singleton("bundle "+dir, func() id {
		info, _ := l.Plan.Store.InfoAt(dir)
		if dir == hostBundle {
			info.Dictionary = map[string]any{
				"CFBundleIdentifier": "com.example.Host", "CFBundleName": "Host", "CFBundleExecutable": "Host",
				"CFBundleShortVersionString": "1.0", "CFBundleVersion": "1", "CFBundlePackageType": "APPL",
			}
		}
		return l.create(c, l.cls.bundle, c.String(dir), propertyList(c, info.Dictionary))
	})
}

func (l *Library) mainBundle(c call) id {
	if l.Plan.Executable == nil {
		l.Events.Assumed.Emit("+[NSBundle mainBundle]")
		return l.bundleAt(c, hostBundle)
	}
	return l.bundleAt(c, cmp.Or(l.Plan.Bundle, path.Dir(l.Plan.Executable.Path)))
}

// bundleOf is the folder of the bundle whose binary an image is, or "".
func bundleOf(image *dyld.Image) string {
	if image == nil || image.Source == nil || image.Static {
		return ""
	}
	return image.Source.Bundle()
}

func (l *Library) bundleForClass(c call) id {
	image := l.Loader.ImageAt(c.Ptr(2))
	if l.Objects.System.IsPlaceholder(layout.Class(c.Ptr(2))) || image != nil && image.System {
		l.Events.Assumed.Emit("+[NSBundle bundleForClass:]")
		return l.bundleAt(c, "/System/Library/Frameworks/Foundation.framework")
	}
	if dir := bundleOf(image); dir != "" {
		return l.bundleAt(c, dir)
	}
	return l.mainBundle(c)
}

func (l *Library) bundleWithPath(c call) id {
	dir := path.Clean(c.Text(c.Ptr(2)))
	_, exists := l.Plan.Store.InfoAt(dir)
	if l.request(c, event.FileRequest, dir, !exists); !exists {
		return 0
	}
	return l.bundleAt(c, dir)
}

func (l *Library) frameworks(c call) (bundles []id) {
	for _, image := range l.Loader.Images() {
		if dir := bundleOf(image); dir != "" && image != l.Loader.Main() {
			bundles = append(bundles, l.bundleAt(c, dir))
		}
	}
	return bundles
}

func (l *Library) bundleWithIdentifier(c call) id {
	wanted, bundles := c.Text(c.Ptr(2)), l.frameworks(c)
	if l.Plan.Executable != nil {
		bundles = append(bundles, l.mainBundle(c))
	}
	for _, b := range bundles {
		if c.Text(c.Send(b, "bundleIdentifier")) == wanted {
			return b
		}
	}
	l.request(c, event.LibraryRequest, wanted, true)
	return 0
}

func (l *Library) info(c call) id {
	if c.Ptr(0) == 0 {
		return 0
	}
	info := field(bundleInfo)(c)
	if c.Send(info, "count") == 0 {
		// A binary that was named on its own has a bundle on a device.
		l.request(c, event.FileRequest, "Info.plist", true)
	}
	return info
}

func (l *Library) infoValue(c call, key id) id { return c.Send(l.info(c), "objectForKey:", key) }

func (l *Library) folderOf(c call, onMac, elsewhere string) string {
	dir := c.Text(field(bundlePath)(c))
	if l.Plan.Store.Exists(dir + "/Contents") {
		return path.Join(dir, onMac)
	}
	return path.Join(dir, elsewhere)
}

func (l *Library) resources(c call) string {
	if versioned := l.folderOf(c, "Contents/Resources", "Resources"); l.Plan.Store.Exists(versioned) {
		return versioned
	}
	return c.Text(field(bundlePath)(c))
}

func (l *Library) executablePath(c call) id {
	if name := c.Text(l.infoValue(c, c.String("CFBundleExecutable"))); name != "" {
		return c.String(path.Join(l.folderOf(c, "Contents/MacOS", ""), name))
	}
	if c.Ptr(0) == l.mainBundle(c) {
		return c.String(l.Loader.Main().RealPath)
	}
	return 0
}

func (l *Library) resource(c call, folder string) id {
	name := c.Text(c.Ptr(2))
	if extension := strings.TrimPrefix(c.Text(c.Ptr(3)), "."); extension != "" {
		name += "." + extension
	}
	for _, language := range [...]string{"", "Base.lproj", "en.lproj"} {
		if found := path.Join(l.resources(c), folder, language, name); name != "" && l.Plan.Store.Exists(found) {
			l.request(c, event.FileRequest, found, false)
			return c.String(found)
		}
	}
	l.request(c, event.FileRequest, path.Join(l.resources(c), folder, name), true)
	return 0
}

func (l *Library) load(c call) bool {
	const lazy = 1
	executable := l.executablePath(c)
	return executable != 0 && l.callC(c, "dlopen", uint64(c.Send(executable, "UTF8String")), lazy) != 0
}

// DictionaryAt reads a .plist file of the app's bundle, where SDKs keep their settings.
// It is nil for any other path.
func (l *Library) DictionaryAt(c call, name string) id {
	if name = path.Clean(name); l.Plan.Bundle == "" || !strings.HasPrefix(name, l.Plan.Bundle+"/") || path.Ext(name) != ".plist" {
		return 0
	}
	data, err := l.Plan.Store.Read(name)
	if err != nil {
		return 0
	}
	c.Check(c.Spend(uint64(len(data))))
	info, err := bundle.ParseInfo(data)
	if err != nil {
		return 0
	}
	return propertyList(c, info.Dictionary)
}
