package report

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

type result struct {
	Version     int          `json:"version"`
	Scenario    string       `json:"scenario"`
	Seed        uint64       `json:"seed"`
	Start       string       `json:"start,omitempty"`
	Passed      bool         `json:"passed"`
	Set         []string     `json:"set,omitempty"`
	Controllers []laneResult `json:"controllers"`
}

type laneResult struct {
	Name         string                  `json:"name"`
	Type         string                  `json:"type"`
	Verdict      record.Verdict          `json:"verdict,omitzero"`
	Findings     []findingResult         `json:"findings,omitzero"`
	Metrics      map[string]record.Value `json:"metrics"`
	Violations   []violation             `json:"violations"`
	Expectations []record.Expectation    `json:"expectations"`
	Stopped      *stop                   `json:"stopped,omitempty"`
	Observed     []gap                   `json:"observed,omitempty"`
	Alerts       []alertResult           `json:"alerts,omitempty"`
}

// gap is how far a lane is from an observed signal.
type gap struct {
	Signal  string `json:"signal"`
	Source  string `json:"source"`
	Samples int    `json:"samples"`
	record.Gap
}

type findingResult struct {
	Code     string          `json:"code"`
	Severity record.Severity `json:"severity"`
	From     record.Time     `json:"from"`
	To       record.Time     `json:"to"`
	Detail   string          `json:"detail"`
}

// findings returns a lane's findings, the worst first.
func findings(d *diagnosis.Diagnosis) []findingResult {
	all := make([]findingResult, len(d.Findings))
	for i, f := range d.Findings {
		all[i] = findingResult{f.Code, f.Severity, f.From, f.To, strings.TrimSpace(f.Subject + " " + f.Detail)}
	}
	return all
}

type violation struct {
	Invariant string      `json:"invariant"`
	At        record.Time `json:"at"`
	Detail    string      `json:"detail"`
}

type stop struct {
	At     record.Time     `json:"at"`
	Reason string          `json:"reason"`
	Script *record.Failure `json:"script,omitempty"`
}

// start formats the clock's reading at time zero in ISO 8601, with a date and a zone only if the clock has them. It
// returns "" if the run has no start time.
func start(c record.Clock) string {
	if c.Start == nil {
		return ""
	}
	layout := "15:04:05.999999999"
	if c.Start.Year() != 0 {
		layout = "2006-01-02T" + layout
	}
	if _, offset := c.Start.Zone(); offset != 0 {
		layout += "-07:00"
	}
	return c.Start.Format(layout)
}

// JSON prints a run's results as one line.
func JSON(w io.Writer, r *record.Recording) error { return json.NewEncoder(w).Encode(results(r)) }

func results(r *record.Recording) result {
	out := result{Version: 1, Scenario: r.Name, Seed: r.Seed, Start: start(r.Clock), Passed: r.Passed(), Set: r.Changes}
	for i := range r.Lanes {
		l := &r.Lanes[i]
		lane := laneResult{
			Name: l.Name, Type: l.Type, Metrics: make(map[string]record.Value, len(r.Metrics)),
			Verdict: l.Summary.Verdict, Findings: findings(diagnosis.Of(r, l)),
			Violations: []violation{}, Expectations: append([]record.Expectation{}, l.Expectations...), Alerts: alertResults(r, l),
		}
		for j, m := range r.Metrics {
			lane.Metrics[m.Name] = l.Values[j]
		}
		for _, v := range l.Violations {
			lane.Violations = append(lane.Violations, violation{v.Invariant, v.At, v.Detail})
		}
		for j, o := range r.Observed {
			lane.Observed = append(lane.Observed, gap{o.Signal, o.Source, len(o.Samples), l.Gaps[j]})
		}
		if l.Stopped != "" {
			lane.Stopped = &stop{l.End, l.Stopped, l.ScriptFailure}
		}
		out.Controllers = append(out.Controllers, lane)
	}
	return out
}
