package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// stopMark follows a value that includes a run which was stopped.
	stopMark = "!"
	// unstableMark follows the value of an unstable loop.
	unstableMark = "//"
)

// SweepPage prints a sweep for a person: each metric over the seeds alone, down
// one parameter, or as a shaded grid of the last two.
func SweepPage(p *term.Page, s *record.Sweep) {
	facts := []string{s.DescribeSeeds()}
	if s.Shard != "" {
		facts = slices.Insert(facts, 0, fmt.Sprintf("shard %s: %d of %s", s.Shard, s.ShardPoints, record.Plural(len(s.Rows), "point")))
	} else if len(s.Parameters) > 0 {
		facts = slices.Insert(facts, 0, record.Plural(len(s.Rows), "point"))
	}
	if s.Title != "" {
		facts = slices.Insert(facts, 0, s.Name)
	}
	heading(p, cmp.Or(s.Title, s.Name), s.Changes, facts...)
	if s.Finished() == 0 {
		return
	}
	for metric := range s.Metrics {
		surfaces := s.Surfaces(metric)
		switch v, flat := surfaces[0].Flat(); {
		case len(s.Parameters) == 0:
			overSeeds(p, s, metric)
		case s.Shard != "":
			// A shard's grid would be mostly empty, and a shard cannot claim that a value holds everywhere.
			byPoint(p, s, metric)
		case flat && len(surfaces) == 1:
			printTableHeading(p, s.Metrics[metric].Name, v.Format(s.Metrics[metric].Unit)+" everywhere")
		case len(s.Parameters) == 1:
			byPoint(p, s, metric)
		default:
			heatGrids(p, s, metric)
		}
	}
	printViolations(p, s)
	if s.Seeds > 1 && s.Shard == "" && !seedsMatter(s) {
		p.Line()
		p.Para(0, term.Dim, "Every seed gave the same result. To add randomness, give a sensor noise, or give a delay a distribution such as {median: 5ms, p99: 200ms}.")
	}
	if s.Unstable() && len(s.Parameters) > 0 {
		p.Line()
		p.Para(0, term.Dim, unstableMark+" marks an unstable loop.")
	}
	if s.Stopped() {
		p.Line()
		p.Para(0, term.Dim, stopMark+" marks a lane that was stopped at a limit. Its metrics end there.")
	}
}

func seedsMatter(s *record.Sweep) bool {
	for _, cells := range s.Rows {
		for _, c := range cells {
			if slices.ContainsFunc(c.Spreads, func(spread record.Spread) bool { return spread.Min != spread.Max }) {
				return true
			}
		}
	}
	return false
}

// printTableHeading prints a heading, followed by a note on how to read the table below it.
func printTableHeading(p *term.Page, name, note string) {
	p.Line()
	p.Hang(p.Paint(term.Bold, name)+"  ", len(name)+2, term.Dim, note)
}

func shortLevel(l record.Level) string { return term.Shorten(term.Clean(l.Text), 36) }

func marked(text string, stopped bool) cell {
	if stopped {
		return cell{text + stopMark, term.Bad}
	}
	return cell{text, term.Plain}
}

// overSeeds prints a row for each lane, with every statistic.
func overSeeds(p *term.Page, s *record.Sweep, metric int) {
	m, header := s.Metrics[metric], row{}
	for _, name := range statistics {
		header.cells = append(header.cells, cell{name, term.Bold})
	}
	header.cells = append(header.cells, cell{"max at seed", term.Bold})
	anyNever := slices.ContainsFunc(s.Rows[0], func(c record.Cell) bool { return c.Spreads[metric].Never > 0 })
	if anyNever {
		header.cells = append(header.cells, cell{"never", term.Bold})
	}
	rows := []row{header}
	for _, c := range s.Rows[0] {
		spread, line := c.Spreads[metric], row{label: marked(shortLane(c.Lane), c.Stop != nil).text}
		for _, v := range statisticsOf(spread) {
			line.cells = append(line.cells, cell{text: v.Format(m.Unit)})
		}
		worst := "any"
		if spread.Min != spread.Max {
			worst = strconv.FormatUint(spread.MaxSeed, 10)
		}
		line.cells = append(line.cells, cell{text: worst})
		if anyNever {
			line.cells = append(line.cells, cell{text: fmt.Sprintf("%d of %d", spread.Never, s.Seeds)})
		}
		rows = append(rows, line)
	}
	p.Heading(m.Name)
	columns(p, rows)
}

// bandCells returns a column in which the medians line up, whatever follows them.
func bandCells(points []record.PointStats, unit record.Unit) []cell {
	tails, widest := make([]string, len(points)), 0
	for i, stats := range points {
		tails[i] = marked("", stats.Stopped).text
		if stats.Unstable {
			tails[i] += " " + unstableMark
		}
		if low, high := stats.P5.Format(unit), stats.P95.Format(unit); low != high {
			tails[i] += " (" + low + " to " + high + ")"
		}
		widest = max(widest, term.Width(tails[i]))
	}
	cells := make([]cell, len(points))
	for i, stats := range points {
		if stats.Ran {
			cells[i] = cell{stats.P50.Format(unit) + term.Left(tails[i], widest), marked("", stats.Stopped).style}
		}
	}
	return cells
}

// printViolations prints how often each lane violated each invariant, if any did.
func printViolations(p *term.Page, s *record.Sweep) {
	type key struct{ lane, invariant string }
	broken, runs := map[key]int{}, map[string]int{}
	var invariants []string
	for _, cells := range s.Rows {
		for _, c := range cells {
			runs[c.Lane] += s.Seeds
			for _, b := range c.Violations {
				broken[key{c.Lane, b.Invariant}] += b.Runs
				if !slices.Contains(invariants, b.Invariant) {
					invariants = append(invariants, b.Invariant)
				}
			}
		}
	}
	if invariants != nil {
		p.Line()
	}
	for _, lane := range s.Lanes {
		var parts []string
		for _, invariant := range invariants {
			if n := broken[key{lane.Name, invariant}]; n > 0 {
				parts = append(parts, fmt.Sprintf("%s in %d", invariant, n))
			}
		}
		if parts != nil {
			parts[0] += " of " + record.Plural(runs[lane.Name], "run")
			p.Hang(mark(p, true)+" ", 2, term.Plain, lane.Name+": violated "+strings.Join(parts, ", ")+".")
		}
	}
}
