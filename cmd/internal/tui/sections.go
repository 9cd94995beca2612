package tui

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// section is a part of the table whose number of rows can vary.
type section struct {
	// requests are the section's requests for rows. They add up.
	requests []rowRequest
	// bands returns bands with exactly the given number of rows, which is at least one.
	bands func(columns []column, rows int) []band
	// signal is the signal whose value the section shows, if any.
	signal string
}

// rowRequest is a request for some rows.
type rowRequest struct {
	rank priority
	rows int
	// leastWidth and mostWidth, unless zero, limit the lane widths at which the request applies.
	leastWidth, mostWidth int
}

// priority is the priority of a request, with the highest first. Requests of equal priority are granted from the top of
// the table down.
type priority int

const (
	essential priority = iota
	important
	useful
	// forCurves is the priority of the charts' own rows, if the charts are curves.
	forCurves
	optional
	// Requests of this priority and lower leave room for larger charts and a longer log.
	spare
	lowest
)

// rowOf returns a section of one row.
func rowOf(r priority, label string, render func(column) cell) section {
	return blockOf(r, label, singleCell(render))
}

// signalRow returns a section of one row that gives a signal's value.
func signalRow(r priority, label string, s record.Signal, render func(column, record.Signal) cell) section {
	own := rowOf(r, label, func(c column) cell { return render(c, s) })
	own.signal = s.Name
	return own
}

// blockOf returns a section with one label, which requests one row and optionally more.
func blockOf(r priority, label string, render func(column, int) []cell, more ...rowRequest) section {
	return section{requests: append([]rowRequest{{rank: r, rows: 1}}, more...), bands: func(_ []column, rows int) []band { return []band{{label, rows, render}} }}
}

// newSections returns the table of a run, from the top: first what is true, and then what the
// controller knows and does. Each section is there only if some lane has facts for it.
func newSections(t *runIndex) []section {
	if t.IsFleet() {
		return slices.Concat(statusSections(t), fleetSections(t), waitSections(t, useful))
	}
	// The most informative sections get the highest priority.
	counts, internals := essential, important
	if t.displays(record.AsRows) {
		counts = lowest
	} else if t.Setpoint(t.Output) == "" && !t.any(func(k *laneIndex) bool { return k.Loop.Setpoint != "" }) {
		counts = spare
	}
	if t.decides() {
		internals = spare
	}
	return slices.Concat(
		statusSections(t), signalSections(t, counts), entitySections(t), spanSections(t), troubleSections(t),
		beliefSections(t, counts), inputSections(t, max(internals, min(counts, useful)), max(internals, pick(t.Controlled() == "", essential, counts))),
		decisionSections(t), callSections(t, internals, max(internals, optional, pick(t.Controlled() == "", spare, counts))), waitSections(t, max(internals, useful)),
	)
}

// shareRows gives a row to each one-row band. If there are too few rows, the last row combines the remaining bands,
// the most severe first.
func shareRows(bands []band, rows int) []band {
	if len(bands) <= rows {
		return bands
	}
	return append(slices.Clone(bands[:rows-1]), single("also", func(c column) cell {
		var cells []cell
		for _, b := range bands[rows-1:] {
			if own := b.cells(c, 1)[0]; own.within(0) != "" {
				cells = append(cells, newCell(own.style, b.label+": "+own.within(c.width/2)))
			}
		}
		return joined(cells)
	}))
}

// joined combines cells into one, with the most severe first and in that cell's style.
func joined(cells []cell) cell {
	if len(cells) == 0 {
		return cell{}
	}
	severity := func(c cell) int { return slices.Index([]term.Style{term.Warn, term.Bad}, c.style) }
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(severity(b), severity(a)) })
	var long, short []string
	for _, c := range cells {
		long, short = append(long, c.wordings[0]), append(short, c.within(0))
	}
	return newCell(cells[0].style, joinNonEmpty("; ", long...), joinNonEmpty("; ", short...))
}

// statusSections gives a row to each topic on which a part of the plant reports its status.
func statusSections(t *runIndex) []section {
	var bands []band
	for _, name := range t.TopicNames() {
		bands = append(bands, single(name, func(c column) cell { return c.topicStatus(name) }))
	}
	if bands == nil {
		return nil
	}
	return []section{{
		requests: []rowRequest{{rank: essential, rows: 1}, {rank: important, rows: min(len(bands)-1, 1)}, {rank: useful, rows: max(len(bands)-2, 0)}},
		bands:    func(_ []column, rows int) []band { return shareRows(bands, rows) },
	}}
}

func (c column) topicStatus(topic string) cell {
	for _, t := range c.topics {
		if s, stands := t.At(c.Now, record.ID(c.Position)); t.Name() == topic && stands {
			return newCell(pick(s.Bad, term.Bad, term.Plain), s.Text)
		}
	}
	return cell{}
}

// waitSections returns a row for what is delaying the repair of the worst open finding.
func waitSections(t *runIndex, r priority) []section {
	waits := func(f record.Finding) bool { return len(f.Waits) > 0 }
	if !t.any(func(k *laneIndex) bool { return slices.ContainsFunc(k.Findings, waits) }) {
		return nil
	}
	return []section{rowOf(r, "waiting", column.waiting)}
}

// waiting shows the wait's code and holder. It does not use the wait's sentence, which would reveal how the wait
// ends.
func (c column) waiting() cell {
	now := min(c.Now, c.End)
	for _, f := range c.diagnosis.OpenAt(now, record.ID(c.Position)) {
		i := slices.IndexFunc(f.Waits, func(w record.Wait) bool { return w.From <= now && (now < w.To || w.To == c.End) })
		if i < 0 || f.Waits[i].Code == "" || f.Waits[i].Obvious {
			continue
		}
		w := f.Waits[i]
		what, lasted := joinNonEmpty(": ", f.Subject, w.Code), (now - w.From).String()
		holder := pick(w.Holder == "" || c.Owns(w.Holder), "", " ("+w.Holder+")")
		style := pick(w.Trouble, term.Warn, pick(w.Routine, term.Dim, term.Plain))
		return newCell(style, what+holder+", "+lasted+" so far", what+", "+lasted+" so far", what+" "+lasted, w.Code+" "+lasted, w.Code)
	}
	return cell{}
}
