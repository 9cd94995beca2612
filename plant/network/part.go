package network

import (
	"math/rand/v2"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/pods"
)

// Part is the network between the nodes, the clients, the controller and the API server.
var Part = &plant.Part{
	Name: "network", Always: true,
	Build: func(p *plant.Plant) {
		p.Add(&laneNetwork{pods.Of(p), NewPartitions(p.Server.Kernel, p.Server.Recorder)})
	},
	Actions: []plant.ActionType{
		{Name: "partition", New: plant.NewAction[partition], Example: "{cut: primary, for: 2m}", Offers: offerPartition,
			Doc: "Two sides of the network cannot reach each other. Everything else keeps working."},
	},
	Faults: []plant.FaultClass{{Name: "partition", Action: "partition", Doc: "network partitions", Draw: drawCut}},
}

// cuts are the partitions that a search chooses from. The first three matter even without a database.
var cuts = []*plant.FaultTarget{
	cutOff(controllerWord, apiWord), cutOff(pods.Primary),
	{Options: cutOff(pods.Random, apiWord).Options, Simpler: []*plant.FaultTarget{primaryFromAPI, cutOff(pods.Replica, apiWord)}},
	cutOff(pods.Replica), cutOff(pods.Primary, replicasWord), cutOff(pods.Primary, controllerWord), primaryFromAPI, cutOff(pods.Primary, clientsWord),
	cutOff(controllerWord, nodesWord), cutOff(pods.Primary, replicasWord, controllerWord, apiWord),
}

// DatabaseCuts returns the partitions that a search of a real operator chooses from. Its agents watch the API server
// themselves, so a primary misses its own demotion only if it is cut off from that and the controller together.
func DatabaseCuts() []*plant.FaultTarget {
	return append(slices.Clip(cuts), cutOff(pods.Primary, controllerWord, apiWord))
}

var primaryFromAPI = cutOff(pods.Primary, apiWord)

func cutOff(cut string, from ...string) *plant.FaultTarget {
	t := &plant.FaultTarget{Options: [][]string{{"cut", cut}}}
	if from != nil {
		t.Options = append(t.Options, append([]string{"from"}, from...))
	}
	return t
}

func drawCut(random *rand.Rand, s *plant.Shape) *plant.FaultTarget {
	cut := cuts[random.IntN(3)]
	if s.Has(api.DatabasePart) {
		cut = cuts[random.IntN(len(cuts))]
	}
	return cut
}
