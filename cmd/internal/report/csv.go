package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// CSV prints the signals over time. Each lane has a row at the start, at the end, and at each instant when a
// signal's value or slope changed. A row holds the values at the end of its instant. A signal that a run lacks is
// left empty.
func CSV(w io.Writer, runs []*record.Recording) error {
	out := csv.NewWriter(w)
	var signals []string
	for _, r := range runs {
		for _, name := range r.SignalNames() {
			if !slices.Contains(signals, name) {
				signals = append(signals, name)
			}
		}
	}
	_ = out.Write(append([]string{"time", "scenario", "lane"}, signals...)) // a csv.Writer keeps its first error
	for _, r := range runs {
		for i := range r.Lanes {
			laneRows(out, r, &r.Lanes[i], signals)
		}
	}
	out.Flush()
	return out.Error()
}

func laneRows(out *csv.Writer, r *record.Recording, l *record.Lane, signals []string) {
	times := []record.Time{l.End}
	columns := make([]record.Series, len(signals))
	for i, name := range signals {
		columns[i] = r.Series(l, name)
		for _, p := range columns[i] {
			times = append(times, p.At)
		}
	}
	slices.Sort(times)
	var previous []string
	slopes := make([]float64, len(columns))
	for _, t := range slices.Compact(times) {
		row := []string{t.Decimal(), escapeFormula(r.Name), escapeFormula(l.Name)}
		bends := false // without this row, lines drawn between the others would start a ramp early
		for i, s := range columns {
			row = append(row, valueAt(s, t))
			if s != nil {
				slope := s[s.Index(t)].Slope
				bends, slopes[i] = bends || slope != slopes[i], slope
			}
		}
		if previous == nil || bends || t == l.End || !slices.Equal(row[1:], previous[1:]) {
			_ = out.Write(row)
		}
		previous = row
	}
}

func valueAt(s record.Series, t record.Time) string {
	if s == nil {
		return ""
	}
	return record.Value(s.At(t)).Exact(decl.NoUnit)
}

// escapeFormula escapes a text that a spreadsheet would read as a formula.
func escapeFormula(text string) string {
	text = term.Clean(text)
	if trimmed := strings.TrimSpace(text); trimmed != "" && strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return "'" + text
	}
	return text
}
