package record

import (
	"math"
	"slices"
)

// Fleet is what a lane keeps of a run over many clusters.
type Fleet struct {
	Clusters   int `json:"clusters"`
	Namespaces int `json:"namespaces"`
	// Focus is the only cluster that the signals, invariants and events cover, or ""
	// if they cover all clusters.
	Focus string `json:"focus,omitempty"`
	// Abridged means that there were too many clusters to keep their events. Only
	// shared events remain, such as actions, crashes and node failures.
	Abridged bool `json:"abridged,omitempty"`
	// Disturbed counts the clusters that were ever off their spec.
	Disturbed int `json:"disturbed"`
	// Slowest is the longest time that any cluster differed from its spec, or nil.
	Slowest *SlowCluster `json:"slowest,omitempty"`
	// Members names the clusters, and OffSpec has the periods for which each was off its spec. They are kept only
	// with the entities. OffSpecUntil, if not zero, is the time after which there were too many periods to keep.
	Members      []string  `json:"members,omitempty"`
	OffSpec      []OffSpec `json:"offSpec,omitempty"`
	OffSpecUntil Time      `json:"offSpecUntil,omitempty"`
}

// OffSpec is a period for which one cluster was off its spec.
type OffSpec struct {
	// Member is the cluster's index in the fleet's Members.
	Member int  `json:"member"`
	From   Time `json:"from"`
	// To is Never if the period lasted to the end.
	To Time `json:"to"`
}

// SlowCluster is a time for which one cluster was off its spec.
type SlowCluster struct {
	Cluster string `json:"cluster"`
	From    Time   `json:"from"`
	// Answered is when a controller first wrote to the cluster after From, and To is
	// when the cluster matched its spec again. Either may be Never.
	Answered Time `json:"answered"`
	To       Time `json:"to"`
	// Unwatched means that the cluster is outside the namespaces or the selector of
	// the controller under test.
	Unwatched bool `json:"unwatched,omitempty"`
}

// IsFleet reports whether the lane's signals are of several clusters together.
func (l *Lane) IsFleet() bool { return l.Fleet != nil && l.Fleet.Clusters > 1 && l.Fleet.Focus == "" }

// IsFleet reports whether any lane covers several clusters. If so, all lanes are
// shown as totals.
func (r *Recording) IsFleet() bool {
	return slices.ContainsFunc(r.Lanes, func(l Lane) bool { return l.IsFleet() }) && len(r.FleetSignals()) > 0
}

// Total returns a signal's label, with "total" in front if some lane adds the signal up over a fleet.
func (r *Recording) Total(s Signal, label string) string {
	if s.Summed && slices.ContainsFunc(r.Lanes, func(l Lane) bool { return l.IsFleet() }) {
		return "total " + label
	}
	return label
}

// Summed says over what a metric is added up ("total over 4 clusters"), or returns "" if it is not a fleet's total.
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
		return "total over clusters"
	default:
		return "total over " + Plural(most, "cluster")
	}
}

// Visibility says whether a name is recorded, in a recording that keeps only some
// clusters.
type Visibility int

// The visibilities.
const (
	Shared Visibility = iota // it belongs to no cluster, such as a node, a sensor or an action
	Kept
	Hidden
)

// Narrow omits the events and objects whose names the function reports as Hidden.
// It does not affect the run.
func (r *Recorder) Narrow(visibility func(name string) Visibility) {
	if r != nil {
		r.visibility = visibility
	}
}

// Narrowed reports whether anything may be left out.
func (r *Recorder) Narrowed() bool { return r != nil && r.visibility != nil }

// VisibilityOf returns the visibility of a name.
func (r *Recorder) VisibilityOf(name string) Visibility {
	if !r.Narrowed() {
		return Shared
	}
	return r.visibility(name)
}

// Hides reports whether events and objects with a name are omitted.
func (r *Recorder) Hides(name string) bool { return r.VisibilityOf(name) == Hidden }
