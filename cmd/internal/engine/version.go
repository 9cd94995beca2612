package engine

import (
	"runtime/debug"
	"sync"

	"github.com/loopsim/loopsim/plots"
)

// Version identifies a build, so that a page is only answered by an engine that agrees with it.
type Version struct {
	// Release is the module's version, or Unstamped.
	Release string `json:"release"`
	// Script is a hash of the page's script. It tells apart builds that have no release.
	Script string `json:"script"`
}

// Unstamped is the release of a build that the Go toolchain gave no version, as with `go run`.
const Unstamped = "(devel)"

// ThisVersion returns the version of the running program.
var ThisVersion = sync.OnceValue(func() Version {
	v := Version{Release: Unstamped, Script: plots.LiveScriptHash()}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		v.Release = info.Main.Version
	}
	return v
})

// Matches reports whether two builds are of one version, as far as can be told.
func (v Version) Matches(other Version) bool {
	return v.Script == other.Script && (v.Release == other.Release || v.Release == Unstamped || other.Release == Unstamped)
}
