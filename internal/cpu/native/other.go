//go:build !(linux && amd64)

package native

import "github.com/premain-go/premain/internal/cpu"

// Available reports whether this host can run the engine.
func Available() bool { return false }

// New makes the engine for a machine, as cpu.NewMachine asks.
func (Options) New(*cpu.Machine) (cpu.Engine, error) { return nil, ErrUnsupported }

// ClaimAddresses has nothing to do on this host.
func ClaimAddresses() error { return nil }
