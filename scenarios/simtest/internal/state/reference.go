package state

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// Reference is the final state of a fault-free run. It is safe for concurrent use.
type Reference struct {
	calm    *objectGroups
	ignored Rules
	// nameless are the kinds whose object names the reconciler generates.
	nameless map[string]bool
}

// NewReference returns the first of two fault-free states, without the fields that differ between them.
func NewReference(calm, again State, ignore Rules) *Reference {
	r := &Reference{ignored: slices.Concat(pathDependent, ignore), nameless: map[string]bool{}}
	a, b := calm.objectGroups(nil), again.objectGroups(nil)
	for _, id := range identities(a, b) {
		if a.groups[id] == nil || b.groups[id] == nil {
			r.nameless[id.kind] = true
		}
	}
	r.calm, b = calm.objectGroups(r.nameless), again.objectGroups(r.nameless)
	for _, id := range identities(r.calm, b) {
		if len(r.calm.groups[id]) == len(b.groups[id]) {
			for _, d := range r.differences(id, b) {
				r.ignored = append(r.ignored, Rule{id.kind, d.Path})
			}
		}
	}
	return r
}

// Difference describes the first difference between a state and the reference, or returns "".
func (r *Reference) Difference(s State) string { return r.Mismatch(s).Text }

// Mismatch returns the first mismatch that is found in a state. A nil reference matches every state.
func (r *Reference) Mismatch(s State) Mismatch {
	if r == nil {
		return Mismatch{}
	}
	own := s.objectGroups(r.nameless)
	for _, id := range identities(r.calm, own) {
		m := Mismatch{Kind: id.kind, id: id, have: own.groups[id], want: len(r.calm.groups[id])}
		switch have, want := len(m.have), m.want; {
		case r.ignored.cover(id.kind, ""):
		case have == 0 && want == 1:
			m.Text = fmt.Sprintf("%s is missing, but a run without faults ends with it", id)
		case have == 1 && want == 0:
			m.Text = fmt.Sprintf("%s is left over, but a run without faults ends without it", id)
		case have != want:
			m.Text = fmt.Sprintf("there are %d of %s, but a run without faults ends with %d", have, id, want)
		default:
			if all := r.differences(id, own); len(all) > 0 {
				m.Path = mostInformative(all).Path
				m.Text = r.describe(id, own, m.Path)
			}
		}
		if m.Text != "" {
			return m
		}
	}
	return Mismatch{}
}

// describe says how a group differs at a path, with the values of both runs' Secrets masked.
func (r *Reference) describe(id identity, own *objectGroups, path string) string {
	own.server.Mask.Include(&r.calm.server.Mask)
	have, want := slices.Clone(own.groups[id]), slices.Clone(r.calm.groups[id])
	for _, group := range [][]*kube.Object{have, want} {
		for i, o := range group {
			group[i] = own.server.Masked(o)
		}
	}
	all := r.compare(own, have, want)
	if len(all) == 0 {
		return fmt.Sprintf("%s has a copy of a Secret's value in a different form than at the end of a run without faults", id)
	}
	d := all[max(slices.IndexFunc(all, func(d apiserver.Difference) bool { return d.Path == path }), 0)]
	return fmt.Sprintf("%s has %s %s, but a run without faults ends with %s", id, d.Path, d.Own, d.Other)
}

// mostInformative returns the first difference. If that is in a condition, it returns the field of the condition
// that explains the most.
func mostInformative(all []apiserver.Difference) apiserver.Difference {
	if condition, _, within := strings.Cut(all[0].Path, "]."); within {
		for _, field := range []string{"status", "reason"} {
			if i := slices.IndexFunc(all, func(d apiserver.Difference) bool { return d.Path == condition+"]."+field }); i >= 0 {
				return all[i]
			}
		}
	}
	return all[0]
}

// differences compares two groups of one size, each sorted by content.
func (r *Reference) differences(id identity, own *objectGroups) []apiserver.Difference {
	if slices.EqualFunc(own.groups[id], r.calm.groups[id], identical) {
		return nil
	}
	return r.compare(own, own.groups[id], r.calm.groups[id])
}

func (r *Reference) compare(own *objectGroups, group, calmGroup []*kube.Object) (all []apiserver.Difference) {
	have, want := r.sorted(own, group), r.sorted(r.calm, calmGroup)
	for i := range have {
		all = append(all, have[i].Differences(want[i])...)
	}
	return all
}

func (r *Reference) sorted(c *objectGroups, group []*kube.Object) []apiserver.Leaves {
	fields := make([]apiserver.Leaves, len(group))
	for i, o := range group {
		fields[i] = c.comparableFields(o, func(path string) bool { return r.ignored.cover(o.Kind.Name, path) })
	}
	slices.SortStableFunc(fields, func(a, b apiserver.Leaves) int {
		if first := a.Differences(b); len(first) > 0 {
			return strings.Compare(a[first[0].Path], b[first[0].Path])
		}
		return 0
	})
	return fields
}
