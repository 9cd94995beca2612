package lab_test

import (
	"fmt"
	"log"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// Two controllers miss the event of a Pod's deletion. Only the one with a resync replaces the Pod.
func ExampleRun() {
	const scenario = `
duration: 2m
cluster: {replicas: 3}
controllers:
  - {name: no-resync, type: cached, resync: off}
  - {name: polling, type: level, resync: 30s}
timeline:
  - {at: 9s, dropEvents: {kind: Pod, for: 10s}}
  - {at: 10s, deletePod: replica}`
	s, problems := spec.Parse("example.yaml", []byte(scenario), spec.Options{})
	if problems != nil {
		log.Fatal(problems)
	}

	recording := lab.Run(s, record.Brief)
	for _, lane := range recording.Lanes {
		replicas := lane.Values[recording.MetricIndex("replicas.final")]
		fmt.Printf("%s: %v Pods, violates %v\n", lane.Name, float64(replicas), lane.Broken())
	}
	// Output:
	// no-resync: 2 Pods, violates [converges]
	// polling: 3 Pods, violates []
}
