package plots

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// hasCopies reports whether the controller of some lane has several processes.
func (f *figure) hasCopies() bool {
	return slices.ContainsFunc(f.lanes, func(l *record.Lane) bool { return len(l.Loop.Copies) > 0 })
}

// activeCopies returns a ribbon that shows which of the controller's processes are active, by copy number, and the length
// of each gap. Each segment keeps its severity from r.
func (r ribbon) activeCopies() ribbon {
	l, processes := r.lane, append([]string{r.lane.Name}, r.lane.Loop.Copies...)
	var shifts []segment
	var before []string
	for _, s := range r.segments {
		var numbers []string
		for i, name := range processes {
			j := slices.IndexFunc(l.Entities, func(e record.Entity) bool { return e.Name == name })
			if j >= 0 && l.Entities[j].At(record.EndOf(s.From+(s.To-s.From)/2)).Phase == record.Running {
				numbers, s.soleCopy = append(numbers, strconv.Itoa(i+1)), i+1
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
			s.text, s.brief = fmt.Sprintf("copy %d takes over after a gap of %s", s.soleCopy, shifts[n-1].To-shifts[n-1].From), "copy "+numbers[0]
		case len(numbers) == 1:
			s.text, s.brief = "copy "+numbers[0]+" acts", "copy "+numbers[0]
		default:
			s.text, s.brief, s.soleCopy = "copies "+strings.Join(numbers[:len(numbers)-1], ", ")+" and "+numbers[len(numbers)-1]+" act at once", fmt.Sprintf("%d acting", len(numbers)), 0
		}
		shifts, before = append(shifts, s), numbers
	}
	r.segments = shifts
	return r
}

func isTakeover(old, gap, next segment) bool { return gap.idle && old.soleCopy != next.soleCopy }

// segmentInk returns a segment's ink. A single active copy is grey, and every second copy is darker.
func (f *figure) segmentInk(s segment) scene.Ink {
	if s.soleCopy == 0 || s.severity != severityNormal {
		return f.severityInk(s.severity)
	}
	color := f.ink.Muted
	return scene.Ink{Fill: f.ink.Tint(color, []float64{0.4, 0.12}[s.soleCopy%2]), Stroke: color, Width: 1.5}
}
