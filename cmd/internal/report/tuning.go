package report

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/study"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Tuning prints gains by several methods side by side, and then as lanes to paste.
func Tuning(p *term.Page, t *study.Tuning) {
	r := t.Run
	title(p, r)
	printTimeline(p, r)
	charts(p, r, func(lane int) record.Verdict {
		ofRun, ofMargins := r.Lanes[lane].Summary.Verdict, marginVerdict(&t.Proposals[lane].Finding, t.Proposals[lane].Robust)
		if ofRun == record.Failed || ofMargins == record.OK { // the worse of the two: a stable loop can still miss its target
			return ofRun
		}
		return ofMargins
	})
	var findings []analysis.Finding
	rows := []row{{label: "kp"}, {label: "ki"}, {label: "kd"}}
	for _, proposal := range t.Proposals {
		findings = append(findings, proposal.Finding)
		for i, gain := range []float64{proposal.Kp, proposal.Ki, proposal.Kd} {
			rows[i].cells = append(rows[i].cells, cell{text: record.Number(gain)})
		}
	}
	table(p, "", namesOf(findings), slices.Concat(rows, tuningRows(t), marginRows(findings, false)))
	p.Line()
	for i := range t.Proposals {
		printVerdict(p, &findings[i], t.Proposals[i].Robust)
	}

	p.Heading("Methods")
	for _, line := range methods(t) {
		p.Hang("  ", 2, term.Plain, line)
	}
	offered := slices.DeleteFunc(slices.Clone(t.Proposals), func(p study.Proposal) bool { return p.YAML == "" || !p.Robust })
	if len(offered) > 0 {
		p.Heading("Lanes to paste, under controllers:")
	}
	for _, proposal := range offered {
		p.Line("  - ", term.Clean(proposal.YAML))
	}
}

func tuningRows(t *study.Tuning) (rows []row) {
	r, bounded := t.Run, !math.IsInf(*t.MaxOvershoot, 1)
	shown := []string{t.Metric, t.Error}
	analog := r.IsAnalog(r.Controlled())
	if analog {
		shown = append(shown, r.Controlled()+".settlingTime")
	}
	if bounded || analog {
		shown = append(shown, t.Overshoot)
	}
	for i, m := range r.Metrics {
		if m.Caption == "" && !slices.Contains(shown, m.Name) {
			continue
		}
		row := row{label: m.Name}
		for j := range r.Lanes {
			v := r.Lanes[j].Values[i]
			row.cells = append(row.cells, cell{text: v.Format(m.Unit)})
			if m.Name == t.Overshoot && float64(v) > *t.MaxOvershoot {
				row.cells[j].style = term.Warn
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func methods(t *study.Tuning) (lines []string) {
	if u := t.Ultimate; u != nil {
		lines = append(lines, fmt.Sprintf("%s: a gain of %s alone would oscillate, with a period of %s.", study.ZieglerNichols, record.Number(u.Gain), seconds(u.Period)))
	}
	if l := t.Lags; l != nil {
		parts := []string{"a gain of " + record.Number(l.Gain)}
		if l.Integrates() {
			parts[0] = "an integrator of " + record.Number(l.Gain/l.First) + " a second"
		} else if l.First > 0 {
			parts = append(parts, "a lag of "+seconds(l.First))
		}
		if l.Second > 0 {
			parts = append(parts, "a lag of "+seconds(l.Second))
		}
		lines = append(lines, fmt.Sprintf("%s: the plant is like %s, sampling included.", study.SIMC, decl.And(append(parts, "a dead time of "+seconds(l.Delay)))))
		if t.SIMCDelays > 1 {
			lines[len(lines)-1] += fmt.Sprintf(" For a safe margin, the closed loop is slowed to %s dead times.", record.Number(t.SIMCDelays))
		}
	}
	for _, skip := range t.Skipped {
		lines = append(lines, fmt.Sprintf("%s does not apply: %s.", skip.Name, skip.Reason))
	}
	bound := "at most " + record.Value(*t.MaxOvershoot).Format(decl.Percent) + " overshoot"
	if math.IsInf(*t.MaxOvershoot, 1) {
		bound = "no bound on overshoot"
	}
	robust := "a sensitivity peak under " + record.Number(t.MaxSensitivity)
	found := fmt.Sprintf("%s: the least %s found for the lane %s, with %s and %s.", study.Optimized, t.Metric, t.Lane, robust, bound)
	if !t.Met {
		found = fmt.Sprintf("%s: FAILED. No gains were found with %s and %s. These came closest.", study.Optimized, robust, bound)
	}
	lines = append(lines, found)
	for _, p := range t.Proposals {
		if p.YAML != "" && !p.Robust {
			lines = append(lines, fmt.Sprintf("%s is not recommended: it does not have %s.", p.Name, robust))
		}
	}
	return lines
}

// TuningJSON prints a tuning as one line, in the shape of a run's results.
func TuningJSON(w io.Writer, t *study.Tuning) error {
	type (
		gains struct {
			Kp float64 `json:"kp"`
			Ki float64 `json:"ki"`
			Kd float64 `json:"kd"`
		}
		proposal struct {
			laneResult
			finding
			Robust bool   `json:"robust"`
			Gains  gains  `json:"gains"`
			YAML   string `json:"yaml,omitempty"`
		}
		skip struct {
			Name   string `json:"name"`
			Reason string `json:"reason"`
		}
	)
	out := struct {
		result
		Lane           string       `json:"lane"`
		Metric         string       `json:"metric"`
		MaxOvershoot   record.Value `json:"maxOvershoot"`
		MaxSensitivity float64      `json:"maxSensitivity"`
		Controllers    []proposal   `json:"controllers"`
		Skipped        []skip       `json:"skipped,omitempty"`
	}{result: results(t.Run), Lane: t.Lane, Metric: t.Metric, MaxOvershoot: record.Value(*t.MaxOvershoot), MaxSensitivity: t.MaxSensitivity}
	out.Passed = t.Met
	for i, lane := range out.result.Controllers {
		p := &t.Proposals[i]
		rest := addFinding(&lane, &p.Finding)
		out.Controllers = append(out.Controllers, proposal{lane, rest, p.Robust, gains(p.Gains), p.YAML})
	}
	for _, s := range t.Skipped {
		out.Skipped = append(out.Skipped, skip(s))
	}
	return json.NewEncoder(w).Encode(out)
}
