package record

import (
	"math"
	"slices"
)

// Bound is an invariant that the scenario defines: a signal stays within a range,
// ends included.
type Bound struct {
	Name   string `json:"name"`
	Signal string `json:"signal"`
	// One of these may be nil.
	AtLeast *float64 `json:"atLeast,omitempty"`
	AtMost  *float64 `json:"atMost,omitempty"`
	// An excursion shorter than For is tolerated, and nothing before From counts.
	For  Time `json:"for,omitempty"`
	From Time `json:"from,omitempty"`
}

// Range returns the limits of the bound. A missing limit is infinite.
func (b *Bound) Range() (least, most float64) {
	least, most = math.Inf(-1), math.Inf(1)
	if b.AtLeast != nil {
		least = *b.AtLeast
	}
	if b.AtMost != nil {
		most = *b.AtMost
	}
	return least, most
}

// Bound returns the bound with an invariant's name, or nil if the invariant is
// built in.
func (r *Recording) Bound(invariant string) *Bound {
	if i := slices.IndexFunc(r.Bounds, func(b Bound) bool { return b.Name == invariant }); i >= 0 {
		return &r.Bounds[i]
	}
	return nil
}
