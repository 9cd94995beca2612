package plots

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// hasCopies reports whether who acts is a question in some lane.
func (f *figure) hasCopies() bool {
	return slices.ContainsFunc(f.lanes, func(l *record.Lane) bool { return len(l.Loop.Copies) > 0 })
}

// shifts returns a ribbon of which of the controller's processes act when, by the copies' numbers, with
// the length of each gap. The ribbon that it is called on says which stretches are bad.
func (r ribbon) shifts() ribbon {
	l, processes := r.lane, append([]string{r.lane.Name}, r.lane.Loop.Copies...)
	var shifts []span
	var before []string
	for _, s := range r.spans {
		var numbers []string
		for i, name := range processes {
			j := slices.IndexFunc(l.Entities, func(e record.Entity) bool { return e.Name == name })
			if j >= 0 && l.Entities[j].At(record.EndOf(s.From+(s.To-s.From)/2)).Phase == record.Running {
				numbers, s.alone = append(numbers, strconv.Itoa(i+1)), i+1
			}
		}
		if n := len(shifts); n > 0 && slices.Equal(numbers, before) {
			s.From, shifts = shifts[n-1].From, shifts[:n-1]
		}
		switch n := len(shifts); {
		case len(numbers) == 0:
			s.idle = true
			s.text, s.brief = fmt.Sprintf("no copy acts for %s", s.To-s.From), (s.To - s.From).String()
		case len(numbers) == 1 && n > 1 && isTakeover(shifts[n-2], shifts[n-1], s):
			s.text, s.brief = fmt.Sprintf("copy %d takes over after a gap of %s", s.alone, shifts[n-1].To-shifts[n-1].From), "copy "+numbers[0]
		case len(numbers) == 1:
			s.text, s.brief = "copy "+numbers[0]+" acts", "copy "+numbers[0]
		default:
			s.text, s.brief, s.alone = "copies "+strings.Join(numbers[:len(numbers)-1], ", ")+" and "+numbers[len(numbers)-1]+" act at once", fmt.Sprintf("%d acting", len(numbers)), 0
		}
		shifts, before = append(shifts, s), numbers
	}
	r.spans = shifts
	return r
}

func isTakeover(old, gap, next span) bool { return gap.idle && old.alone != next.alone }

// spanInk paints a copy's shift in its lane's colour, every other copy's darker.
func (f *figure) spanInk(r ribbon, s span) scene.Ink {
	if s.alone == 0 || s.mood != fine {
		return f.moodInk(s.mood)
	}
	color := f.look(r.lane).Color
	return scene.Ink{Fill: f.ink.Tint(color, []float64{0.4, 0.12}[s.alone%2]), Stroke: color, Width: 1.5}
}
