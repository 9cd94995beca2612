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

// CSV prints the signals over time: for each lane, a row at the start, at each
// instant in which a signal changed, and at the end. A row has the values with
// which its instant ended.
func CSV(w io.Writer, runs []*record.Recording) error {
	out := csv.NewWriter(w)
	header := []string{"time", "scenario", "lane"}
	for _, s := range runs[0].Signals {
		header = append(header, s.Name)
	}
	_ = out.Write(header) // a csv.Writer keeps its first error
	for _, r := range runs {
		for i := range r.Lanes {
			laneRows(out, r, &r.Lanes[i])
		}
	}
	out.Flush()
	return out.Error()
}

func laneRows(out *csv.Writer, r *record.Recording, l *record.Lane) {
	times := []record.Time{l.End}
	for _, s := range l.Series {
		for _, p := range s {
			times = append(times, p.At)
		}
	}
	slices.Sort(times)
	var previous []string
	for _, t := range slices.Compact(times) {
		row := []string{t.Decimal(), inert(r.Name), inert(l.Name)}
		for _, s := range l.Series {
			row = append(row, record.Value(s.At(t)).Exact(decl.NoUnit))
		}
		if previous == nil || t == l.End || !slices.Equal(row[1:], previous[1:]) {
			_ = out.Write(row)
		}
		previous = row
	}
}

// inert keeps a spreadsheet from taking a text for a formula.
func inert(text string) string {
	text = term.Clean(text)
	if trimmed := strings.TrimSpace(text); trimmed != "" && strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return "'" + text
	}
	return text
}
