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

// PodHold says what keeps a cluster's Pods from serving, or only the one with a name.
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

// Hold says what keeps a cluster's Pods from serving, those that have yet to be made first.
func Hold(p *plant.Problem) record.Hold {
	if p.Cluster.Replicas < p.Cluster.Desired {
		return p.On(api.PodsPart)
	}
	return Of(p.Lane.Plant).PodHold(p.Cluster.Cluster, "")
}

// holdBlackout goes by any Pod that is on its way, since one is enough to end it.
func holdBlackout(p *plant.Problem) record.Hold {
	pods := Of(p.Lane.Plant)
	pods.listed = pods.Server.Append(pods.listed[:0], api.Pods.Kind, api.Labelled(p.Cluster.Cluster))
	if hold := pods.Pool.NearestHold(pods.listed); hold.Routine {
		return hold
	}
	return Hold(p)
}
