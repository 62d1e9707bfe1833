package device

import (
	"fmt"
	"path"
	"strings"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/foundation"
)

func (l *Library) processMethods() []method {
	const memorySize = 8 << 30
	processors := func(call) int { return l.Host.Identity().CPUs }
	return append(l.versionMethods(),
		foundation.Def("+processInfo", "@", func(c call) id {
			return l.singleton("process", func() id { return l.create(c, l.cls.processInfo) })
		}),
		foundation.Def("-arguments", "@", func(c call) id {
			var arguments []id
			for _, argument := range l.vector(c, "_NSGetArgv") {
				arguments = append(arguments, c.String(argument))
			}
			return c.Array(arguments...)
		}),
		foundation.Def("-environment", "@", l.environment),
		foundation.Def("-processName", "@", func(c call) id { return c.String(path.Base(c.Mem.CString(l.callC(c, "getprogname")))) }),
		foundation.Def("-processIdentifier", "i", func(call) int { return l.Host.Identity().PID }),
		foundation.Def("-hostName", "@", func(c call) id {
			l.request(c, event.DeviceRequest, "", true)
			return c.String(l.Host.Identity().Hostname)
		}),
		foundation.Def("-globallyUniqueString", "@", func(c call) id {
			var b [16]byte
			c.Machine.Sched.Random(b[:])
			return c.String(fmt.Sprintf("%X-%X-%X-%X-%X-%d", b[:4], b[4:6], b[6:8], b[8:10], b[10:], l.Host.Identity().PID))
		}),
		foundation.Def("-processorCount", "Q", processors),
		foundation.Def("-activeProcessorCount", "Q", processors),
		foundation.Def("-physicalMemory", "Q", constant(memorySize)),
		foundation.Def("-systemUptime", "d", func(c call) float64 {
			const uptimeClock = 8
			return float64(l.callC(c, "clock_gettime_nsec_np", uptimeClock)) / 1e9
		}),
		foundation.Def("-isMacCatalystApp", "B", constant(l.Plan.Platform == macho.MacCatalyst)),
		foundation.Def("-isiOSAppOnMac", "B", constant(false)),
		foundation.Def("-isLowPowerModeEnabled", "B", constant(false)),
	)
}

// vector reads argv or environ, given the function that tells where it is.
func (l *Library) vector(c call, locate string) (texts []string) {
	for at := c.Mem.Ptr(l.callC(c, locate)); at != 0 && c.Mem.Ptr(at) != 0; at += 8 {
		text := c.Mem.CString(c.Mem.Ptr(at))
		c.Check(c.Spend(uint64(len(text)) + 1))
		texts = append(texts, text)
	}
	return texts
}

func (l *Library) environment(c call) id {
	l.request(c, event.EnvironmentRequest, "", true)
	var entries []foundation.Entry
	for _, variable := range l.vector(c, "_NSGetEnviron") {
		name, value, _ := strings.Cut(variable, "=")
		entries = append(entries, foundation.Entry{Key: c.String(name), Value: c.String(value)})
	}
	return c.Dictionary(entries...)
}

func (l *Library) directoryFuncs() []method {
	return []method{
		foundation.Def("NSUserName", "", func(c call) id { return c.String(l.Host.Identity().User) }),
		foundation.Def("NSHomeDirectory", "", func(c call) id { return c.String(l.Host.Identity().Home) }),
		foundation.Def("NSTemporaryDirectory", "", func(c call) id { return c.String(path.Clean(l.Host.Identity().TempDir) + "/") }),
		foundation.Def("NSSearchPathForDirectoriesInDomains", "", func(c call) id {
			const userDomain = 1
			folder := map[mem.Addr]string{
				1: "Applications", 5: "Library", 9: "Documents", 12: "Desktop", 13: "Library/Caches",
				14: "Library/Application Support", 15: "Downloads",
			}[c.Ptr(0)]
			if folder == "" || c.Arg(1)&userDomain == 0 {
				l.request(c, event.FileRequest, "", true)
				return c.Array()
			}
			if !c.Bool(2) {
				return c.Array(c.String("~/" + folder))
			}
			return c.Array(c.String(path.Join(l.Host.Identity().Home, folder)))
		}),
	}
}
