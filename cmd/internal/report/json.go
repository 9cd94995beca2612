package report

import (
	"encoding/json"
	"io"

	"github.com/loopsim/loopsim/sim/record"
)

type result struct {
	Version     int          `json:"version"`
	Scenario    string       `json:"scenario"`
	Seed        uint64       `json:"seed"`
	Passed      bool         `json:"passed"`
	Set         []string     `json:"set,omitempty"`
	Controllers []laneResult `json:"controllers"`
}

type laneResult struct {
	Name         string                  `json:"name"`
	Type         string                  `json:"type"`
	Metrics      map[string]record.Value `json:"metrics"`
	Violations   []violation             `json:"violations"`
	Expectations []record.Expectation    `json:"expectations"`
	Stopped      *stop                   `json:"stopped,omitempty"`
}

type violation struct {
	Invariant string      `json:"invariant"`
	At        record.Time `json:"at"`
	Detail    string      `json:"detail"`
}

type stop struct {
	At     record.Time `json:"at"`
	Reason string      `json:"reason"`
}

// JSON prints a run's results as one line.
func JSON(w io.Writer, r *record.Recording) error {
	out := result{Version: 1, Scenario: r.Name, Seed: r.Seed, Passed: r.Passed(), Set: r.Changes}
	for i := range r.Lanes {
		l := &r.Lanes[i]
		lane := laneResult{
			Name: l.Name, Type: l.Type, Metrics: make(map[string]record.Value, len(r.Metrics)),
			Violations: []violation{}, Expectations: append([]record.Expectation{}, l.Expectations...),
		}
		for j, m := range r.Metrics {
			lane.Metrics[m.Name] = l.Values[j]
		}
		for _, v := range l.Violations {
			lane.Violations = append(lane.Violations, violation{v.Invariant, v.At, v.Detail})
		}
		if l.Stopped != "" {
			lane.Stopped = &stop{l.End, l.Stopped}
		}
		out.Controllers = append(out.Controllers, lane)
	}
	return json.NewEncoder(w).Encode(out)
}
