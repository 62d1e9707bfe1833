//go:build !(linux && amd64)

package fastpath

import (
	"github.com/premain-go/premain/internal/cpu/native"
	"github.com/premain-go/premain/internal/system/builtin"
)

// Set is empty on this host, which has no native engine.
type Set struct{}

// Attach has nothing to do on this host.
func (*Set) Attach(Libraries) builtin.Library { return builtin.Library{InstallName: builtin.LibObjC} }

// Find implements native.Options.FastPath.
func (*Set) Find(_, _ string) native.FastPath { return 0 }
