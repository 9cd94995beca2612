package plots

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// pass is the steps of one pass, with a gist that is the same for passes that
// fail alike.
type pass struct {
	steps []*step
	gist  string
}

// abridge leaves out a pass that only finds the false count that the one before
// found. Of a run of passes that fail alike, it keeps the first and the last.
func (w *scriptwriter) abridge(steps []*step) []*step {
	passes, believed := w.passes(steps), -1.0
	passes = slices.DeleteFunc(passes, func(p pass) bool {
		e := p.steps[0].first()
		if e.Type != record.Read {
			return false
		}
		repeats := len(p.steps) == 1 && e.Read.Value == believed
		if believed = -1; e.Amiss() {
			believed = e.Read.Value
		}
		return repeats
	})
	var short []*step
	for len(passes) > 0 {
		n := 1
		for n < len(passes) && passes[n].gist == passes[0].gist {
			n++
		}
		for i, p := range passes[:n] {
			if n < 4 || i == 0 || i == n-1 {
				short = append(short, p.steps...)
			} else if i == 1 {
				short = append(short, &step{events: p.steps[0].events, skipped: n - 2, text: fmt.Sprintf("… and %d more passes like that", n-2)})
			}
		}
		passes = passes[n:]
	}
	return short
}

// shortenBursts keeps the first and the last of a run of edits that the
// controller only hears of, so that there is room for what it then does.
func (w *scriptwriter) shortenBursts(steps []*step) []*step {
	isEdit := func(e *record.Event) bool {
		return e != nil && e.Type == record.Change && e.Actor == record.User && e.Verb == record.Modified
	}
	var short []*step
	for len(steps) > 0 {
		var edits []int
		n := 0
		for ; n < len(steps); n++ {
			if e := steps[n].first(); isEdit(e) {
				edits = append(edits, n)
			} else if e.Type != record.Cache || steps[n].amiss || !isEdit(w.Event(e.Cause)) {
				break
			}
		}
		if more := len(edits) - 2; more >= 2 {
			short = append(short, steps[:edits[1]]...)
			short = append(short, &step{events: steps[edits[1]].events, skipped: more, text: fmt.Sprintf("… and %d more edits", more)})
			steps, n = steps[edits[more+1]:], n-edits[more+1]
		}
		n = max(n, 1)
		short, steps = append(short, steps[:n]...), steps[n:]
	}
	return short
}

func (w *scriptwriter) passes(steps []*step) []pass {
	var passes []pass
	for _, s := range steps {
		e := s.first()
		if len(passes) == 0 || e.Type != record.Enqueue && (e.Pass == 0 || e.Pass != passes[len(passes)-1].steps[0].first().Pass) {
			passes = append(passes, pass{})
		}
		p := &passes[len(passes)-1]
		switch p.steps = append(p.steps, s); {
		case e.Type == record.Read:
			p.gist += fmt.Sprint(e.Read.Value, e.Read.Truth)
		case e.Type == record.Call && w.changes[e.ID] == nil:
			p.gist += s.text
		case e.Type != record.Enqueue:
			p.gist += fmt.Sprint(e.ID) // like no other
		}
	}
	return passes
}
