package gate

import (
	"context"
	"runtime/pprof"
	"unsafe"
)

// Family identifies a goroutine and all that it starts, directly or not. It is the set of profiler labels that they
// inherit, since Go has nothing else that passes from a goroutine to its children.
type Family unsafe.Pointer

// StartFamily gives the calling goroutine a new family. The name labels it in a profile.
func StartFamily(name string) Family {
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels("simtest", name)))
	return CurrentFamily()
}

// CurrentFamily returns that of the calling goroutine, or nil.
func CurrentFamily() Family { return Family(profilerLabels()) }

// The runtime has promised to keep this function: see go.dev/issue/67401.
//
//go:linkname profilerLabels runtime/pprof.runtime_getProfLabel
func profilerLabels() unsafe.Pointer
