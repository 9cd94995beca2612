package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// nodeAt returns the value at a path of keys, with dots between them, or nil.
func nodeAt(n *tree.Node, path string) *tree.Node {
	for key := range strings.SplitSeq(path, ".") {
		n = n.Get(key)
	}
	return n
}

// shape settles which parts the plant has. It has a part, in every lane, if any
// lane has a key of it or a controller that needs it: lanes are for comparing. The
// timeline has no say, since a late entry must not change the start of a run.
func (d *decoder) shape(root *tree.Node, s *Scenario) {
	items, worlds := root.Get("controllers").Each(), []*tree.Node{root}
	for i := range s.Lanes {
		worlds = append(worlds, items[i].Get("override"))
	}
	if s.Analog = len(findKeys(worlds, []string{"plant.linear"})) > 0; s.Analog {
		for _, p := range findKeys(worlds, notLinear()) {
			d.warn(p.Place, p.Key+" has no effect: the plant is a transfer function", "remove it, or plant.linear")
		}
	} else {
		s.Database, s.Loaded = findKeys(worlds, plant.DatabaseKeys) != nil, findKeys(worlds, plant.TrafficKeys) != nil
		for _, p := range findKeys(worlds, plant.LinearKeys) {
			d.warn(p.Place, p.Key+" has no effect: the plant is no transfer function", plant.NoLinear)
		}
		for i := range s.Lanes {
			all := s.Lanes[i].controllers()
			s.Database = s.Database || slices.ContainsFunc(all, isOwner)
			s.Autoscaled = s.Autoscaled || s.Loaded && slices.ContainsFunc(all, isAutoscaler)
			for _, c := range all {
				s.Parts |= c.parts()
			}
		}
		for _, p := range plant.Parts {
			if findKeys(worlds, p.Keys) != nil {
				s.Parts |= p.Part
			}
		}
	}
	for i := range s.Lanes {
		config := &s.Lanes[i].Plant
		if config.Shape = s.Shape; d.failures > 0 { // a value that was refused would only mislead
			continue
		}
		d.refusePlant(root, i, config.Check())
		d.checkFit(items[i], &s.Lanes[i])
	}
	d.autoscalers(items, s)
	d.podMakers(s)
	d.output(root, s)
}

// parts returns those that a controller brings.
func (c *Controller) parts() (parts api.Parts) {
	if specialist, ok := controllers.As[controllers.Specialist](c.Design); ok {
		parts = specialist.Parts()
	}
	if bringer, ok := controllers.As[controllers.Bringer](c.Design); ok {
		parts |= bringer.Brings()
	}
	if _, ok := controllers.As[controllers.Roller](c.Design); ok {
		parts |= api.Rollouts
	}
	if d := &c.Deployed; d.Copies > 1 || d.Shards > 1 || d.Election.On || d.QPS > 0 {
		parts |= api.Processes
	}
	return parts
}

// podMakers gives each lane that has nothing to make its Pods what a real cluster would have.
func (d *decoder) podMakers(s *Scenario) {
	makesPods := func(c Controller) bool {
		_, specialist := controllers.As[controllers.Specialist](c.Design)
		return !specialist && !isAutoscaler(c)
	}
	for i := 0; i < len(s.Lanes) && !s.Analog && d.failures == 0; i++ {
		if lane := &s.Lanes[i]; !slices.ContainsFunc(lane.controllers(), makesPods) {
			n := mappingOf("name", "replicaset", "type", "cached", "guard", "expectations", "resync", "off")
			if s.Database {
				n = mappingOf("type", "operator")
			} else if s.Parts.Has(api.Rollouts) {
				n = mappingOf("type", "deployment")
			}
			lane.Alongside = apartFrom(lane.Name, append(slices.Clip(lane.Alongside), d.controller(n, nil)))
		}
	}
}

// refusePlant reports a problem of a lane's plant, if there is one, at its key.
func (d *decoder) refusePlant(root *tree.Node, lane int, p *decl.Problem) {
	if p != nil {
		override := root.Get("controllers").Each()[lane].Get("override")
		d.fail(cmp.Or(nodeAt(override, p.Key), nodeAt(root, p.Key), root).Place, p.What, p.Cure)
	}
}

// startUnderLoad gives each plant the load that a CSV has at time zero, so that
// its first signals, and the WAL that a lagging standby lacks, are of that load.
func (d *decoder) startUnderLoad(root *tree.Node, s *Scenario) {
	for i := 0; i < len(s.Lanes) && d.failures == 0; i++ {
		config := &s.Lanes[i].Plant
		for _, l := range s.Load {
			switch first := l.Samples[0]; {
			case first.At > 0:
			case l.Set == nil:
				config.Traffic.Rate = first.Value
			default:
				l.Set(&config.Postgres.Clients.Load, first.Value)
			}
		}
		d.refusePlant(root, i, config.CheckLag())
	}
}

