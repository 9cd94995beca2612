package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// shades go from blank, which only the least value gets, to solid for the greatest value. The last entry marks
// "never".
var shades = []string{"  ", "░░", "▒▒", "▓▓", "██", "╳╳"}

// heatGrids prints a metric over the last two parameters, for each lane in
// which it changes, and each value of the parameters before those.
func heatGrids(p *term.Page, s *record.Sweep, metric int) {
	m, surfaces := s.Metrics[metric], s.Surfaces(metric)
	outer := s.Parameters[:len(s.Parameters)-2]
	down, across := s.Parameters[len(outer)], s.Parameters[len(outer)+1]
	printTableHeading(p, m.Name, down.Path+" down, "+across.Path+" across")

	valueRange := record.NewValueRange(shown(surfaces))
	var flats []string
	for _, surface := range surfaces {
		if v, flat := surface.Flat(); flat {
			flats = append(flats, fmt.Sprintf("%s: %s everywhere.", surface.List(), v.Format(m.Unit)))
			continue
		}
		for n, points := range slices.Collect(slices.Chunk(surface.Points, len(down.Levels)*len(across.Levels))) {
			caption := strings.Join(append([]string{surface.List()}, outer.Settings(n)...), ", ")
			for _, layer := range layers(record.Surface{Points: points}) {
				if rows := heatRows(points, layer.of, down, across, valueRange, m.Unit); len(rows) > 1 {
					p.Line()
					p.Para(2, term.Accent, caption+layer.suffix)
					columns(p, rows)
				}
			}
		}
	}
	if flats != nil {
		p.Line()
	}
	for _, sentence := range flats {
		p.Para(2, term.Plain, sentence)
	}
}

// layer is a percentile that is printed as its own grid.
type layer struct {
	suffix string
	of     func(record.PointStats) record.Value
}

// layers returns the median and, if the seeds made a difference, p95. A race that is lost one time in ten does not
// show in the median.
func layers(s record.Surface) []layer {
	median := func(stats record.PointStats) record.Value { return stats.P50 }
	switch {
	case s.Scatters():
		return []layer{{", median", median}, {", p95", func(stats record.PointStats) record.Value { return stats.P95 }}}
	case slices.ContainsFunc(s.Points, func(stats record.PointStats) bool { return stats.Mixed }):
		return []layer{{", from p5 to p95; a few seeds differ, as -o csv shows", median}}
	default:
		return []layer{{"", median}}
	}
}

// shown returns the values in the grids of some surfaces, which share one scale. An unstable loop is marked and
// not shaded, so its huge values do not flatten the rest.
func shown(surfaces []record.Surface) (values []record.Value) {
	for _, surface := range surfaces {
		if _, flat := surface.Flat(); flat {
			continue
		}
		for _, stats := range surface.Points {
			if stats.Ran && !stats.Unstable {
				values = append(values, stats.P50, stats.P95)
			}
		}
	}
	return values
}

func heatRows(points []record.PointStats, of func(record.PointStats) record.Value, down, across record.Parameter, valueRange record.ValueRange, unit record.Unit) []row {
	header := row{}
	for _, l := range across.Levels {
		header.cells = append(header.cells, cell{shortLevel(l) + shades[0], term.Bold})
	}
	rows := []row{header}
	for i, l := range down.Levels {
		line, ran := row{shortLevel(l), make([]cell, len(across.Levels))}, false
		for j, stats := range points[i*len(across.Levels):][:len(across.Levels)] {
			if v := of(stats); stats.Ran {
				line.cells[j], ran = marked(v.Short(unit), stats.Stopped), true
				if stats.Unstable {
					line.cells[j] = cell{line.cells[j].text + unstableMark, term.Bad}
				} else {
					line.cells[j].text += shade(valueRange, v)
				}
			}
		}
		if ran {
			rows = append(rows, line)
		}
	}
	return rows
}

func shade(valueRange record.ValueRange, v record.Value) string {
	if v.IsNever() {
		return shades[len(shades)-1]
	}
	return shades[int(math.Ceil(valueRange.Share(v)*float64(len(shades)-2)))]
}
