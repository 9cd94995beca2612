package state

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// These name the checks against a [Reference], in the order in which their mismatches are reported.
const (
	Converges     = plant.Converges
	KeepsClaims   = "keeps-claims"
	KeepsObjects  = "keeps-objects"
	ReloadsConfig = "reloads-config"
	CopiesMatch   = "copies-match"
	Recovers      = "recovers"
)

// Checks lists them.
var Checks = []string{Converges, KeepsClaims, KeepsObjects, ReloadsConfig, CopiesMatch, Recovers}

// Mismatch is one difference between a state and a [Reference].
type Mismatch struct {
	Check, Text string
	// Rule would allow it. It is zero if that would hide more than skipping the check does.
	Rule Rule
	// At is when it came about, or zero if that is not known.
	At sim.Time
	// Path is the field that differs, or "" if the objects themselves do.
	Path string
	// Cause is the write that is responsible, if that is known without a search of the recording.
	Cause sim.Cause

	id identity
	// have are the state's objects of that identity, and want is how many the reference has.
	have []*kube.Object
	want int
}

// Kind returns the kind of the objects that differ.
func (m *Mismatch) Kind() string { return m.id.kind }

// MadeBy reports whether a write contributed to the mismatch. before is nil for a create.
func (m *Mismatch) MadeBy(before, after *kube.Object, gone bool) bool {
	among := slices.ContainsFunc(m.have, func(o *kube.Object) bool { return o.UID == after.UID })
	switch {
	case m.Path != "":
		return among && (before == nil || leaves(before)[m.Path] != leaves(after)[m.Path])
	case len(m.have) > m.want:
		return among && before == nil
	default:
		prefix, generated := strings.CutSuffix(m.id.name, "*")
		named := after.Name == m.id.name || generated && after.GenerateName == prefix
		return gone && named && after.Kind.Name == m.id.kind && after.Namespace == m.id.namespace
	}
}
