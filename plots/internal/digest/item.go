package digest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// Item is one thing worth telling.
type Item struct {
	At   record.Time
	Text string
	// Events are what it tells of: one, several that are alike, or none if it
	// was read off a signal.
	Events []*record.Event
	// Repeats is set on an item that stands for so many passes like the one before.
	Repeats int
	// Turning marks one that changes the course of the run, and Amiss trouble.
	Turning, Amiss bool
}

func tell(l *record.Lane, e *record.Event) Item {
	return Item{At: e.At, Text: strings.TrimSpace(l.Describe(e)), Events: []*record.Event{e}, Amiss: e.Amiss() || e.Type == record.Breach}
}

// isIncident reports whether an event comes from outside the loop's routine.
func isIncident(e *record.Event) bool {
	switch e.Type {
	case record.Action, record.Note, record.Breach, record.Crash:
		return true
	case record.Start:
		return e.At > 0
	default:
		return false
	}
}

func inOrder(items []Item) []Item {
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(a.At, b.At) })
	return items
}
