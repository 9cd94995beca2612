package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// firedEntry is a timeline entry that fired, with the time of its first firing.
type firedEntry struct {
	record.Entry
	at record.Time
}

func firedEntries(r *record.Recording) []firedEntry {
	var list []firedEntry
	for i, e := range r.Timeline {
		h := firedEntry{e, record.Never}
		for j := range r.Lanes {
			if f := r.Lanes[j].Firings[i]; f.Count > 0 {
				h.at = min(h.at, f.First)
			}
		}
		if h.at != record.Never {
			list = append(list, h)
		}
	}
	slices.SortStableFunc(list, func(a, b firedEntry) int { return cmp.Compare(a.at, b.at) })
	return list
}

// merged joins the fired entries that differ only in their lanes.
func merged(list []firedEntry) []firedEntry {
	var joined []firedEntry
	for _, h := range list {
		i := slices.IndexFunc(joined, func(j firedEntry) bool {
			shared := func(lane string) bool { return slices.Contains(j.Lanes, lane) }
			return j.at == h.at && j.When == h.When && j.Note == h.Note && sameAction(j, h) && !slices.ContainsFunc(h.Lanes, shared)
		})
		if i < 0 {
			joined = append(joined, h)
		} else {
			joined[i].Lanes = slices.Concat(joined[i].Lanes, h.Lanes)
		}
	}
	return joined
}

// sameAction reports whether two fired entries have the same action, and both are limited to certain lanes.
func sameAction(a, b firedEntry) bool {
	return a.What == b.What && len(a.Lanes) > 0 && len(b.Lanes) > 0
}

func printTimeline(p *term.Page, r *record.Recording) {
	const most, lastFew = 12, 3
	list := merged(firedEntries(r))
	p.Line()
	if len(r.Loads) > 0 {
		p.Para(2, term.Plain, "The load follows its samples of "+decl.And(r.Loads)+".")
	} else if len(list) == 0 {
		p.Para(2, term.Plain, "The timeline is empty.")
	}
	width := 0
	for _, h := range list {
		width = max(width, len(r.Short(h.at)))
	}
	column := width + 4
	var above firedEntry
	for i, h := range list {
		if left := len(list) - i; len(list) > most && i >= most-lastFew-1 && left > lastFew {
			if left == lastFew+1 {
				p.Para(column, term.Dim, fmt.Sprintf("… %d more …", len(list)-most+1))
			}
			above = firedEntry{}
			continue
		}
		lead := p.Paint(term.Accent, term.Right(r.Short(h.at), width+2)) + "  "
		if what := h.What; what != "" {
			if sameAction(above, h) {
				what = "the same"
			}
			p.Hang(lead, column, term.Plain, what+qualifiers(h.Entry))
			lead = term.Spaces(column)
		}
		if h.Note != "" {
			p.Hang(lead, column, term.Dim, h.Note)
		}
		above = h
	}
}

func qualifiers(e record.Entry) string {
	var parts []string
	if e.When != "" {
		parts = append(parts, e.When)
	}
	if len(e.Lanes) > 0 {
		parts = append(parts, "in "+decl.And(e.Lanes))
	}
	if parts == nil {
		return ""
	}
	return " (" + strings.Join(parts, "; ") + ")"
}
