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

// happening is a timeline entry that fired, and when it first did.
type happening struct {
	record.Entry
	at record.Time
}

func happened(r *record.Recording) []happening {
	var list []happening
	for i, e := range r.Timeline {
		h := happening{e, record.Never}
		for j := range r.Lanes {
			if f := r.Lanes[j].Firings[i]; f.Count > 0 {
				h.at = min(h.at, f.First)
			}
		}
		if h.at != record.Never {
			list = append(list, h)
		}
	}
	slices.SortStableFunc(list, func(a, b happening) int { return cmp.Compare(a.at, b.at) })
	return list
}

// alike are happenings that do the same thing, each in lanes of its own. They
// are in order of time.
type alike []happening

func (a alike) admits(h happening) bool {
	return h.What == a[0].What && (h.What != "" || h.Note == a[0].Note) && !slices.ContainsFunc(a, func(other happening) bool {
		shared := func(lane string) bool { return slices.Contains(other.Lanes, lane) }
		return len(h.Lanes) == 0 || len(other.Lanes) == 0 || slices.ContainsFunc(h.Lanes, shared)
	})
}

func gather(list []happening) []alike {
	var groups []alike
	for _, h := range list {
		if i := slices.IndexFunc(groups, func(a alike) bool { return a.admits(h) }); i >= 0 {
			groups[i] = append(groups[i], h)
		} else {
			groups = append(groups, alike{h})
		}
	}
	return groups
}

// qualifiers says when and where they happen, if their time does not say all.
func (a alike) qualifiers(r *record.Recording) string {
	var parts, lanes, each []string
	sameWhen, sameTime := true, true
	for _, h := range a {
		sameWhen, sameTime = sameWhen && h.When == a[0].When, sameTime && h.at == a[0].at
		lanes, each = append(lanes, h.Lanes...), append(each, "in "+decl.And(h.Lanes)+" at "+r.Short(h.at))
	}
	if sameWhen && a[0].When != "" {
		parts = append(parts, a[0].When)
	}
	switch {
	case !sameWhen && sameTime:
		for _, h := range a {
			parts = append(parts, strings.TrimSpace("in "+decl.And(h.Lanes)+" "+h.When))
		}
	case !sameTime:
		parts = append(parts, strings.Join(each, ", "))
	case len(lanes) > 0:
		parts = append(parts, "in "+decl.And(lanes))
	}
	if parts == nil {
		return ""
	}
	return " (" + strings.Join(parts, "; ") + ")"
}

func (a alike) notes() []string {
	var notes []string
	for _, h := range a {
		if h.Note != "" && !slices.Contains(notes, h.Note) {
			notes = append(notes, h.Note)
		}
	}
	return notes
}

func happenings(p *term.Page, r *record.Recording) {
	const most, lastFew = 12, 3
	list := gather(happened(r))
	p.Line()
	if len(list) == 0 {
		p.Para(2, term.Plain, "Nothing happens to the world.")
	}
	width := 0
	for _, a := range list {
		width = max(width, len(r.Short(a[0].at)))
	}
	column := width + 4
	for i, a := range list {
		if left := len(list) - i; len(list) > most && i >= most-lastFew-1 && left > lastFew {
			if left == lastFew+1 {
				p.Para(column, term.Dim, fmt.Sprintf("… %d more …", len(list)-most+1))
			}
			continue
		}
		lead := p.Paint(term.Accent, term.Right(r.Short(a[0].at), width+2)) + "  "
		if a[0].What != "" {
			p.Hang(lead, column, term.Plain, a[0].What+a.qualifiers(r))
			lead = term.Spaces(column)
		}
		for _, note := range a.notes() {
			p.Hang(lead, column, term.Dim, note)
			lead = term.Spaces(column)
		}
	}
}
