package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
)

// nodeAt returns the value at a path of keys, with dots between them, or nil.
func nodeAt(n *tree.Node, path string) *tree.Node {
	for key := range strings.SplitSeq(path, ".") {
		n = n.Get(key)
	}
	return n
}

// database settles whether the plant is one. It is, in every lane, if any lane
// has a key of one or a controller that needs one: lanes are for comparing. The
// timeline has no say, since a late entry must not change the start of a run.
func (d *decoder) database(root *tree.Node, s *Scenario) {
	items := root.Get("controllers").Each()
	s.Database = hasDatabaseKey(root) || root.Find("load") != nil
	for i := range s.Lanes {
		lane := &s.Lanes[i]
		s.Database = s.Database || hasDatabaseKey(items[i].Get("override")) || isOwner(lane.Controller) || slices.ContainsFunc(lane.Alongside, isOwner)
	}
	for i := range s.Lanes {
		config := &s.Lanes[i].Plant
		if config.Database = s.Database; d.failures > 0 { // a value that was refused would only mislead
			continue
		}
		if p := config.Check(); p != nil {
			d.fail(cmp.Or(nodeAt(items[i].Get("override"), p.Key), nodeAt(root, p.Key), root).Place, p.What, p.Cure)
		}
	}
	has := slices.ContainsFunc(catalog.SignalsOf(s.Database), func(signal decl.Signal) bool { return signal.Name == s.Output })
	switch {
	case s.Output == "" && s.Database:
		s.Output = "writable"
	case s.Output == "":
		s.Output = "replicas"
	case !has:
		d.fail(root.Get("signal").Place, "this plant is Pods alone, and has no "+s.Output, plant.NoDatabase)
	}
}

func hasDatabaseKey(world *tree.Node) bool {
	return slices.ContainsFunc(plant.DatabaseKeys, func(path string) bool {
		section, key := world, path
		if parent, child, nested := strings.Cut(path, "."); nested {
			section, key = world.Get(parent), child
		}
		return section.Find(key) != nil
	})
}

func isOwner(c Controller) bool {
	_, ok := c.Design.(controllers.Owner)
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
			edited := spec
			editor.Edit(&edited)
			if p := plant.CheckSpec(spec, edited); p != nil {
				d.failIn(entries[j].options, p)
			} else {
				spec = edited
			}
		}
	}
}
