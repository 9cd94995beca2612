package network

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// These words name the sides of a partition that are not Pods or nodes.
const (
	replicasWord   = "replicas"
	nodesWord      = "nodes"
	clientsWord    = "clients"
	controllerWord = "controller"
	apiWord        = "api"
)

// laneNetwork is the network of one lane.
type laneNetwork struct {
	*pods.Pods
	cuts *Partitions
}

// PartitionsOf returns a plant's partitions.
func PartitionsOf(p *plant.Plant) *Partitions { return plant.Model[*laneNetwork](p).cuts }

var places = map[string]string{nodesWord: OtherNodes, clientsWord: Clients, controllerWord: Controller, apiWord: API}

// party is one side of a partition: its network locations, and their names and descriptions for the reader.
type party struct {
	places, names, words []string
	has                  map[string]bool
	// absent is the first name that matched no Pod, node or zone.
	absent string
}

func (s *party) add(place, name, word string, other *party) {
	if !s.has[place] && !other.has[place] {
		s.has[place] = true
		s.places, s.names, s.words = append(s.places, place), append(s.names, name), append(s.words, word)
	}
}

func (p *laneNetwork) party(targets []string, clusters []kube.Key, aim pods.Aim, other *party) party {
	s := party{has: map[string]bool{}}
	for _, target := range targets {
		if place, ok := places[target]; ok {
			s.add(place, place, "the "+place, other)
			continue
		}
		if p.Pool.Has(target) {
			s.add(target, target, target, other)
			continue
		}
		if p.Pool.HasZone(target) {
			for _, node := range p.Pool.NodesIn(target) {
				s.add(node, node, node, other)
			}
			continue
		}
		one := pods.Aim{Target: target, Count: 1, Random: aim.Random, Hits: new(int)}
		if target == replicasWord {
			one.Target, one.Count = pods.Replica, api.MaxReplicas
		}
		for _, one.Cluster = range clusters {
			hit := p.Pick(one, func(pod nodes.Pod) bool { return pod.Node != "" })
			slices.SortStableFunc(hit, func(a, b nodes.Pod) int { return api.Ordinal(a.Name) - api.Ordinal(b.Name) })
			for _, pod := range hit {
				name := pod.Name
				if len(p.Clusters) > 1 { // other clusters' Pods are cut off with it
					name = pod.Node
				}
				s.add(pod.Node, name, name, other)
			}
		}
		if *one.Hits == 0 && !slices.Contains(parties, target) {
			s.absent = cmp.Or(s.absent, target)
		}
	}
	if len(s.words) > 6 {
		s.words = append(s.words[:3], strconv.Itoa(len(s.words)-3)+" more")
	}
	return s
}

// partition separates the parties in cut from those in from, or from everything else if from is empty. A role such
// as primary is resolved in each of the clusters. It reports whether the partition separates the controller from
// the API server.
func (p *laneNetwork) partition(cut, from []string, clusters []kube.Key, stage plant.Stage, d time.Duration) bool {
	aim := pods.Aim{Random: stage.Random, Hits: stage.Hits}
	everything := len(from) == 0
	if everything {
		from = []string{nodesWord, clientsWord, controllerWord, apiWord}
	}
	a := p.party(cut, clusters, aim, new(party))
	b := p.party(from, clusters, aim, &a)
	*stage.Absent = cmp.Or(*stage.Absent, a.absent, b.absent)
	if a.places == nil || b.places == nil {
		return false
	}
	*aim.Hits++
	text := decl.And(a.words) + " is cut off from "
	if len(a.places) > 1 || a.places[0] == Clients || a.places[0] == OtherNodes {
		text = decl.And(a.words) + " are cut off from "
	}
	if everything {
		b.words = []string{"everything else"}
	}
	c := &Cut{A: a.places, B: b.places}
	p.cuts.Add(c, d, record.Span{Affects: a.names, Others: b.names, Text: text + decl.And(b.words)})
	for _, node := range p.Pool.Names() {
		if c.Separates(node, API) {
			p.Pool.Cut(node, d)
		}
	}
	return c.Separates(Controller, API)
}
