package tui

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// section is a part of the table that can make use of more rows or fewer.
type section struct {
	// claims are its requests for rows. They add up.
	claims []claim
	// bands returns exactly so many rows, which is at least one.
	bands func(columns []column, rows int) []band
	// signal is the one whose value it gives, if any.
	signal string
}

// claim is a request for some rows.
type claim struct {
	rank rank
	rows int
	// leastWidth and mostWidth, unless zero, are the widths of a lane at which it applies.
	leastWidth, mostWidth int
}

// rank orders the claims, the most pressing first. Claims of one rank are met from the top of the table down.
type rank int

const (
	essential rank = iota
	important
	useful
	// forCurves is the charts' own claim, if they are curves.
	forCurves
	optional
	// Claims from spare on leave room for larger charts and a longer log.
	spare
	luxury
)

// rowOf returns a section of one row.
func rowOf(r rank, label string, tell func(column) cell) section {
	return blockOf(r, label, one(tell))
}

// signalRow returns a section of one row that gives a signal's value.
func signalRow(r rank, label string, s record.Signal, tell func(column, record.Signal) cell) section {
	own := rowOf(r, label, func(c column) cell { return tell(c, s) })
	own.signal = s.Name
	return own
}

// blockOf returns a section with one label, which has a row and would like some more.
func blockOf(r rank, label string, tell func(column, int) []cell, more ...claim) section {
	return section{claims: append([]claim{{rank: r, rows: 1}}, more...), bands: func(_ []column, rows int) []band { return []band{{label, rows, tell}} }}
}

// newSections returns the table of a run, from the top: first what is true, and then what the
// controller knows and does. Each section is there only if some lane has facts for it.
func newSections(t *take) []section {
	if t.IsFleet() {
		return slices.Concat(standingSections(t), fleetSections(t), waitSections(t, useful))
	}
	// Whatever says most about the run has the rows, and the rest makes do with what is left.
	counts, machinery := essential, important
	if t.displays(record.AsRows) {
		counts = luxury
	} else if t.Setpoint(t.Output) == "" && !t.any(func(k *track) bool { return k.Loop.Setpoint != "" }) {
		counts = spare
	}
	if t.decides() {
		machinery = spare
	}
	return slices.Concat(
		standingSections(t), signalSections(t, counts), entitySections(t), spanSections(t), troubleSections(t),
		beliefSections(t, counts), inputSections(t, max(machinery, min(counts, useful)), max(machinery, pick(t.Controlled() == "", essential, counts))),
		decisionSections(t), callSections(t, machinery, max(machinery, optional, pick(t.Controlled() == "", spare, counts))), waitSections(t, max(machinery, useful)),
	)
}

// shareRows gives each of some single bands a row, as far as the rows go. The last then has all the rest, the bad ones first.
func shareRows(bands []band, rows int) []band {
	if len(bands) <= rows {
		return bands
	}
	return append(slices.Clone(bands[:rows-1]), single("also", func(c column) cell {
		var cells []cell
		for _, b := range bands[rows-1:] {
			if own := b.cells(c, 1)[0]; own.within(0) != "" {
				cells = append(cells, say(own.style, b.label+": "+own.within(c.width/2)))
			}
		}
		return joined(cells)
	}))
}

// joined puts some cells in one, the gravest first and in its style.
func joined(cells []cell) cell {
	if len(cells) == 0 {
		return cell{}
	}
	gravity := func(c cell) int { return slices.Index([]term.Style{term.Warn, term.Bad}, c.style) }
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(gravity(b), gravity(a)) })
	var long, short []string
	for _, c := range cells {
		long, short = append(long, c.wordings[0]), append(short, c.within(0))
	}
	return say(cells[0].style, words("; ", long...), words("; ", short...))
}

// standingSections gives a row to each topic on which a part says how it stands.
func standingSections(t *take) []section {
	var bands []band
	for _, name := range t.TopicNames() {
		bands = append(bands, single(name, func(c column) cell { return c.standing(name) }))
	}
	if bands == nil {
		return nil
	}
	return []section{{
		claims: []claim{{rank: essential, rows: 1}, {rank: important, rows: min(len(bands)-1, 1)}, {rank: useful, rows: max(len(bands)-2, 0)}},
		bands:  func(_ []column, rows int) []band { return shareRows(bands, rows) },
	}}
}

func (c column) standing(topic string) cell {
	for _, t := range c.topics {
		if s, stands := t.At(c.Now, record.ID(c.Position)); t.Name() == topic && stands {
			return say(pick(s.Bad, term.Bad, term.Plain), s.Text)
		}
	}
	return cell{}
}

// waitSections has a row for what holds up the repair of the worst open finding.
func waitSections(t *take, r rank) []section {
	waits := func(f record.Finding) bool { return len(f.Waits) > 0 }
	if !t.any(func(k *track) bool { return slices.ContainsFunc(k.Findings, waits) }) {
		return nil
	}
	return []section{rowOf(r, "waiting", column.waiting)}
}

// waiting gives the wait's code and holder. Its sentence would not do, since that tells how it will end.
func (c column) waiting() cell {
	now := min(c.Now, c.End)
	for _, f := range c.diagnosis.OpenAt(now, record.ID(c.Position)) {
		i := slices.IndexFunc(f.Waits, func(w record.Wait) bool { return w.From <= now && (now < w.To || w.To == c.End) })
		if i < 0 || f.Waits[i].Code == "" || f.Waits[i].Obvious {
			continue
		}
		w := f.Waits[i]
		what, lasted := words(": ", f.Subject, w.Code), (now - w.From).String()
		holder := pick(w.Holder == "" || c.Owns(w.Holder), "", " ("+w.Holder+")")
		style := pick(w.Trouble, term.Warn, pick(w.Routine, term.Dim, term.Plain))
		return say(style, what+holder+", "+lasted+" so far", what+", "+lasted+" so far", what+" "+lasted, w.Code+" "+lasted, w.Code)
	}
	return cell{}
}
