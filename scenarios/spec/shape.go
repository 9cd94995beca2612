package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/custom"
	"github.com/loopsim/loopsim/plant/parts"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
)

// shape decides which parts the plant has. If any lane has a part's key or a controller that needs the part, all
// lanes have it, so that they can be compared. The timeline is ignored, because a late entry must not change the
// start of a run.
func (d *decoder) shape(root *tree.Node, s *Scenario, shared *plant.Config) {
	items, worlds := root.Get("controllers").Each(), []*tree.Node{root}
	for i := range s.Lanes {
		worlds = append(worlds, items[i].Get("override"))
	}
	s.Shape = catalog.Shape(wantedParts(worlds, s.Lanes)...)
	s.Shape = s.Specialized(shared, d.declared != nil && !needsCluster(worlds, s.Lanes))
	d.checkKindNames(root, s)
	d.warnOfIdleKeys(worlds, s.Shape)
	for i := range s.Lanes {
		config := &s.Lanes[i].Plant
		config.Shape, config.Clock = s.Shape, s.Clock
		if d.failures == 0 { // a value that was refused would only mislead
			d.reportPlantProblem(root, i, config.Check())
			d.checkFit(items[i], &s.Lanes[i])
		}
	}
	d.autoscalers(items, s)
	d.podMakers(s)
	if s.Output == "" {
		s.Output = s.Lead(func(p *plant.Part) bool { return p.Output != "" }).Output
	} else {
		d.has(root.Get("signal").Place, s, s.Output)
	}
}

// wantedParts returns the parts whose keys the worlds have, or that the controllers need.
func wantedParts(worlds []*tree.Node, lanes []Lane) (wanted []api.Part) {
	var all []Controller
	var named []api.Part
	for i := range lanes {
		all = append(all, lanes[i].controllers()...)
	}
	all = slices.DeleteFunc(all, func(c Controller) bool { return c.Design == nil })
	for _, c := range all {
		role := c.Design.Role()
		named = append(append(named, role.LooksAfter...), role.Needs...)
	}
	for _, p := range parts.All {
		var has bool
		if p.Standalone != nil {
			has = findKeys(worlds, []string{p.Standalone.Key}) != nil
		} else {
			has = findKeys(worlds, p.Keys) != nil || slices.Contains(named, p.Name) ||
				p.Deployed != nil && slices.ContainsFunc(all, func(c Controller) bool { return p.Deployed(&c.Deployed) })
		}
		if has {
			wanted = append(wanted, p.Name)
		}
	}
	return wanted
}

// warnOfIdleKeys warns about keys that have no effect because a standalone part is present, or is absent.
func (d *decoder) warnOfIdleKeys(worlds []*tree.Node, shape *plant.Shape) {
	if shape.Standalone != nil {
		for _, key := range findKeys(worlds, keysIgnoredBy(shape.Parts[0])) {
			d.warn(key.Place, key.Key+" has no effect: the plant is "+shape.String(), "remove it, or "+shape.Standalone.Key)
		}
		return
	}
	for _, p := range parts.All {
		if p.Standalone == nil {
			continue
		}
		for _, key := range findKeys(worlds, p.Keys) {
			d.warn(key.Place, key.Key+" has no effect: the plant is not "+p.Noun, p.Hint)
		}
	}
}

// podMakers adds a controller that makes the Pods to each lane that has none.
func (d *decoder) podMakers(s *Scenario) {
	maker := s.Lead(func(p *plant.Part) bool { return p.PodMaker != nil }).PodMaker
	for i := 0; i < len(s.Lanes) && maker != nil && !s.NoCluster && d.failures == 0; i++ {
		lane := &s.Lanes[i]
		if role := lane.Role(); !role.Keeps(api.PodsPart) {
			lane.Alongside = withUniqueNames(lane.Name, append(slices.Clip(lane.Alongside), d.controller(mappingOf(maker...), nil)))
		}
	}
}

// reportPlantProblem reports a problem with a lane's plant, if there is one, at its key or else at the lane.
func (d *decoder) reportPlantProblem(root *tree.Node, lane int, p *decl.Problem) {
	if p == nil {
		return
	}
	n := root.Get("controllers").Each()[lane]
	if p.Key != "" {
		n = cmp.Or(nodeAt(n.Get("override"), p.Key), nodeAt(root, p.Key), root)
	}
	d.fail(n.Place, p.What, p.Hint)
}

