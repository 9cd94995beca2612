package diagnosis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Delay is all the waits of a finding that had one holder, for one reason.
type Delay struct {
	// Wait is the longest of the waits, except that its From is the start of the
	// first.
	record.Wait
	Total record.Time
	Count int
}

// Delays adds up a finding's waits until a time, in the order in which each began. Their totals
// come to the finding's length by then.
func Delays(f *record.Finding, until record.Time) []Delay {
	var delays []Delay
	var longest []record.Time
	previous := -1
	for _, w := range f.Waits {
		w.To = min(w.To, until)
		if w.To <= w.From {
			continue
		}
		i := slices.IndexFunc(delays, func(d Delay) bool { return d.Code == w.Code && d.Holder == w.Holder })
		if i < 0 {
			i, delays, longest = len(delays), append(delays, Delay{Wait: w}), append(longest, 0)
		}
		d, length := &delays[i], w.To-w.From
		if length > longest[i] {
			longest[i], w.From, w.Cause = length, d.From, cmp.Or(w.Cause, d.Cause)
			d.Wait = w
		}
		d.Total += length
		// An obvious wait between two periods of another wait does not make them count as
		// two.
		if i != previous {
			d.Count++
		}
		if !w.Obvious {
			previous = i
		}
	}
	return delays
}

// mainDelays returns the few delays that took most of a finding's time, in order
// of time.
func (d *Diagnosis) mainDelays(f *record.Finding) []Delay {
	const most = 3
	length := f.Until(d.lane.End) - f.From
	all := Delays(f, d.lane.End)
	slices.SortStableFunc(all, func(a, b Delay) int { return cmp.Compare(b.Total, a.Total) })
	var main []Delay
	var covered record.Time
	for _, delay := range all {
		// A delay caused by a problem explains more than ordinary work does, especially if
		// it has not ended.
		stillHolds := f.Open() && delay.Trouble && delay.Code == f.Waits[len(f.Waits)-1].Code
		large := delay.Total >= length/8 && (covered < length*4/5 || delay.Trouble) || delay.Trouble && delay.Total >= length/20
		if len(main) == 0 || len(main) < most && large || stillHolds {
			main, covered = append(main, delay), covered+delay.Total
		}
	}
	slices.SortStableFunc(main, func(a, b Delay) int { return cmp.Compare(a.From, b.From) })
	return main
}

// longestWaits describes the waits that took most of a finding's time, and reports
// whether all were routine.
func (d *Diagnosis) longestWaits(f *record.Finding) (text string, routine bool) {
	main, length := d.mainDelays(f), f.Until(d.lane.End)-f.From
	main = slices.DeleteFunc(main, func(delay Delay) bool { return delay.Code == "" || delay.Obvious || delay.Total < record.Late })
	routine = !slices.ContainsFunc(main, func(delay Delay) bool { return !delay.Routine })
	// For an open finding, the final wait matters more than the earlier waits.
	final := slices.IndexFunc(main, func(delay Delay) bool { return f.Open() && delay.Code == f.Waits[len(f.Waits)-1].Code })
	switch {
	case len(main) == 0:
		return "", true
	case final >= 0 && (main[final].Trouble || main[final].Total >= length/2):
		return main[final].What, main[final].Routine
	case len(main) == 1 && main[0].Total >= length*4/5:
		return main[0].What, routine
	}
	for _, delay := range main {
		text = join(", then ", text, fmt.Sprintf("%s (%s)", delay.What, delay.Total))
	}
	return text, routine
}

// lastWait describes what an open finding was waiting for at the end, unless that
// was routine.
func (d *Diagnosis) lastWait(f *record.Finding) string {
	if n := len(f.Waits); n > 0 && !f.Waits[n-1].Routine && f.Waits[n-1].Code != "" {
		return f.Waits[n-1].What
	}
	return ""
}

// whereTimeWent lists a finding's delays until a time.
func (d *Diagnosis) whereTimeWent(f *record.Finding, until record.Time) []Link {
	const most = 8
	delays := Delays(f, until)
	bySize := slices.SortedStableFunc(slices.Values(delays), func(a, b Delay) int { return cmp.Compare(b.Total, a.Total) })
	var rest record.Time
	delays = slices.DeleteFunc(delays, func(delay Delay) bool {
		minor := delay.Total < record.Late && !delay.Trouble || slices.Index(bySize, delay) >= most
		if minor {
			rest += delay.Total
		}
		return minor
	})
	var links []Link
	for _, delay := range delays {
		length := "For " + delay.Total.String()
		if delay.Count > 1 {
			length += fmt.Sprintf(" in total, over %d periods", delay.Count)
		}
		text := length + ", " + delay.What + "."
		if delay.Code == "" {
			text = length + ", no cause was found."
		}
		links = append(links, Link{At: delay.From, Event: delay.Cause, Text: text})
	}
	if rest >= record.Late {
		links = append(links, Link{At: min(until, f.To), Text: fmt.Sprintf("The other %s was spent in shorter waits.", rest)})
	}
	return links
}
