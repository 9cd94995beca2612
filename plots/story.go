package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// A database's story is longer than a slide, and its point comes late. So its
// sequence diagram shows the weightiest steps of all of it, and not the first.

// beats returns all the steps of the story, with repeats folded.
func (f *figure) beats(w *scriptwriter) []*beat {
	t, from := newStoryteller(w), f.opening(w)
	var beats []*beat
	recent, told, turn := map[string]*beat{}, map[string]int{}, map[weight]int{}
	for i := 0; i < len(w.Events) && w.Events[i].At <= f.To; i++ {
		e := &w.Events[i]
		b := t.beat(e)
		if b == nil || e.At < from {
			continue
		}
		if b.weight == turning {
			clear(recent) // what is done again after a turn is news
		}
		if e.Type == record.Action || e.Actor == record.User {
			clear(turn)
			clear(told)
		}
		gist := b.gist()
		if same := recent[gist]; same != nil && same.absorb(b) {
			continue
		}
		news := gist
		if b.isCommand() { // to another instance, it is another step
			news += e.Name
		}
		if told[news]++; told[news] > 2 { // the reader has seen that it goes round and round
			b.weight = stale
		}
		b.turn, recent[gist] = turn[b.weight], b
		turn[b.weight]++
		beats = append(beats, b)
	}
	return beats
}

// gist is the same for steps that say the same, or give one command to several instances.
func (b *beat) gist() string {
	switch e := b.first(); {
	case b.isCommand():
		return e.Actor + e.Verb + e.Text
	case e.Reason == record.Promoted:
		return string(e.Reason)
	case e.Type == record.Plant: // without the wait, which doubles each time
		return e.Name + e.Text
	default:
		return e.Actor + b.text
	}
}

func (b *beat) isCommand() bool {
	return b.first().Type == record.Call && b.first().Kind == record.Postgres && !b.amiss
}

// absorb folds in a later step with the same gist, and reports whether it could.
func (b *beat) absorb(later *beat) bool {
	first, e := b.first(), later.first()
	switch {
	case b.isCommand() && e.Pass == first.Pass && !slices.ContainsFunc(b.events, func(own *record.Event) bool { return own.Name == e.Name }):
		b.events = append(b.events, e)
		names := make([]string, len(b.events))
		for i, own := range b.events {
			names[i] = own.Name
		}
		b.text = "tells " + strings.Join(names, ", ") + ": " + cmp.Or(e.Text, e.Verb)
	case b.isCommand() && (len(b.events) > 1 || e.Name != first.Name):
		return false
	default:
		b.times++
	}
	return true
}

// story returns the weightiest beats that fit in so many rows, and how many were
// left out. Among equals the disturbances take turns, or the first would have
// every row. A beat takes a row for each line that its text breaks into.
func story(beats []*beat, rows int, lines func(string) []string) (steps []*step, omitted int) {
	wanted := slices.SortedStableFunc(slices.Values(beats), func(a, b *beat) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.turn, b.turn))
	})
	var kept []*beat
	for _, b := range wanted {
		if rows -= len(lines(b.words())); rows < 0 {
			break
		}
		kept = append(kept, b)
	}
	slices.SortFunc(kept, func(a, b *beat) int { return cmp.Compare(a.first().ID, b.first().ID) })
	for _, b := range kept {
		for i, line := range lines(b.words()) {
			steps = append(steps, &step{events: b.events, text: line, amiss: b.amiss, runsOn: i > 0})
		}
	}
	return steps, len(beats) - len(kept)
}

func (b *beat) words() string {
	switch e := b.first(); {
	case b.times == 1 || e.Type == record.Read:
		return b.text
	case e.Type == record.Plant && e.Wait > 0:
		return fmt.Sprintf("%s: %s (%d times)", e.Name, e.Text, b.times)
	default:
		return fmt.Sprintf("%s (%d times)", b.text, b.times)
	}
}
