package dyld_test

import (
	"path/filepath"
	"testing"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// BenchmarkJitsiMeet opens, maps, binds and unmaps a 30 MB framework and WebRTC.
func BenchmarkJitsiMeet(b *testing.B) {
	framework := filepath.Join(corpus.Dir(b), "react-native-jitsi-meet", "ios", "JitsiMeet.framework")
	for b.Loop() {
		inputs, err := bundle.Open(b.Context(), []string{framework}, bundle.Options{})
		must(b, err)
		space, err := mem.New(mem.Options{})
		must(b, err)
		machine, err := cpu.NewMachine(space, cpu.NewABI(cpu.ARM64), nil, nil)
		must(b, err)
		thread, err := machine.NewThread(cpu.ThreadStackSize)
		must(b, err)
		must(b, dyld.New(dyld.Config{
			Machine: machine, Plan: inputs.Plans[0], System: system{macho.IOS}, Events: new(event.Loader), KeepGoing: true,
			RunInitializer: func(*cpu.Thread, event.Initializer, ...uint64) error { return nil },
		}).Launch(thread))
		must(b, space.Close())
		must(b, inputs.Close())
	}
}
