package operator

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// followRemote makes every instance a standby of the remote region. The primary shuts down cleanly, so it first
// sends that region all its WAL. One that has diverged from that region is then rewound or cloned.
func (r *operator) followRemote(ctx *client.Context, s snapshot) outcome {
	remote := instance{name: api.RemoteInstance(s.Name), Health: api.Health{Version: s.Status.Version}}
	var changes []roleChange
	for _, in := range s.instances {
		if in.Data == api.PrimaryData {
			changes = append(changes, roleChange{in, []api.Command{{Verb: api.Demote, Instance: remote.name}}})
		} else if commands := rejoin(in, remote); commands != nil && s.wanted(in) {
			changes = append(changes, roleChange{in, commands})
		}
	}
	done := r.changeRoles(ctx, s, changes)
	done.merge(s.enter(api.Steady, unplanned))
	done.merge(editStatus(func(status *api.ClusterStatus) { status.RestoreBegun = 0 })) // that region's history may lack the restore
	return done
}

// returnsHome reports whether the cluster has stopped being a follower, and needs a primary of its own again.
func (s snapshot) returnsHome() bool {
	primary := s.primary()
	return s.Status.Failover.Phase == api.Steady && primary.isStandby() && primary.Upstream == api.RemoteInstance(s.Name)
}
