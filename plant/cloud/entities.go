package cloud

import (
	"strconv"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/record"
)

var resourceKind = record.EntityKind{Name: "resource", Noun: "resource", Display: record.AsMarks, Order: 45, Signal: "resources", Peer: api.CloudCalls.Peer}

// publish records a cluster's resources as entities.
func (u *Audit) publish(a *account) {
	if !u.recorder.Showing() || u.recorder.Hides(a.Name) {
		return
	}
	for _, r := range a.resources {
		c := record.Condition{State: "ready"}
		if !r.Ready {
			c = record.Condition{State: "provisioning", Phase: record.Starting}
		}
		if r.Size > 0 {
			c.Short, c.State = c.State, c.State+", size "+strconv.Itoa(r.Size)
		}
		if r.unrecorded {
			c.State, c.Short, c.Health = c.State+", and in no cluster's status", "unrecorded", record.Warning
		}
		if r.parent != nil {
			c.Parent = record.Ref{Kind: resourceKind.Name, Name: string(r.parent.ID)}
		}
		if r.deleted {
			c = record.Condition{Phase: record.Absent}
		}
		u.recorder.Show(&resourceKind, string(r.ID), c)
	}
}
