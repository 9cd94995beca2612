package plant

import (
	"slices"
	"strconv"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// The sides of a partition that are not targets.
const (
	Replicas   = "replicas"
	OtherNodes = "nodes"
	Clients    = "clients"
	Controller = "controller"
	API        = "api"
)

var places = map[string]string{OtherNodes: network.OtherNodes, Clients: network.Clients, Controller: network.Controller, API: network.API}

// side is one side of a partition, as the network knows it and as a reader does.
type side struct {
	places, names, words []string
	has                  map[string]bool
}

func (s *side) add(place, name, word string, other *side) {
	if !s.has[place] && !other.has[place] {
		s.has[place] = true
		s.places, s.names, s.words = append(s.places, place), append(s.names, name), append(s.words, word)
	}
}

func (p *Plant) side(targets []string, clusters []kube.Key, aim Aim, other *side) side {
	s := side{has: map[string]bool{}}
	for _, target := range targets {
		if place, ok := places[target]; ok {
			s.add(place, place, "the "+place, other)
			continue
		}
		if p.pool.Has(target) {
			s.add(target, target, target, other)
			continue
		}
		one := Aim{Target: target, Count: 1, Random: aim.Random, Hits: new(int)}
		if target == Replicas {
			one.Target, one.Count = Replica, MaxReplicas
		}
		for _, one.Cluster = range clusters {
			pods := p.pick(one, func(pod api.Pod) bool { return pod.Spec.Node != "" })
			slices.SortStableFunc(pods, func(a, b api.Pod) int { return api.Ordinal(a.Name) - api.Ordinal(b.Name) })
			for _, pod := range pods {
				name := pod.Name
				if len(p.Clusters) > 1 { // other clusters' Pods are cut off with it
					name = pod.Spec.Node
				}
				s.add(pod.Spec.Node, name, name, other)
			}
		}
	}
	if len(s.words) > 6 {
		s.words = append(s.words[:3], strconv.Itoa(len(s.words)-3)+" more")
	}
	return s
}

// Partition cuts some things off from others, or from all else if from is
// empty. A target is that of each of some clusters. It reports whether that parts
// the controller from the API server.
func (p *Plant) Partition(cut, from []string, clusters []kube.Key, aim Aim, d time.Duration) bool {
	everything := len(from) == 0
	if everything {
		from = []string{OtherNodes, Clients, Controller, API}
	}
	a := p.side(cut, clusters, aim, new(side))
	b := p.side(from, clusters, aim, &a)
	if a.places == nil || b.places == nil {
		return false
	}
	*aim.Hits++
	text := decl.And(a.words) + " is cut off from "
	if len(a.places) > 1 || a.places[0] == network.Clients || a.places[0] == network.OtherNodes {
		text = decl.And(a.words) + " are cut off from "
	}
	if everything {
		b.words = []string{"everything else"}
	}
	c := &network.Cut{A: a.places, B: b.places}
	p.cuts.Add(c, d, record.Partition{Cut: a.names, Rest: b.names, Text: text + decl.And(b.words)})
	for _, node := range p.pool.Names() {
		if c.Parts(node, network.API) {
			p.pool.Cut(node, d)
		}
	}
	return c.Parts(network.Controller, network.API)
}
