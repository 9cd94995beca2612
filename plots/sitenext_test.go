package plots

import (
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

func TestNextLeadsToWhatFollowsInTheSite(t *testing.T) {
	const body, own, closing = "Text.\n", "`b`: what if it is late?\n", "That is the course.\n"
	lesson := func(name, title string) []Entry {
		return []Entry{{Card: Card{Title: title}, Run: &record.Recording{Name: name}}}
	}
	for _, c := range []struct {
		name, next string
		following  []Entry
		want       string
	}{
		{"the course's order", own, lesson("b", "Late"), nextHeading + "[`b`](./b.html): what if it is late?\n"},
		{"another lesson", own, lesson("c", "A *star*"), nextHeading + "[`c`](./c.html): A \\*star\\*\n"},
		{"an exercise", own, []Entry{{Card: Card{Title: "Exercise: Fix it"}}}, nextHeading + "[Exercise: Fix it](./index.html)\n"},
		{"the end of a track", own, nil, ""},
		{"the end of the course", closing, nil, nextHeading + closing},
	} {
		if got := withNext(body+nextHeading+c.next, c.following); got != body+c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, body+c.want)
		}
	}
}