func (d *decoder) output(root *tree.Node, s *Scenario) {
	switch {
	case s.Output != "":
		d.has(root.Get("signal").Place, s, s.Output)
	case s.Analog:
		s.Output = record.Output
	case s.Database && !s.Autoscaled:
		s.Output = "writable"
	default:
		s.Output = "replicas"
	}
}

// has reports whether the plant has a signal or a metric, and fails if not.
func (d *decoder) has(at tree.Place, s *Scenario, name string) bool {
	if slices.ContainsFunc(s.Metrics(), func(m decl.Metric) bool { return m.Name == name || m.Signal == name }) {
		return true
	}
	cure := s.Lacks(catalog.ShapeFor(name))
	if s.Analog {
		cure = "its signals are target, output and control"
	}
	d.fail(at, fmt.Sprintf("this plant is %s, and has no %s", s.Shape, name), cure)
	return false
}

// notLinear returns the keys that mean nothing to a transfer function.
func notLinear() []string {
	keys := []string{"cluster", "api", "clients", "traffic", "load", "git"}
	var c plant.Config
	for section, fields := range map[string][]decl.Field{"plant.": c.Fields(), "sensors.": c.SensorFields()} {
		for _, f := range fields {
			if !slices.Contains(plant.LinearKeys, section+f.Name) {
				keys = append(keys, section+f.Name)
			}
		}
	}
	slices.Sort(keys)
	return keys
}

// findKeys returns the pairs that some worlds have at paths of one key or two.
func findKeys(worlds []*tree.Node, paths []string) (found []*tree.Pair) {
	for _, world := range worlds {
		for _, path := range paths {
			section, key := world, path
			if parent, child, nested := strings.Cut(path, "."); nested {
				section, key = world.Get(parent), child
			}
			if p := section.Find(key); p != nil {
				found = append(found, p)
			}
		}
	}
	return found
}

// checkFit refuses a controller that has nothing in the plant to drive.
func (d *decoder) checkFit(n *tree.Node, lane *Lane) {
	config := &lane.Plant
	if config.Analog && len(config.Linear.Den) == 0 {
		d.fail(n.Place, "this lane has no transfer function, and another has", "give the scenario a plant.linear, for lanes to override")
	}
	for _, c := range lane.controllers() {
		switch _, regulates := controllers.As[controllers.Regulator](c.Design); {
		case config.Analog && !regulates && c.Type == catalog.Script:
			d.fail(n.Place, c.Name+" looks after Pods, and this plant is a transfer function", `if it can drive one, say controller(linear = True, poll = "1s") in the script`)
		case config.Analog && !regulates:
			d.fail(n.Place, c.Type+" looks after Pods, and this plant is a transfer function", "use pid, on-off or open-loop")
		case !config.Analog && !config.Loaded && isAutoscaler(c):
			cure := plant.NoTraffic
			if regulates {
				cure += "; or " + strings.Replace(plant.NoLinear, "one", "a transfer function", 1)
			}
			d.fail(n.Place, fmt.Sprintf("%s has nothing to measure: this plant is %s", c.Type, config.Shape), cure)
		}
	}
}

func isOwner(c Controller) bool {
	_, ok := controllers.As[controllers.Owner](c.Design)
	return ok
}

// checkEdits follows the spec through the timeline, and refuses an edit that
// would leave it impossible.
func (d *decoder) checkEdits(s *Scenario) {
	if !s.Database || d.failures > 0 {
		return
	}
	entries := slices.DeleteFunc(slices.Clone(s.Timeline), func(e Entry) bool { return e.When != nil })
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(a.At, b.At) })
	for i := range s.Lanes {
		spec := s.Lanes[i].Plant.Spec
		for j := range entries {
			editor, ok := entries[j].Action.(catalog.Editor)
			if !ok || !entries[j].In(s.Lanes[i].Name) {
				continue
			}
			if _, anew := editor.(catalog.Creator); anew {
				spec = s.Lanes[i].Plant.Spec
				editor.Edit(&spec)
			}
			edited := spec
			editor.Edit(&edited)
			if p := plant.CheckSpec(spec, edited); p != nil {
				d.failIn(entries[j].options, p)
			} else {
				spec = edited
			}
			if s.Lanes[i].Plant.Count > 1 && !catalog.HitsAll(entries[j].Action) {
				break // the clusters differ from here on, and each edit is judged as it lands
			}
		}
	}
}
