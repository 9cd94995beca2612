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

// resource is the truth of one, and what reads will show of it.
type resource struct {
	state
	parent  *resource
	account *account
	created sim.Cause
	// views are in the order of the changes. Reads never go back from one to an earlier.
	views []view

	// While no status names it, unnamed is set, and since is the event that left it so.
	unnamed bool
	since   sim.Cause
	// beingRecorded, unless nil, reports whether the last reconcile whose create was
	// answered with this resource is still running, and so may yet write it to a status.
	beingRecorded func() bool
}

type view struct {
	state
	from sim.Time
}

// publish has reads show the present state from a time on.
func (r *resource) publish(from, now sim.Time) {
	r.views = append(r.views[max(r.showing(now), 0):], view{r.state, from})
}

func (r *resource) showing(now sim.Time) int {
	for i, v := range slices.Backward(r.views) {
		if v.from <= now {
			return i
		}
	}
	return -1
}

// read returns what a read finds, and whether the truth is otherwise.
func (r *resource) read(now sim.Time) (seen api.CloudResource, found, stale bool) {
	i := r.showing(now)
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
