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

func seconds(x float64) string { return record.Value(min(x, 1e9)).Format(decl.Seconds) }

// marginRows returns a row for each measure that some finding has.
func marginRows(findings []analysis.Finding, frequencies bool) (rows []row) {
	needsGain := slices.ContainsFunc(findings, func(f analysis.Finding) bool { return f.GainLow > 0 && !math.IsInf(f.GainLow, 1) })
	for _, m := range analysis.Measures {
		if m.OfRange && !needsGain || m.Unit == decl.AngularFrequency && !frequencies {
			continue
		}
		row, shown := row{label: m.Name}, false
		for i := range findings {
			value, known := m.Of(&findings[i])
			row.cells, shown = append(row.cells, marginCell(&m, value, known)), shown || known
		}
		if shown {
			rows = append(rows, row)
		}
	}
	return rows
}

func marginCell(m *analysis.Measure, value float64, known bool) cell {
	switch {
	case !known:
		return cell{"-", term.Dim}
	case math.IsInf(value, 1) && m.Unbounded:
		return cell{text: "infinite"}
	case m.Unit.IsTime():
		return cell{text: seconds(value)}
	default:
		return cell{text: record.Value(value).Format(m.Unit)}
	}
}

// structureRows returns the rows that say whether each plant in state space is observable and controllable.
func structureRows(findings []analysis.Finding) []row {
	if !slices.ContainsFunc(findings, func(f analysis.Finding) bool { return f.Structure != nil }) {
		return nil
	}
	rows := []row{{label: "observable"}, {label: "controllable"}}
	for _, f := range findings {
		cells := []cell{{"-", term.Dim}, {"-", term.Dim}}
		if s := f.Structure; s != nil {
			cells = []cell{rankCell(s.ObservabilityRank, s.States), rankCell(s.ControllabilityRank, s.States)}
		}
		rows[0].cells, rows[1].cells = append(rows[0].cells, cells[0]), append(rows[1].cells, cells[1])
	}
	return rows
}

func rankCell(rank, states int) cell {
	if rank == states {
		return cell{text: "yes"}
	}
	return cell{fmt.Sprintf("no: %d of %d", rank, states), term.Warn}
}

func namesOf(findings []analysis.Finding) (names []string) {
	for _, f := range findings {
		names = append(names, f.Name)
	}
	return names
}

// marginVerdict returns a loop's mark. A stable loop with too little margin is degraded.
func marginVerdict(f *analysis.Finding, robust bool) record.Verdict {
	switch {
	case !f.Stable:
		return record.Failed
	case !robust:
		return record.Degraded
	default:
		return record.OK
	}
}

func printVerdict(p *term.Page, f *analysis.Finding, robust bool) {
	p.Hang(Mark(p, marginVerdict(f, robust))+" ", 2, term.Plain, f.Name+": "+f.Verdict+".")
}

// Study prints each lane's margins for a person.
func Study(p *term.Page, s *analysis.Study) {
	facts := "margins"
	if s.Title != "" {
		facts += " of " + s.Name
	}
	heading(p, cmp.Or(s.Title, s.Name), s.Changes, facts)
	if rows := append(marginRows(s.Lanes, true), structureRows(s.Lanes)...); rows != nil {
		table(p, "", namesOf(s.Lanes), rows)
	}
	p.Line()
	for i := range s.Lanes {
		printVerdict(p, &s.Lanes[i], true)
	}
}

// finding holds the fields that analysis adds to a lane's JSON result.
type finding struct {
	Linear     bool        `json:"linear"`
	Stable     bool        `json:"stable"`
	LimitCycle *limitCycle `json:"limitCycle,omitempty"`
	Summary    string      `json:"summary"`
	*analysis.Structure
}

type limitCycle struct {
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Period float64 `json:"period"`
}

// addFinding adds a finding's margins to a lane's metrics, and returns the finding's other fields.
func addFinding(lane *laneResult, f *analysis.Finding) finding {
	for _, m := range analysis.Measures {
		if value, known := m.Of(f); known {
			lane.Metrics[m.Name] = record.Value(value)
		}
	}
	out := finding{Linear: f.Spectrum != nil && !f.Rough, Stable: f.Stable, Summary: f.Verdict, Structure: f.Structure}
	if c := f.Cycle; c != nil {
		out.LimitCycle = &limitCycle{analysis.RoundSignificant(c.Low), analysis.RoundSignificant(c.High), analysis.RoundSignificant(c.Period)}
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
