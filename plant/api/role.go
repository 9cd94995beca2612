package api

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/sim/decl"
)

// Role says what a controller needs from the plant, and what it looks after.
type Role struct {
	// LooksAfter lists the parts that the controller manages. If no controller in a lane manages a
	// part, that part's invariants are not checked in the lane.
	LooksAfter []Part
	// Needs are other parts that the plant must have.
	Needs []Part

	// Aim, unless nil, is the controller's autoscaling target.
	Aim *Aim
	// Strategy, unless nil, puts a ReplicaSet between each cluster and its Pods, and gives the bounds of a rollout.
	Strategy *Strategy
	// Ignored lists the keys in which the controller lets a cluster differ from Git.
	Ignored []SpecKey
	// Cloud is what the controller maintains in the cloud.
	Cloud CloudDuties
	// Database is the state that the controller would have left a database in, if it had been
	// running before time 0.
	Database DatabaseSetup

	// Invalid, unless nil, says why the controller's options conflict.
	Invalid *decl.Problem
}

// DatabaseSetup is what a database starts with, beside its instances.
type DatabaseSetup struct {
	// Status asks for a full status, with the primary and the conditions. Undated omits
	// observedGeneration from it.
	Status, Undated bool
	// Lease asks for the primary's Lease. Without it, nothing is fenced.
	Lease bool
	// Budgets asks for the [RoleBudgets], if the plant has [MaintenancePart].
	Budgets bool
}

// LookingAfter returns the role of a controller that looks after some parts, and needs nothing else.
func LookingAfter(parts ...Part) Role { return Role{LooksAfter: parts} }

// Keeps reports whether the controller looks after a part.
func (r *Role) Keeps(part Part) bool { return slices.Contains(r.LooksAfter, part) }

// Join adds the role of a controller that runs alongside. If both roles set a field that holds
// one value, r's value wins.
func (r *Role) Join(other Role) {
	r.LooksAfter, r.Needs = slices.Concat(r.LooksAfter, other.LooksAfter), slices.Concat(r.Needs, other.Needs)
	r.Aim, r.Strategy, r.Database = cmp.Or(r.Aim, other.Aim), cmp.Or(r.Strategy, other.Strategy), cmp.Or(r.Database, other.Database)
	if r.Ignored == nil {
		r.Ignored = other.Ignored
	}
	a, b := r.Cloud, other.Cloud
	r.Cloud = CloudDuties{Balancer: a.Balancer || b.Balancer, Stack: a.Stack || b.Stack, Notices: a.Notices || b.Notices, Finalizers: slices.Concat(a.Finalizers, b.Finalizers)}
}

// Feedback is the way by which a controller learns what its actions did.
type Feedback int

// The kinds of feedback.
const (
	NoFeedback Feedback = iota
	ByEvents
	ByLiveReads
	ByCache
	ByReadySensor
	ByProbes
	BySnapshot
	ByCPU
	ByOutput
	ByCloud
)
