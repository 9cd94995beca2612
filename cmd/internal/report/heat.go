package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// shades run from the least value, which alone has none, to the greatest. The last is for never.
var shades = []string{"  ", "░░", "▒▒", "▓▓", "██", "╳╳"}

// heatGrids prints a metric over the last two parameters, for each lane in
// which it changes, and each value of the parameters before those.
func heatGrids(p *term.Page, s *record.Sweep, metric int) {
	m, surfaces := s.Metrics[metric], s.Surfaces(metric)
	outer := s.Parameters[:len(s.Parameters)-2]
	down, across := s.Parameters[len(outer)], s.Parameters[len(outer)+1]
	topic(p, m.Name, down.Path+" down, "+across.Path+" across")

	gamut := record.NewValueRange(shown(surfaces))
	var flats []string
	for _, surface := range surfaces {
		if v, flat := surface.Flat(); flat {
			flats = append(flats, fmt.Sprintf("%s: %s everywhere.", surface.List(), v.Format(m.Unit)))
			continue
		}
		for n, spots := range slices.Collect(slices.Chunk(surface.Points, len(down.Levels)*len(across.Levels))) {
			caption := strings.Join(append([]string{surface.List()}, outer.Settings(n)...), ", ")
			for _, layer := range layers(record.Surface{Points: spots}) {
				if rows := heatRows(spots, layer.of, down, across, gamut, m.Unit); len(rows) > 1 {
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

// layer is a percentile that gets a grid.
type layer struct {
	suffix string
	of     func(record.PointStats) record.Value
}

// layers returns the median and, if the seeds made a difference, the tail: a
// race that is lost one time in ten is nowhere in the median.
func layers(s record.Surface) []layer {
	median := func(spot record.PointStats) record.Value { return spot.P50 }
	switch {
	case s.Scatters():
		return []layer{{", median", median}, {", p95", func(spot record.PointStats) record.Value { return spot.P95 }}}
	case slices.ContainsFunc(s.Points, func(spot record.PointStats) bool { return spot.Mixed }):
		return []layer{{", from p5 to p95; a few seeds differ, as -o csv shows", median}}
	default:
		return []layer{{"", median}}
	}
}

// shown returns the values in the grids of some surfaces, which share one scale.
func shown(surfaces []record.Surface) (values []record.Value) {
	for _, surface := range surfaces {
		if _, flat := surface.Flat(); flat {
			continue
		}
		for _, spot := range surface.Points {
			if spot.Ran {
				values = append(values, spot.P50, spot.P95)
			}
		}
	}
	return values
}

func heatRows(spots []record.PointStats, of func(record.PointStats) record.Value, down, across record.Parameter, gamut record.ValueRange, unit record.Unit) []row {
	header := row{}
	for _, l := range across.Levels {
		header.cells = append(header.cells, cell{shortLevel(l) + shades[0], term.Bold})
	}
	rows := []row{header}
	for i, l := range down.Levels {
		line, ran := row{shortLevel(l), make([]cell, len(across.Levels))}, false
		for j, spot := range spots[i*len(across.Levels):][:len(across.Levels)] {
			if v := of(spot); spot.Ran {
				line.cells[j], ran = marked(v.Short(unit), spot.Stopped), true
				line.cells[j].text += shade(gamut, v)
			}
		}
		if ran {
			rows = append(rows, line)
		}
	}
	return rows
}

func shade(gamut record.ValueRange, v record.Value) string {
	if v.IsNever() {
		return shades[len(shades)-1]
	}
	return shades[int(math.Ceil(gamut.Share(v)*float64(len(shades)-2)))]
}
