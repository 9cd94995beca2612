package report

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// byPoint prints a row for each point that was run, and a column for each lane.
func byPoint(p *term.Page, s *record.Sweep, metric int) {
	var paths []string
	for _, parameter := range s.Parameters {
		paths = append(paths, parameter.Path)
	}
	m, note := s.Metrics[metric], "by "+strings.Join(paths, ", ")
	rows := make([]row, 1+len(s.Rows))
	scatters := false
	for _, lane := range s.Lanes {
		surface := s.Surface(metric, lane)
		scatters = scatters || surface.Scatters()
		rows[0].cells = append(rows[0].cells, cell{shortLane(lane.Name), term.Bold})
		for point, c := range bandCells(surface.Points, m.Unit) {
			rows[1+point].cells = append(rows[1+point].cells, c)
		}
	}
	if scatters {
		note += "; the median, and (p5 to p95)"
	}
	shown := slices.Clone(rows[:1])
	for point := range s.Rows {
		if s.Rows[point] == nil {
			continue
		}
		var levels []string
		for _, l := range s.Parameters.Levels(point) {
			levels = append(levels, shortLevel(l))
		}
		shown = append(shown, row{strings.Join(levels, ", "), rows[1+point].cells})
	}
	printTableHeading(p, m.Name, note)
	columns(p, shown)
}
