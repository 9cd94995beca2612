package record

import (
	"math"
	"slices"
)

// Fleet is what a lane keeps of a run over many clusters.
type Fleet struct {
	Clusters   int `json:"clusters"`
	Namespaces int `json:"namespaces"`
	// Focus is the one cluster that the signals, the invariants and the events are
	// of, or "" if they are of all.
	Focus string `json:"focus,omitempty"`
	// Abridged means that the clusters were too many to keep the events of any: there
	// are only those about no one cluster, such as actions, crashes and dead nodes.
	Abridged bool `json:"abridged,omitempty"`
	// Disturbed counts the clusters that were ever off their spec.
	Disturbed int `json:"disturbed"`
	// Slowest is the longest that any was, if one was.
	Slowest *SlowCluster `json:"slowest,omitempty"`
}

// SlowCluster is a time for which one cluster was off its spec.
type SlowCluster struct {
	Cluster string `json:"cluster"`
	From    Time   `json:"from"`
	// Answered is when a controller first wrote for it after that, and To when it was
	// back. Either may be Never.
	Answered Time `json:"answered"`
	To       Time `json:"to"`
	// Unwatched means that it is outside the namespaces or the selector of the controller under test.
	Unwatched bool `json:"unwatched,omitempty"`
}

// IsFleet reports whether the lane's signals are of several clusters together.
func (l *Lane) IsFleet() bool { return l.Fleet != nil && l.Fleet.Clusters > 1 && l.Fleet.Focus == "" }

// IsFleet reports whether some lane is of several clusters together, so that all are shown in sum.
func (r *Recording) IsFleet() bool {
	return slices.ContainsFunc(r.Lanes, func(l Lane) bool { return l.IsFleet() }) && len(r.FleetSignals()) > 0
}

// Summed says over what a metric is a sum of times ("summed over 4 clusters"), or returns "" if it is one duration.
func (r *Recording) Summed(m Metric) string {
	least, most := math.MaxInt, 1
	for i := range r.Lanes {
		n := 1
		if l := &r.Lanes[i]; l.IsFleet() {
			n = l.Fleet.Clusters
		}
		least, most = min(least, n), max(most, n)
	}
	switch {
	case !m.Summed || most == 1:
		return ""
	case least < most:
		return "summed over clusters"
	default:
		return "summed over " + Plural(most, "cluster")
	}
}

// Visibility is whose business a name is, in a recording that keeps only some clusters.
type Visibility int

// The concerns.
const (
	Shared Visibility = iota // no one cluster's: a node, a sensor, an action
	Kept
	Hidden
)

// Narrow leaves out the events and the objects with names that whose finds Hidden.
// It changes nothing in the run.
func (r *Recorder) Narrow(whose func(name string) Visibility) {
	if r != nil {
		r.whose = whose
	}
}

// Narrowed reports whether anything may be left out.
func (r *Recorder) Narrowed() bool { return r != nil && r.whose != nil }

// VisibilityOf says whose business a name is.
func (r *Recorder) VisibilityOf(name string) Visibility {
	if !r.Narrowed() {
		return Shared
	}
	return r.whose(name)
}

// Hides reports whether what bears a name is left out.
func (r *Recorder) Hides(name string) bool { return r.VisibilityOf(name) == Hidden }
