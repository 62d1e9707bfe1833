package process_test

import (
	"strconv"
	"testing"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/cpu/native"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/process"
)

func BenchmarkThrowCatch(b *testing.B) {
	const source = `
		#include <objc/NSObject.h>
		#include <stdlib.h>
		int main(int argc, char **argv) {
			id thrown = [NSObject new];
			long left = atol(argv[1]);
			while (left) @try { @throw thrown; } @catch (NSObject *caught) { left--; }
		}`
	arches := []string{"arm64"}
	if native.Available() {
		arches = append(arches, "x86_64")
	}
	for _, arch := range arches {
		program := fixture.New(b, fixture.Target{Arch: arch}).Executable("main", source)
		b.Run(arch, func(b *testing.B) {
			inputs, err := bundle.Open(b.Context(), []string{program}, bundle.Options{Unconfined: true})
			if err != nil {
				b.Fatal(err)
			}
			defer inputs.Close()
			p, err := process.New(process.Config{Plan: inputs.Plans[0], Mode: process.Run, Args: []string{"main", strconv.Itoa(b.N)}})
			if err != nil {
				b.Fatal(err)
			}
			defer p.Close()
			b.ResetTimer()
			if status, err := p.RunProgram(b.Context()); status != 0 || err != nil {
				b.Fatal(status, err)
			}
		})
	}
}
