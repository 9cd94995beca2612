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
	situation := plant.Situation{Shape: s.Shape, Kinds: d.declared, Awhile: awhile(r.Duration)}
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

// awhile returns a round duration of about a tenth of a run.
func awhile(duration record.Time) string {
	return append(record.Ticks(1, duration, 10), duration)[0].Exact()
}

// Offer is an action on a thing that a user has picked.
type Offer struct {
	Revision
	// What says what happens: "db-0 is deleted".
	What string
}

// Offers returns what the actions offer to do to a thing in one lane of the scenario. It fills in the pick's Awhile.
func (s *Scenario) Offers(lane *Lane, p plant.Pick) []Offer {
	p.Awhile = awhile(record.Time(s.Duration))
	var offers []Offer
	for _, entry := range catalog.Actions() {
		if entry.Offers == nil {
			continue
		}
		for _, o := range entry.Offers(p) {
			d, action := &decoder{declared: lane.Plant.Kinds}, entry.New()
			options, errs := tree.ParseFlag(entry.Name, o.Options)
			if len(errs) == 0 && d.options(options, entry.Name, action) && plant.CheckAction(action, lane.Plant) == nil {
				revision := Revision{Action: entry.Name, Options: o.Options, At: o.At, Lanes: []string{lane.Name}}
				offers = append(offers, Offer{revision, plant.Describe(action, lane.Plant.Count > 1)})
			}
		}
	}
	return offers
}
