package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// margin is one of the stability measures of an analysis finding.
type margin struct {
	name string
	of   func(*analysis.Finding) float64
	// format formats a finite value.
	format func(float64) string
}

func suffixed(suffix string) func(float64) string {
	return func(x float64) string { return record.Number(x) + suffix }
}

func seconds(x float64) string { return record.Value(min(x, 1e9)).Format(decl.Seconds) }

const delayMargin = "delayMargin"

var margins = []margin{
	{"gainMargin", func(f *analysis.Finding) float64 { return f.Gain }, suffixed("×")},
	{"phaseMargin", func(f *analysis.Finding) float64 { return f.Phase }, suffixed("°")},
	{delayMargin, func(f *analysis.Finding) float64 { return f.Delay }, seconds},
	{"sensitivityPeak", func(f *analysis.Finding) float64 { return f.Sensitivity }, record.Number},
	{"gainCrossover", func(f *analysis.Finding) float64 { return f.GainCrossover }, suffixed(" rad/s")},
	{"phaseCrossover", func(f *analysis.Finding) float64 { return f.PhaseCrossover }, suffixed(" rad/s")},
}

func (m margin) isIn(f *analysis.Finding) bool {
	return f.Spectrum != nil || f.Tried && m.name == delayMargin
}

func marginRows(findings []analysis.Finding, shown []margin) (rows []row) {
	for _, m := range shown {
		row, known := row{label: m.name}, false
		for i := range findings {
			c := cell{"-", term.Dim}
			if f := &findings[i]; m.isIn(f) {
				c, known = (cell{"none", term.Plain}), true
				if !math.IsInf(m.of(f), 1) {
					c.text = m.format(m.of(f))
				} else if slices.IndexFunc(margins, func(x margin) bool { return x.name == m.name }) < 3 {
					c.text = "infinite"
				}
			}
			row.cells = append(row.cells, c)
		}
		if known {
			rows = append(rows, row)
		}
	}
	return rows
}

func namesOf(findings []analysis.Finding) (names []string) {
	for _, f := range findings {
		names = append(names, f.Name)
	}
	return names
}

func verdicts(p *term.Page, findings []analysis.Finding) {
	p.Line()
	for _, f := range findings {
		p.Hang(mark(p, !f.Stable)+" ", 2, term.Plain, f.Name+": "+f.Verdict+".")
	}
}

// Study prints each lane's margins for a person.
func Study(p *term.Page, s *analysis.Study) {
	facts := "margins"
	if s.Title != "" {
		facts += " of " + s.Name
	}
	heading(p, cmp.Or(s.Title, s.Name), s.Changes, facts)
	if rows := marginRows(s.Lanes, margins); rows != nil {
		table(p, "", namesOf(s.Lanes), rows)
	}
	verdicts(p, s.Lanes)
}

// finding holds the fields that analysis adds to a lane's JSON result.
type finding struct {
	Linear     bool        `json:"linear"`
	Stable     bool        `json:"stable"`
	LimitCycle *limitCycle `json:"limitCycle,omitempty"`
	Summary    string      `json:"summary"`
}

type limitCycle struct {
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Period float64 `json:"period"`
}

// roundSignificant rounds to six significant figures. Further digits of a measurement are noise.
func roundSignificant(x float64) float64 {
	_, _ = fmt.Sscan(fmt.Sprintf("%.6g", x), &x) // what was just formatted parses
	return x
}

// addFinding adds a finding's margins to a lane's metrics, and returns the finding's other fields.
func addFinding(lane *laneResult, f *analysis.Finding) finding {
	for _, m := range margins {
		if m.isIn(f) {
			lane.Metrics[m.name] = record.Value(roundSignificant(m.of(f)))
		}
	}
	out := finding{Linear: f.Spectrum != nil && !f.Rough, Stable: f.Stable, Summary: f.Verdict}
	if c := f.Cycle; c != nil {
		out.LimitCycle = &limitCycle{roundSignificant(c.Low), roundSignificant(c.High), roundSignificant(c.Period)}
	}
	return out
}

// StudyJSON prints a study as one line, in the shape of a run's results.
func StudyJSON(w io.Writer, s *analysis.Study) error {
	type analyzed struct {
		laneResult
		finding
	}
	out := struct {
		result
		Controllers []analyzed `json:"controllers"`
	}{result: result{Version: 1, Scenario: s.Name, Seed: s.Seed, Passed: true, Set: s.Changes}}
	for i := range s.Lanes {
		f := &s.Lanes[i]
		lane := laneResult{Name: f.Name, Type: f.Type, Metrics: map[string]record.Value{}, Violations: []violation{}, Expectations: []record.Expectation{}}
		rest := addFinding(&lane, f)
		out.Controllers = append(out.Controllers, analyzed{lane, rest})
	}
	return json.NewEncoder(w).Encode(out)
}
