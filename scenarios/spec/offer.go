package spec

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/record"
)

// Actions returns those that a run's plant can take, each with an example that
// suits it as it stands at a time. Those that are made for such a plant come first.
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
	var suited, others []Topic
	for _, entry := range catalog.Actions {
		action, example := entry.New(), suitedExample(r, entry.Name, at)
		t := Topic{Name: entry.Name, Doc: entry.Doc, Example: cmp.Or(example, entry.Example), Topics: usefulOptions(r, entry.Name, entry.New())}
		options, _ := tree.ParseFlag(t.Name, t.Example) // the examples are tested
		switch d.value(options, t.Name, action.Type()); {
		case slices.ContainsFunc(s.Lanes, func(l Lane) bool { return catalog.Misfit(action, l.Plant) != nil }):
		case example != "":
			suited = append(suited, t)
		default:
			others = append(others, t)
		}
	}
	return append(suited, others...), nil
}

// suitedExample returns options in proportion to a run, or "" if the catalog's will do.
func suitedExample(r *record.Recording, action string, at record.Time) string {
	now := func(signal string) float64 { return r.Series(&r.Lanes[0], signal).At(at) }
	ticks := record.Ticks(1, r.Duration, 10)
	awhile := append(ticks, r.Duration)[0].Exact()
	switch linear := r.IsLinear(); {
	case linear && action == "set":
		return fmt.Sprintf("{target: %s}", record.Number(cmp.Or(now(record.Target)/2, 1)))
	case linear && action == "disturb":
		if control := now(record.Control); math.Abs(control) >= 0.01 && math.Abs(control) < 1e6 {
			return fmt.Sprintf("{by: %s}", record.Number(-control/2))
		}
		return "{by: -0.5}"
	case linear && action == "crashController":
		return fmt.Sprintf("{for: %s}", awhile)
	case linear && action == "sensorOutage":
		return fmt.Sprintf("{sensor: %s, for: %s}", plant.OutputSensor, awhile)
	case r.IsLoaded() && action == "sensorOutage" && r.Setpoint("replicas") == record.Needed:
		return fmt.Sprintf("{sensor: %s, for: %s}", plant.CPUSensor, awhile)
	case action == "changeTraffic" && now("traffic") >= 1:
		return fmt.Sprintf("{rate: %.0f/s}", 2*now("traffic"))
	case action == "waveTraffic" && now("traffic") >= 1:
		return fmt.Sprintf("{peak: %.0f/s, period: %s}", 2*now("traffic"), awhile)
	}
	return ""
}

// usefulOptions leaves out the options that are for another plant.
func usefulOptions(r *record.Recording, name string, action catalog.Action) []Topic {
	return slices.DeleteFunc(fieldTopics(action.Type().Fields()), func(t Topic) bool {
		if name == "set" {
			return (t.Name == record.Target) != r.IsLinear() || t.Name != record.Target && t.Name != "replicas" && r.Lanes[0].Database == nil
		}
		return r.IsLinear() && (t.Name == "staleBy" || t.Name == "mode")
	})
}
