package catalog

import (
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

type partition struct {
	onClusters
	cut, from []string
	lasts     time.Duration
}

// sideWords are the parties that are not a Pod or a node, as a sentence has them.
var sideWords = map[string]string{
	plant.Replicas: "the replicas", plant.OtherNodes: "the other nodes", plant.Clients: "the clients", plant.Controller: "the controller", plant.API: "the API server",
}

var parties = []string{plant.Primary, plant.Replica, plant.Replicas, plant.Random, plant.OtherNodes, plant.Clients, plant.Controller, plant.API}

func party(p *string) decl.Type {
	return decl.Type{Name: "party", Scalar: &decl.Scalar{Syntax: decl.AnyText, Words: parties, Set: func(text string) (string, *decl.Problem) {
		if *p = strings.ToLower(strings.TrimSpace(text)); decl.Same(text, "apiServer") {
			*p = plant.API
		}
		return *p, nil
	}}}
}

func (a *partition) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("cut", decl.List(&a.cut, party),
				"One side: any of primary, replica, replicas, random or a Pod's name, for their nodes; a node's name; nodes, for all the others; clients; controller, the one under test; and api."),
			decl.Option("from", decl.List(&a.from, party), "", "The other side, likewise. By default it is everything else."),
			decl.Option("for", span(&a.lasts), "forever", "How long until it heals."),
			a.clustersField(),
		}
	}).Short("cut").Checked(func() *decl.Problem {
		if len(a.cut) == 0 {
			return &decl.Problem{Key: "cut", What: "cut is empty", Cure: "name what is cut off, such as primary"}
		}
		for _, name := range a.cut {
			if slices.Contains(a.from, name) && name != plant.Random {
				return &decl.Problem{Key: "from", What: name + " is on both sides", Cure: "keep it on one"}
			}
		}
		return nil
	})
}

func (a *partition) Check(c plant.Config) *decl.Problem {
	for i, name := range slices.Concat(a.cut, a.from) {
		if slices.Contains(parties, name) {
			continue
		}
		if problem := (&failNode{disturbance{target: name}}).Check(c); problem != nil {
			if problem.Key = pick(i < len(a.cut), "cut", "from"); !plant.IsNode(name) {
				problem.Cure = decl.Suggest(name, append(slices.Clip(parties), c.Key(0).Name+"-0", "node-1"))
			}
			return problem
		}
	}
	return nil
}

func (*partition) Part() record.Part { return record.AtPlant }

func describeSide(side []string) string {
	words := make([]string, len(side))
	for i, name := range side {
		if words[i] = sideWords[name]; words[i] == "" {
			words[i], _ = (&disturbance{target: name, count: 1}).pods()
		}
	}
	return decl.And(words)
}

func (a *partition) Describe() string {
	many := len(a.cut) > 1 || slices.Contains([]string{plant.Replicas, plant.OtherNodes, plant.Clients}, a.cut[0])
	return describeSide(a.cut) + pick(many, " are", " is") + " cut off from " + pick(a.from == nil, "everything else", describeSide(a.from)) + unlessEndless(a.lasts)
}

// named reports whether neither side depends on the clusters.
func (a *partition) named() bool {
	return !slices.ContainsFunc(slices.Concat(a.cut, a.from), func(name string) bool { return name == plant.Replicas || slices.Contains(roles, name) })
}

func (a *partition) Apply(s Stage) { a.applyTo(s, []kube.Key{s.Cluster}) }

func (a *partition) applyTo(s Stage, clusters []kube.Key) {
	if s.Plant.Partition(a.cut, a.from, clusters, plant.Aim{Random: s.Random, Hits: s.Hits}, a.lasts) {
		s.Subject.Cut(a.lasts)
	}
}
