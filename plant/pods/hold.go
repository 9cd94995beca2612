package pods

import (
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// StartTime returns how long a new Pod takes to serve when nothing is wrong.
func (p *Pods) StartTime() record.Time { return p.Pool.StartTime() }

// PodHold returns what keeps a cluster's Pods from serving. If name is not empty, it considers only that Pod.
func (p *Pods) PodHold(cluster kube.Key, name string) record.Hold {
	p.listed = p.Server.Append(p.listed[:0], api.Pods.Kind, api.Labelled(cluster))
	if name != "" {
		p.listed = slices.DeleteFunc(p.listed, func(pod *kube.Object) bool { return pod.Name != name })
	}
	hold := p.Pool.Hold(p.listed)
	if name != "" && len(p.listed) == 1 && p.listed[0].Terminating() {
		return p.Pool.StopHold(p.listed[0])
	}
	if hold.Code == nodes.Obstructed && p.StartHold != nil {
		if own := p.StartHold(cluster, hold.Holder); own.Known() {
			return own
		}
	}
	return hold
}

// Hold returns what keeps a cluster's Pods from serving. Pods that have not been created yet come first.
func Hold(p *plant.Problem) record.Hold {
	if p.Cluster.Replicas < p.Cluster.Desired {
		return holdPodCount(p)
	}
	return Of(p.Lane.Plant).PodHold(p.Cluster.Cluster, "")
}

// holdOutage prefers a Pod that is starting normally, since one serving Pod ends the outage.
func holdOutage(p *plant.Problem) record.Hold {
	pods := Of(p.Lane.Plant)
	pods.listed = pods.Server.Append(pods.listed[:0], api.Pods.Kind, api.Labelled(p.Cluster.Cluster))
	if hold := pods.Pool.NearestHold(pods.listed); hold.Routine {
		return hold
	}
	return Hold(p)
}

// holdPodCount returns what keeps Pods from being created or deleted. If a create was refused because a terminating
// Pod still has the name, the hold is that Pod's termination.
func holdPodCount(p *plant.Problem) record.Hold {
	hold, pods := p.HoldFor(api.PodsPart), Of(p.Lane.Plant)
	if hold.Refused == "" {
		return hold
	}
	name := hold.Refused
	pod := pods.Server.Get(api.Pods.Kind, kube.Key{Namespace: p.Cluster.Cluster.Namespace, Name: name})
	if pod == nil || !pod.Terminating() {
		return hold
	}
	stop := pods.Pool.StopHold(pod)
	taken := stop
	taken.Code, taken.Routine, taken.Text = "name-taken", false, ""
	taken.Words = func(c record.Clock) string { return "the name " + name + " was still taken: " + stop.Say(c) }
	return taken
}
