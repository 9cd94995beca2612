package report

import (
	"slices"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// row holds one metric's cells, one for each lane.
type row struct {
	label string
	cells []cell
}

type cell struct {
	text  string
	style term.Style
}

func metrics(p *term.Page, r *record.Recording) {
	table(p, "", laneNames(r), slices.Concat(metricRows(r), invariantRows(r)))
}

func laneNames(r *record.Recording) (names []string) {
	for i := range r.Lanes {
		names = append(names, r.Lanes[i].Name)
	}
	return names
}

// table prints rows with one column for each lane, split into as many blocks as the width requires.
func table(p *term.Page, corner string, lanes []string, rows []row) {
	header := row{label: corner}
	for _, name := range lanes {
		header.cells = append(header.cells, cell{shortLane(name), term.Bold})
	}
	p.Line()
	columns(p, append([]row{header}, rows...))
}

// columns prints rows with right-aligned cells, split into as many blocks as the width requires.
func columns(p *term.Page, rows []row) {
	labelWidth, widths := 0, make([]int, len(rows[0].cells))
	for _, row := range rows {
		labelWidth = max(labelWidth, term.Width(row.label))
		for i, c := range row.cells {
			widths[i] = max(widths[i], term.Width(c.text)+2)
		}
	}
	for n, block := range blocks(widths, term.Columns-2-labelWidth) {
		if n > 0 {
			p.Line()
		}
		for _, row := range rows {
			parts := []string{"  ", term.Left(row.label, labelWidth)}
			for i := block[0]; i < block[1]; i++ {
				parts = append(parts, p.Paint(row.cells[i].style, term.Right(row.cells[i].text, widths[i])))
			}
			p.Line(parts...)
		}
	}
}

// blocks splits columns into the fewest ranges that fit, as evenly as it can.
func blocks(widths []int, room int) [][2]int {
	split := func(most int) (ranges [][2]int) {
		for from := 0; from < len(widths); {
			to, used := from+1, widths[from]
			for ; to < len(widths) && to-from < most && used+widths[to] <= room; to++ {
				used += widths[to]
			}
			ranges, from = append(ranges, [2]int{from, to}), to
		}
		return ranges
	}
	fewest := split(len(widths))
	if even := split((len(widths) + len(fewest) - 1) / len(fewest)); len(even) == len(fewest) {
		return even
	}
	return fewest
}

// metricRows returns rows for the plant's standard metrics, the metrics in which the lanes differ, and the metrics
// that have expectations.
func metricRows(r *record.Recording) []row {
	var rows []row
	matter := standardMetrics(r)
	if differing, differ := r.DifferingMetrics(); matter == nil || differ && !r.IsAnalog(r.Controlled()) {
		for _, i := range differing {
			matter = append(matter, r.Metrics[i].Name)
		}
	}
	for i, m := range r.Metrics {
		expected := slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return l.Expects(m.Name) })
		if record.IsAlertMetric(m.Name) || !expected && !slices.Contains(matter, m.Name) {
			continue
		}
		row := row{label: m.Name}
		if r.Summed(m) != "" {
			row.label += " (total)"
		}
		for j := range r.Lanes {
			l := &r.Lanes[j]
			row.cells = append(row.cells, cell{valueText(r, l, i), valueStyle(l, m.Name, term.Plain)})
		}
		rows = append(rows, row)
	}
	return rows
}

// invariantRows returns a row for each invariant that some lane broke.
func invariantRows(r *record.Recording) []row {
	var rows []row
	for i := range r.Lanes {
		for _, name := range r.Lanes[i].Broken() {
			at := slices.IndexFunc(rows, func(r row) bool { return r.label == name })
			if at < 0 {
				at, rows = len(rows), append(rows, row{name, slices.Repeat([]cell{{"yes", term.Plain}}, len(r.Lanes))})
			}
			rows[at].cells[i] = cell{"NO", term.Bad}
		}
	}
	for _, row := range rows {
		for i := range r.Lanes {
			if r.Lanes[i].Stopped != "" && row.cells[i].style != term.Bad {
				row.cells[i].text = "-" // the lane was stopped before the invariant could be checked
			}
		}
	}
	return rows
}
