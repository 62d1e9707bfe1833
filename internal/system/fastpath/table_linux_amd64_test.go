package fastpath

import (
	"strings"
	"testing"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/libdyld"
	"github.com/premain-go/premain/internal/system/libobjc"
	"github.com/premain-go/premain/internal/system/libsystem"
	"github.com/premain-go/premain/internal/system/libthread"
)

// A misspelled name would break nothing, and only make a built-in slow.
func TestEveryFastPathBelongsToABuiltin(t *testing.T) {
	space, err := mem.New(mem.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer space.Close()
	machine, err := cpu.NewMachine(space, cpu.NewABI(cpu.X86_64), cpu.Parallel{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	objects := object.New(objc.New(objc.Config{Machine: machine}))
	runtime := libobjc.New(objects)
	unmatched := (&Set{Libraries: Libraries{Objects: objects}}).choose()
	for name, path := range unmatched {
		if path == 0 {
			t.Errorf("%s has no assembly", name)
		}
	}
	for _, library := range []builtin.Library{
		runtime.Builtin(), runtime.Blocks(), runtime.API(nil), libdyld.New(machine, nil, nil).Builtin(),
		libsystem.New(machine, libsystem.Config{Host: libsystem.NewRealHost(nil, nil, nil)}).Builtin(), libthread.New(machine, libthread.Config{}).Builtin(),
	} {
		for _, funcs := range library.Funcs {
			for name := range funcs {
				delete(unmatched, name)
			}
		}
		for _, class := range library.Classes {
			for _, method := range class.Methods {
				for _, side := range []string{"-", "+"} {
					if selector, ok := strings.CutPrefix(strings.Replace(method.Name, "±", side, 1), side); ok {
						delete(unmatched, side+"["+class.Name+" "+selector+"]")
					}
				}
			}
		}
	}
	for name := range unmatched {
		t.Errorf("no built-in is called %s", name)
	}
}
