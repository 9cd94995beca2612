package rollout

import (
	"cmp"
	"math"
	"slices"
)

// Rescaled reports whether the replicas have changed since some set was sized.
func (d Deployment) Rescaled() bool {
	return slices.ContainsFunc(d.Sets, func(s Set) bool { return s.Replicas > 0 && s.SizedFor != d.Replicas })
}

// Scale answers a change of replicas, with a size for each set that is not empty, largest first. In the middle
// of a rollout the change is shared by size: giving it all to the new set would speed up a bad rollout.
func (d Deployment) Scale() []Resize {
	var active []Resize
	for i, s := range d.Sets {
		if s.Replicas > 0 {
			active = append(active, Resize{Set: i})
		}
	}
	switch {
	case len(active) == 0 || d.Replicas == 0:
		return active
	case len(active) == 1:
		active[0].Size = d.Replicas
		return active
	}
	requested, _ := d.totals()
	left := d.Replicas + d.Surge - requested
	if left > 0 { // of two the same size, the newer grows first and the older shrinks first
		slices.Reverse(active)
	}
	slices.SortStableFunc(active, func(a, b Resize) int { return cmp.Compare(d.Sets[b.Set].Replicas, d.Sets[a.Set].Replicas) })
	for i := range active {
		s := d.Sets[active[i].Set]
		change := int(math.Round(float64(s.Replicas*(d.Replicas+d.Surge))/float64(max(s.Ceiling, 1)))) - s.Replicas
		switch {
		case left > 0:
			change = min(change, left)
		case left < 0:
			change = max(change, left)
		default:
			change = 0
		}
		active[i].Size, left = s.Replicas+change, left-change
	}
	active[0].Size = max(active[0].Size+left, 0)
	return active
}
