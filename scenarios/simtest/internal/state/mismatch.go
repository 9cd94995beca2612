package state

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/kube"
)

// Mismatch is one difference between a state and a [Reference]. The zero value means no difference.
type Mismatch struct {
	Text, Kind string
	// Path is the field that differs, or "" if the number of objects differs.
	Path string

	id identity
	// have are the state's objects of that identity, and want is how many the reference has.
	have []*kube.Object
	want int
}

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
		return gone && named && after.Kind.Name == m.Kind && after.Namespace == m.id.namespace
	}
}
