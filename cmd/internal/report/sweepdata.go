package report

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"slices"
	"strconv"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

type sweepResult struct {
	Version     int           `json:"version"`
	Scenario    string        `json:"scenario"`
	Seed        uint64        `json:"seed"`
	Seeds       int           `json:"seeds"`
	Passed      bool          `json:"passed"`
	Interrupted bool          `json:"interrupted"`
	Shard       string        `json:"shard,omitempty"`
	Set         []string      `json:"set,omitempty"`
	Vary        []varied      `json:"vary"`
	Points      []pointResult `json:"points"`
}

type varied struct {
	Path   string  `json:"path"`
	Values []level `json:"values"`
}

type pointResult struct {
	Set         []string         `json:"set"`
	Values      map[string]level `json:"values"`
	Controllers []cellResult     `json:"controllers"`
}

type cellResult struct {
	Name       string                   `json:"name"`
	Type       string                   `json:"type"`
	Metrics    map[string]record.Spread `json:"metrics"`
	Violations []record.ViolatedRuns    `json:"violations"`
	Stopped    *record.Stop             `json:"stopped,omitempty"`
	Unstable   bool                     `json:"unstable,omitempty"`
}

// level is a parameter's value in JSON and CSV: a number in the units of the results, or else its text.
type level record.Level

func (l level) MarshalJSON() ([]byte, error) {
	if l.IsNumber {
		return record.Value(l.Number).MarshalJSON()
	}
	return json.Marshal(l.Text)
}

func (l level) csv() string {
	if l.IsNumber {
		return record.Value(l.Number).Exact(decl.NoUnit)
	}
	return escapeFormula(l.Text)
}

// SweepJSON prints a sweep's results as one line.
func SweepJSON(w io.Writer, s *record.Sweep) error {
	out := sweepResult{
		Version: 1, Scenario: s.Name, Seed: s.Seed, Seeds: s.Seeds, Passed: !s.Interrupted && !s.Stopped(), Interrupted: s.Interrupted,
		Shard: s.Shard, Set: s.Changes, Vary: make([]varied, len(s.Parameters)), Points: []pointResult{},
	}
	for i, p := range s.Parameters {
		out.Vary[i].Path = p.Path
		for _, l := range p.Levels {
			out.Vary[i].Values = append(out.Vary[i].Values, level(l))
		}
	}
	for point, row := range s.Rows {
		if row != nil {
			out.Points = append(out.Points, newPointResult(s, point))
		}
	}
	return json.NewEncoder(w).Encode(out)
}

func newPointResult(s *record.Sweep, point int) pointResult {
	out := pointResult{Set: s.Parameters.Settings(point), Values: map[string]level{}}
	for i, l := range s.Parameters.Levels(point) {
		out.Values[s.Parameters[i].Path] = level(l)
	}
	for _, c := range s.Rows[point] {
		cell := cellResult{c.Lane, c.Type, map[string]record.Spread{}, append([]record.ViolatedRuns{}, c.Violations...), c.Stop, c.Unstable}
		for i, m := range s.Metrics {
			cell.Metrics[m.Name] = c.Spreads[i]
		}
		out.Controllers = append(out.Controllers, cell)
	}
	return out
}

// statistics name the values of a spread, in the order that [statisticsOf] gives them.
var statistics = []string{"min", "p5", "p50", "p95", "max", "mean"}

func statisticsOf(s record.Spread) []record.Value {
	return []record.Value{s.Min, s.P5, s.P50, s.P95, s.Max, s.Mean}
}

// SweepCSV prints a row for each metric of each lane at each point.
func SweepCSV(w io.Writer, s *record.Sweep) error {
	out := csv.NewWriter(w)
	header := []string{"scenario"}
	for _, p := range s.Parameters {
		header = append(header, escapeFormula(p.Path))
	}
	_ = out.Write(slices.Concat(header, []string{"lane", "metric", "seeds"}, statistics, []string{"never", "stopped"})) // a csv.Writer keeps its first error
	for point, row := range s.Rows {
		lead := []string{escapeFormula(s.Name)}
		for _, l := range s.Parameters.Levels(point) {
			lead = append(lead, level(l).csv())
		}
		for _, c := range row {
			stopped := 0
			if c.Stop != nil {
				stopped = c.Stop.Runs
			}
			for i, spread := range c.Spreads {
				line := append(slices.Clip(lead), escapeFormula(c.Lane), s.Metrics[i].Name, strconv.Itoa(s.Seeds))
				for _, v := range statisticsOf(spread) {
					line = append(line, v.Exact(decl.NoUnit))
				}
				_ = out.Write(append(line, strconv.Itoa(spread.Never), strconv.Itoa(stopped)))
			}
		}
	}
	out.Flush()
	return out.Error()
}
