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

// merged joins the happenings that differ only in their lanes.
func merged(list []happening) []happening {
	var joined []happening
	for _, h := range list {
		i := slices.IndexFunc(joined, func(j happening) bool {
			shared := func(lane string) bool { return slices.Contains(j.Lanes, lane) }
			return j.at == h.at && j.When == h.When && j.Note == h.Note && alike(j, h) && !slices.ContainsFunc(h.Lanes, shared)
		})
		if i < 0 {
			joined = append(joined, h)
		} else {
			joined[i].Lanes = slices.Concat(joined[i].Lanes, h.Lanes)
		}
	}
	return joined
}

// alike reports whether two happenings do the same thing, each in some of the lanes.
func alike(a, b happening) bool { return a.What == b.What && len(a.Lanes) > 0 && len(b.Lanes) > 0 }

func happenings(p *term.Page, r *record.Recording) {
	const most, lastFew = 12, 3
	list := merged(happened(r))
	p.Line()
	if len(r.Loads) > 0 {
		p.Para(2, term.Plain, "The load follows its samples of "+decl.And(r.Loads)+".")
	} else if len(list) == 0 {
		p.Para(2, term.Plain, "Nothing happens to the world.")
	}
	width := 0
	for _, h := range list {
		width = max(width, len(r.Short(h.at)))
	}
	column := width + 4
	var above happening
	for i, h := range list {
		if left := len(list) - i; len(list) > most && i >= most-lastFew-1 && left > lastFew {
			if left == lastFew+1 {
				p.Para(column, term.Dim, fmt.Sprintf("… %d more …", len(list)-most+1))
			}
			above = happening{}
			continue
		}
		lead := p.Paint(term.Accent, term.Right(r.Short(h.at), width+2)) + "  "
		if what := h.What; what != "" {
			if alike(above, h) {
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
