package rollout

import "slices"

// Set is one ReplicaSet of a Deployment.
type Set struct {
	// Replicas is its size, and Available counts its Pods that last were.
	Replicas, Available int
	// New means that it has the Deployment's template.
	New bool
	// SizedFor is the Deployment's replicas when the set was last scaled, and Ceiling those plus the surge.
	SizedFor, Ceiling int
}

// Deployment is one with its ReplicaSets, oldest first.
type Deployment struct {
	// There may be Surge more Pods than Replicas, and Unavailable fewer that are available.
	Replicas, Surge, Unavailable int
	Sets                         []Set
}

// Resize gives the set at an index a size.
type Resize struct{ Set, Size int }

// Roll takes one step: it grows the new set as far as the surge allows or, if that is
// not at all, shrinks the old ones as far as the available Pods allow. There must be a new set.
func (d Deployment) Roll() []Resize {
	i := slices.IndexFunc(d.Sets, func(s Set) bool { return s.New })
	if size := d.NewSize(d.Sets[i].Replicas); size != d.Sets[i].Replicas {
		return []Resize{{i, size}}
	}
	return d.shrinkOld(d.Sets[i])
}

// NewSize returns the size that the new set may have now, given the size that it has.
func (d Deployment) NewSize(current int) int {
	requested, _ := d.totals()
	return min(current+max(d.Replicas+d.Surge-requested, 0), d.Replicas)
}

func (d Deployment) shrinkOld(newSet Set) []Resize {
	minAvailable := d.Replicas - d.Unavailable
	requested, available := d.totals()
	// New Pods that are not available free no old ones. This is what stalls a bad image.
	spare := requested - minAvailable - (newSet.Replicas - newSet.Available)
	// A set that has been shrunk may still report the Pods that it is deleting. Counting
	// those a second time would leave too few available.
	if spare <= 0 || slices.ContainsFunc(d.Sets, func(s Set) bool { return s.Available > s.Replicas }) {
		return nil
	}
	d.Sets = slices.Clone(d.Sets)
	// Old Pods that are not available go first, or a broken revision would block the rollout that fixes it.
	unhealthy := d.removePods(spare, func(s Set) int { return s.Replicas - s.Available })
	return append(unhealthy, d.removePods(available-minAvailable, func(s Set) int { return s.Replicas })...)
}

// removePods takes up to n from the old sets, oldest first, and from each at most its limit.
func (d Deployment) removePods(n int, limit func(Set) int) (steps []Resize) {
	for i := range d.Sets {
		s := &d.Sets[i]
		if take := min(n, limit(*s)); take > 0 && !s.New {
			s.Replicas, n = s.Replicas-take, n-take
			steps = append(steps, Resize{i, s.Replicas})
		}
	}
	return steps
}

func (d Deployment) totals() (requested, available int) {
	for _, s := range d.Sets {
		requested, available = requested+s.Replicas, available+s.Available
	}
	return requested, available
}
