package pods

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim/record"
)

// ClusterEntity is the kind of the entity that stands for a whole database cluster.
const ClusterEntity = "cluster"

// IsPod reports whether an entity is a Pod, or a program that runs on a node under its Pod's name.
func IsPod(l *record.Lane, ref record.Ref, at record.Time) bool {
	e := l.Entity(ref)
	if e == nil || ref.Kind == api.Pods.Name {
		return e != nil
	}
	parent := e.At(record.EndOf(at)).Parent
	return parent == nodes.Ref(parent.Name) && parent.Name != ""
}

func offerOnPod(p plant.Pick, options ...string) []plant.Offer {
	if !p.IsEntity() || !IsPod(p.Lane, p.Entity, p.At) {
		return nil
	}
	return p.Offer(append([]string{"target", p.Entity.Name}, options...)...)
}

func offerDelete(p plant.Pick) []plant.Offer { return offerOnPod(p) }

func offerKill(p plant.Pick) []plant.Offer {
	if p.IsEntity() && p.Entity.Kind == ClusterEntity {
		return p.Offer("target", "primary")
	}
	return append(offerOnPod(p), offerOnPod(p, "for", p.Awhile)...)
}

func offerFailNode(p plant.Pick) []plant.Offer {
	if !p.IsEntity() || p.Entity != nodes.Ref(p.Entity.Name) {
		return offerOnPod(p)
	}
	return append(p.Offer("target", p.Entity.Name), p.Offer("target", p.Entity.Name, "for", p.Awhile)...)
}
