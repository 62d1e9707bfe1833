package libobjc

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// On a device, system classes have ivars, properties and protocols that they lack
// here. Code that asks for those must not be blamed for what it does with the answer.

// announceUnsure makes the functions say so when that may have happened.
func (a *api) announceUnsure(tables []builtin.Funcs) []builtin.Funcs {
	for _, funcs := range tables {
		for name, f := range funcs {
			var isUnsure func(cls layout.Class, result uint64) bool
			switch name {
			case "class_getInstanceVariable", "class_getProperty":
				isUnsure = func(cls layout.Class, result uint64) bool { return result == 0 && a.inheritsUnknown(cls) }
			case "class_getInstanceSize", "class_copyIvarList", "class_copyPropertyList", "class_copyProtocolList",
				"class_copyMethodList", "class_conformsToProtocol", "class_getImageName":
				isUnsure = func(cls layout.Class, _ uint64) bool { return a.isPartlyKnown(cls) }
			case "objc_getProtocol":
				isUnsure = func(_ layout.Class, result uint64) bool { return result == 0 }
			default:
				continue
			}
			funcs[name] = func(t *cpu.Thread) error {
				cls := classArg(t, 0)
				err := f(t)
				// Only the sandbox listens, so the CPU is arm64.
				if unsure := &a.rt.Events.Unsure; err == nil && cls != 0 && unsure.Observed() && isUnsure(cls, t.X[0]) {
					unsure.Emit(name)
				}
				return err
			}
		}
	}
	return tables
}

// isPartlyKnown is true of the system's classes, but for the root.
func (l *Library) isPartlyKnown(cls layout.Class) bool {
	image := l.rt.ImageOf(cls.Addr())
	return l.rt.System.IsPlaceholder(cls) || image != nil && image.IsSystem && l.rt.Name(cls) != "NSObject"
}

func (l *Library) inheritsUnknown(cls layout.Class) bool {
	for at := range cls.Lineage(l.mem) {
		if l.isPartlyKnown(at) {
			return true
		}
	}
	return false
}