// startUnderLoad gives each plant the load that a CSV has at time zero. Its first signals, and the WAL that a
// lagging standby lacks, then reflect that load.
func (d *decoder) startUnderLoad(root *tree.Node, s *Scenario) {
	for i := 0; i < len(s.Lanes) && d.failures == 0; i++ {
		config := &s.Lanes[i].Plant
		for _, l := range s.Load {
			if first := l.Samples[0]; first.At == 0 {
				l.Start(config, first.Value)
			}
		}
		for _, p := range s.Parts {
			if p.CheckStart != nil {
				d.reportPlantProblem(root, i, p.CheckStart(config))
			}
		}
	}
}

// has reports whether the plant has a signal or a metric, and fails if not.
func (d *decoder) has(at tree.Place, s *Scenario, name string) bool {
	if slices.ContainsFunc(s.Metrics(), func(m decl.Metric) bool { return m.Name == name || m.Signal == name }) {
		return true
	}
	d.fail(at, fmt.Sprintf("this plant is %s, and has no %s", s.Shape, name), s.HintFor(name))
	return false
}

// keysIgnoredBy returns the keys that have no effect on a standalone part.
func keysIgnoredBy(standalone *plant.Part) []string {
	keys := []string{"load", custom.KindsKey}
	for _, section := range new(World).fields() {
		if !slices.ContainsFunc(standalone.Keys, func(key string) bool { return strings.HasPrefix(key, section.Name+".") }) {
			keys = append(keys, section.Name)
			continue
		}
		for _, f := range section.Type.Fields() {
			keys = append(keys, section.Name+"."+f.Name)
		}
	}
	return slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(standalone.Keys, key) })
}

// findKeys returns the pairs that the worlds have at the given paths. A path has one key or two.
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
	shape := lane.Plant.Shape
	for _, c := range lane.controllers() {
		role := c.Design.Role()
		switch alone := shape.Standalone; {
		case alone == nil:
			if hints := measuringHints(shape, &role); hints != "" {
				d.fail(n.Place, fmt.Sprintf("%s has nothing to measure: this plant is %s", c.Type, shape), hints)
			}
		case role.Keeps(shape.Parts[0].Name):
		case c.Type == catalog.Script:
			d.fail(n.Place, c.Name+" manages Pods, but this plant is "+shape.String(), alone.ScriptHint)
		default:
			d.fail(n.Place, c.Type+" manages Pods, but this plant is "+shape.String(), alone.ControllerHint)
		}
	}
}

// measuringHints returns a hint on how to add a part that a controller requires, or "" if no part is missing.
func measuringHints(shape *plant.Shape, role *api.Role) string {
	var hint, otherwise string
	for _, p := range shape.Known {
		switch {
		case !role.Keeps(p.Name) || shape.Has(p.Name):
		case p.Standalone == nil:
			hint = shape.Lacks(p.Name)
		default:
			otherwise += "; or " + strings.Replace(p.Hint, "one", p.Noun, 1)
		}
	}
	if hint == "" {
		return ""
	}
	return hint + otherwise
}

// checkEdits follows the spec through the timeline, and refuses an edit that
// would leave it impossible, or that is impossible at its time.
func (d *decoder) checkEdits(s *Scenario) {
	if d.failures > 0 {
		return
	}
	entries := slices.DeleteFunc(slices.Clone(s.Timeline), func(e Entry) bool { return e.When != nil })
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(a.At, b.At) })
	for i := range s.Lanes {
		spec := s.Lanes[i].Plant.Spec
		for j := range entries {
			if timed, ok := entries[j].Action.(plant.TimeValidator); ok && entries[j].In(s.Lanes[i].Name) {
				if p := timed.CheckTime(s.Lanes[i].Plant, entries[j].At); p != nil {
					d.failIn(entries[j].options, p)
				}
			}
			editor, ok := entries[j].Action.(plant.Editor)
			if !ok || !entries[j].In(s.Lanes[i].Name) {
				continue
			}
			if _, anew := editor.(plant.Creator); anew {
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
			if s.Lanes[i].Plant.Count > 1 && !plant.HitsAll(entries[j].Action) {
				break // the clusters differ from here on, and each edit is judged as it lands
			}
		}
	}
}
