package trial

import (
	"encoding/json"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// stepAction is the Action of a step, in a Recording's timeline.
const stepAction = "step"

// describe returns the Recording of a trial that has ended.
func (t *Trial) describe(v *Verdict) *record.Recording {
	source, _ := json.Marshal(t.Source) // a string always encodes
	r := &record.Recording{
		Name: t.Name, Title: t.Title, Seed: t.Seed, Duration: max(v.End, 1), Scenario: record.JSON{Source: json.RawMessage(source)},
		Output: declared[objects].Name, Signals: declared[:], Lanes: []record.Lane{v.Lane},
	}
	for i := range t.Timeline {
		r.Timeline = append(r.Timeline, lab.DescribeEntry(&t.Timeline[i], record.Clock{}, false))
	}
	for _, step := range t.Steps {
		r.Timeline = append(r.Timeline, record.Entry{Action: stepAction, What: step.Name, Part: record.AtSetpoint})
	}
	l := &r.Lanes[0]
	l.Name, l.Type = Lane, "controller-runtime"
	l.Loop = record.Loop{
		Wakes: "its own watches and requeues", Decides: "its own Reconcile", Actuator: "write objects", ActuatorDelay: decl.FormatDelay(t.API.Latency) + " a call",
		Plant: "Kubernetes objects", PlantDelay: "Pods ready " + decl.FormatDelay(t.PodStart) + " after start", Sensor: "informer cache", Cached: true,
	}
	for _, kind := range v.Watched {
		l.Loop.Watches = append(l.Loop.Watches, kind.Name)
	}
	return r
}
