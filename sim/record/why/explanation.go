package why

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Explanation answers one question.
type Explanation struct {
	Question string `json:"question"`
	// Links run from the effect back to its causes, or for an absence from the
	// gap's opening forward.
	Links []Link `json:"links"`
}

// Link is one step of an explanation: a whole sentence, and the event it is about.
type Link struct {
	At    record.Time `json:"at"`
	Event record.ID   `json:"event,omitempty"`
	Text  string      `json:"text"`
}

// TimeWidth returns the width of the longest of the links' times, as stamps.
func (x *Explanation) TimeWidth(clock record.Clock) (width int) {
	for _, link := range x.Links {
		width = max(width, len(clock.Stamp(link.At)))
	}
	return width
}

// IsPartOf reports whether another explanation goes through every event that
// this one does.
func (x *Explanation) IsPartOf(other Explanation) bool {
	return !slices.ContainsFunc(x.Links, func(link Link) bool {
		return link.Event == 0 || !slices.ContainsFunc(other.Links, func(o Link) bool { return o.Event == link.Event })
	})
}

// link dates a sentence by its event; a key that was queued, by when it fell due.
func (s *story) link(e *record.Event, text string) Link {
	if e.Type == record.Enqueue && e.At+e.Wait <= s.End {
		return Link{e.At + e.Wait, e.ID, text}
	}
	return Link{e.At, e.ID, text}
}

// inShort ends a story with its cause, if one is known.
func inShort(links []Link, at record.Time, cause string) []Link {
	if cause == "" {
		return links
	}
	return append(links, Link{At: at, Text: "In short, " + cause + "."})
}

// withoutMiddle keeps so many links at each end of a long story. One link stands for
// the rest, and its format is given their number.
func withoutMiddle(links []Link, head, tail int, format string) []Link {
	more := len(links) - head - tail
	if more <= 1 {
		return links
	}
	return slices.Replace(links, head, head+more, Link{At: links[head].At, Text: fmt.Sprintf(format, more)})
}
