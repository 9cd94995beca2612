package network

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

type partition struct {
	plant.OnClusters
	cut, from []string
	lasts     time.Duration
}

// sideDescriptions describes, for messages, the parties that are not a Pod or a node.
var sideDescriptions = map[string]string{
	replicasWord: "the replicas", nodesWord: "the other nodes", clientsWord: "the clients", controllerWord: "the controller", apiWord: "the API server",
}

var parties = []string{pods.Primary, pods.Replica, replicasWord, pods.Random, nodesWord, clientsWord, controllerWord, apiWord}

func partyType(p *string) decl.Type {
	return decl.Type{Name: "party", Scalar: &decl.Scalar{Syntax: decl.AnyText, Words: parties, Set: func(text string) (string, *decl.Problem) {
		*p = pods.NormalizeTarget(text)
		if decl.Same(text, "apiServer") {
			*p = apiWord
		}
		return *p, nil
	}}}
}

func (a *partition) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("cut", decl.List(&a.cut, partyType),
				"One side: any of primary, replica, replicas, random or a Pod's name, for their nodes; a node's name; a zone's name, for the nodes that it has at that time; nodes, for all the others; clients; controller, the one under test; and api."),
			decl.Option("from", decl.List(&a.from, partyType), "", "The other side, in the same form. By default it is everything else."),
			decl.Option("for", plant.Span(&a.lasts), "forever", "How long the partition lasts."),
			a.ClustersField(),
		}
	}).Short("cut").Checked(func() *decl.Problem {
		if len(a.cut) == 0 {
			return &decl.Problem{Key: "cut", What: "cut is empty", Hint: "name what is cut off, such as primary"}
		}
		for _, name := range a.cut {
			if slices.Contains(a.from, name) && name != pods.Random {
				return &decl.Problem{Key: "from", What: name + " is on both sides", Hint: "keep it on one"}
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
		if problem := pods.CheckTarget(c, name); problem != nil {
			problem.Key = plant.Either(i < len(a.cut), "cut", "from")
			if !pods.IsNode(name) && !pods.IsZone(name) {
				problem.Hint = decl.Suggest(name, append(slices.Clip(parties), c.Key(0).Name+"-0", "node-1"))
			}
			return problem
		}
	}
	return nil
}

func (*partition) Among([]*kube.Kind) {}

func (*partition) Part() record.Part { return record.AtPlant }

func describeSide(side []string) string {
	words := make([]string, len(side))
	for i, name := range side {
		words[i] = sideDescriptions[name]
		if words[i] == "" {
			words[i] = pods.TargetWords(name)
		}
	}
	return decl.And(words)
}

func (a *partition) Describe() string {
	many := len(a.cut) > 1 || slices.Contains([]string{replicasWord, nodesWord, clientsWord}, a.cut[0])
	return describeSide(a.cut) + plant.Either(many, " are", " is") + " cut off from " + plant.Either(a.from == nil, "everything else", describeSide(a.from)) + plant.UnlessEndless(a.lasts)
}

// Named reports whether neither side depends on the clusters.
func (a *partition) Named() bool {
	return !slices.ContainsFunc(slices.Concat(a.cut, a.from), func(name string) bool {
		return slices.Contains([]string{pods.Primary, pods.Replica, pods.Random, replicasWord}, name)
	})
}

func (a *partition) Apply(s plant.Stage) { a.ApplyTo(s, []kube.Key{s.Cluster}) }

func (a *partition) ApplyTo(s plant.Stage, clusters []kube.Key) {
	if plant.Model[*laneNetwork](s.Plant).partition(a.cut, a.from, clusters, s, a.lasts) {
		s.Subject.Cut(a.lasts)
	}
}
