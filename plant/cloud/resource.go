package cloud

import (
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
)

type state struct {
	api.CloudResource
	deleted bool
}

// resource is the true state of a cloud resource, and the older states that lagging reads return.
type resource struct {
	state
	parent  *resource
	account *account
	created sim.Cause
	// views holds the resource's states in the order of the changes. A read never returns an older view than an
	// earlier read did.
	views []view

	// unrecorded is set while no status refers to the resource. since is the event that made it so.
	unrecorded bool
	since      sim.Cause
	// beingRecorded, unless nil, reports whether the last reconcile whose create was
	// answered with this resource is still running, and so may yet write it to a status.
	beingRecorded func() bool
}

type view struct {
	state
	from sim.Time
}

// publish makes the current state visible to reads from a given time on.
func (r *resource) publish(from, now sim.Time) {
	r.views = append(r.views[max(r.visibleView(now), 0):], view{r.state, from})
}

func (r *resource) visibleView(now sim.Time) int {
	for i, v := range slices.Backward(r.views) {
		if v.from <= now {
			return i
		}
	}
	return -1
}

// read returns what a read sees now, and whether that is stale.
func (r *resource) read(now sim.Time) (seen api.CloudResource, found, stale bool) {
	i := r.visibleView(now)
	if i < 0 {
		return api.CloudResource{}, false, !r.deleted
	}
	v := r.views[i]
	return v.CloudResource, !v.deleted, v.state != r.state
}

func (r *resource) children() []*resource {
	return slices.DeleteFunc(slices.Clone(r.account.resources), func(other *resource) bool { return other.parent != r || other.deleted })
}

// message is the first notification of a generation.
type message struct {
	id         api.CloudID
	generation int64
	logged     sim.Time
	sent       sim.Cause
}
