package plant

import (
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// StartTime returns how long a new Pod takes to serve when nothing is wrong.
func (p *Plant) StartTime() record.Time { return p.pool.StartTime() }

// PodHold says what keeps a cluster's Pods from serving, or only the one with a name.
func (p *Plant) PodHold(cluster kube.Key, name string) record.Hold {
	p.listed = p.server.Append(p.listed[:0], api.Pods.Kind, api.Labelled(cluster))
	if name != "" {
		p.listed = slices.DeleteFunc(p.listed, func(pod *kube.Object) bool { return pod.Name != name })
	}
	hold := p.pool.Hold(p.listed)
	if name != "" && len(p.listed) == 1 && p.listed[0].Terminating() {
		return p.pool.StopHold(p.listed[0])
	}
	if hold.Code == nodes.Obstructed && p.Postgres != nil {
		if own := p.Postgres.Of(cluster).StartHold(hold.Holder); own.Known() {
			return own
		}
	}
	return hold
}

// OutputOutage is the wait for a linear plant's sensor, while that is out.
func (p *Plant) OutputOutage() record.Hold { return p.wiring.Outage() }
