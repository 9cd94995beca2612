package simtest

import (
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/scenarios/explore"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/trial"
)

var (
	killPostgres, partitions = explore.Named("kill-postgres"), explore.Named("partition")
	// possible are the classes that a search of a real reconciler can have.
	possible = explore.OfController | explore.Of(explore.Named("delete-pod"), explore.Named("crash-pod"), explore.Named("fail-node"), killPostgres, partitions)
)

// defaultClasses leaves out what no real watch does, and what matters only to a database.
func defaultClasses(hasDatabase bool) explore.Classes {
	classes := possible &^ explore.Of(explore.Drop, explore.Reorder)
	if !hasDatabase {
		classes &^= explore.Of(killPostgres, partitions)
	}
	return classes
}

// aims returns the targets of a class of faults in the cluster: the database's primary and a replica, if there is
// one, and the Pods with which the first trial ended.
func (e *experiment) aims(class explore.Class, first *trial.Verdict) (aims []*plant.FaultTarget) {
	if first.Server == nil || e.harness.Nodes.NoScheduler {
		return nil
	}
	key, targets := "target", first.State.PodTargets()
	if class == partitions {
		key = "cut"
	}
	if e.plan.Database != nil {
		if class == partitions {
			return network.DatabaseCuts()
		}
		targets = slices.Concat([]string{pods.Primary, pods.Replica}, targets)
	}
	for _, target := range targets {
		aims = append(aims, &plant.FaultTarget{Options: [][]string{{key, target}}})
	}
	return aims
}
