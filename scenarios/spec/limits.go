package spec

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// These limit the size of a scenario. Each applies to the total over all lanes and entries.
const (
	maxLanes       = record.MaxLanes
	maxControllers = 2048 // those alongside too
	maxEntries     = 20_000
	maxRepeats     = 10_000_000
	maxRules       = 256 // alerts, or invariants
	maxPods        = 10 * plant.MaxPods
)

// fits refuses lists that are too long, before they are decoded.
func (d *decoder) fits(root *tree.Node) bool {
	before := d.failures
	for _, list := range []struct {
		key, item, remedy string
		most              int
	}{
		{"controllers", "lane", "split the scenario in two", maxLanes},
		{"timeline", "timeline entry", "use every: for entries that repeat, or load: for a load that changes", maxEntries},
		{"alerts", "alert", "list fewer", maxRules},
		{invariantsKey, "invariant", "list fewer", maxRules},
	} {
		if items := root.Get(list.key).Each(); len(items) > list.most {
			d.fail(items[list.most].Place, fmt.Sprintf("this %s is past the limit of %d", list.item, list.most), list.remedy)
		}
	}
	shared, controllers := root.Get("alongside").Each(), 0
	for _, lane := range root.Get("controllers").Each() {
		others := shared
		if own := lane.Get("alongside"); own != nil {
			others = own.Each()
		}
		controllers += 1 + len(others)
		if controllers > maxControllers && d.failures == before {
			d.fail(lane.Place, fmt.Sprintf("with those alongside, the lanes are past the limit of %d controllers", maxControllers), "list fewer, or split the scenario in two")
		}
	}
	return d.failures == before
}

// checkPods refuses fleets that are too large together. A cluster of no Pods counts as one.
func (d *decoder) checkPods(root *tree.Node, s *Scenario) {
	pods := 0
	for i := range s.Lanes {
		c := &s.Lanes[i].Plant
		pods += c.Count*max(c.Spec.Replicas, 1) + c.OtherPods
	}
	if pods > maxPods && d.failures == 0 {
		d.fail(root.Get("controllers").Place, fmt.Sprintf("the lanes have %d Pods in all, past the limit of %d", pods, maxPods), "use fewer lanes, or lower cluster.count")
	}
}

// repeats returns how many times an entry fires again, in a run that ends at a time.
func (e *Entry) repeats(end sim.Time) int64 {
	if e.Every <= 0 {
		return 0
	}
	return max(int64((min(e.Until, end)-e.At)/e.Every), 0)
}

// checkRepeats refuses entries that repeat too often together.
func (d *decoder) checkRepeats(entries []Entry, end sim.Time) {
	var repeats int64
	for i := 0; i < len(entries) && d.failures == 0; i++ {
		repeats += entries[i].repeats(end)
		if repeats >= maxRepeats {
			d.fail(entries[i].node.Get("every").Place, fmt.Sprintf("with this one, the entries would repeat past the limit of %d times in all", maxRepeats), "lengthen every, or add until")
		}
	}
}
