package spec

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/record"
)

// Actions returns the actions that apply to a run's plant, each with an example that suits the plant at a given
// time. The actions made for that plant come first.
func Actions(r *record.Recording, at record.Time) ([]Topic, error) {
	d, root, err := reread(r)
	if err != nil {
		return nil, err
	}
	keepLanes(root, recordedLanes(r))
	s := d.scenario(root, Options{})
	if len(d.errors) > 0 {
		return nil, d.errors
	}
	situation := plant.Situation{Shape: s.Shape, Kinds: d.declared, Awhile: append(record.Ticks(1, r.Duration, 10), r.Duration)[0].Exact()}
	situation.Now = func(signal string) float64 {
		if !s.Measures(signal) {
			return 0
		}
		return r.Series(&r.Lanes[0], signal).At(at)
	}
	var suited, others []Topic
	for _, entry := range catalog.Actions() {
		action, example := entry.New(), ""
		if entry.ExampleFor != nil {
			example = entry.ExampleFor(situation)
		}
		t := Topic{Name: entry.Name, Doc: entry.Doc, Example: cmp.Or(example, entry.Example), Topics: fieldTopics(entry.New().Type().Fields())}
		if entry.Hides != nil {
			t.Topics = slices.DeleteFunc(t.Topics, func(option Topic) bool { return entry.Hides(s.Shape, option.Name) })
		}
		options, _ := tree.ParseFlag(t.Name, t.Example) // the examples are tested
		d.useKinds(action)
		d.value(options, t.Name, action.Type())
		switch {
		case slices.ContainsFunc(s.Lanes, func(l Lane) bool { return plant.CheckAction(action, l.Plant) != nil }):
		case example != "":
			suited = append(suited, t)
		default:
			others = append(others, t)
		}
	}
	return append(suited, others...), nil
}
