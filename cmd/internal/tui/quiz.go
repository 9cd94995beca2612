package tui

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// quiz asks for each lane's outcome before it can be seen.
type quiz struct {
	// open are the questions to come, the earliest first.
	open         []question
	asked, right int
}

type question struct {
	lane   int
	at     replay.Cursor
	text   string
	answer record.Value
	isTime bool
}

// newQuiz returns the questions about a run that lie ahead of a cursor. Lanes
// are asked the same thing: whatever tells them apart most plainly.
func newQuiz(r *record.Recording, from replay.Cursor) *quiz {
	values := func(statistic string) (list []record.Value) {
		for i := range r.Lanes {
			v, _ := r.Value(&r.Lanes[i], r.Output+"."+statistic)
			list = append(list, v)
		}
		return list
	}
	finals, peaks, settlings := values("final"), values("peak"), values("settlingTime")
	what := pick(r.Output == "replicas", "Pods", r.Output+" Pods")
	q := new(quiz)
	for i := range r.Lanes {
		l := &r.Lanes[i]
		x, outcome := question{lane: i, text: fmt.Sprintf("How many %s will %s end with?", what, l.Name), answer: finals[i]}, l.End
		switch {
		case slices.ContainsFunc(settlings, record.Value.IsNever):
		case !slices.Equal(peaks, finals) && slices.Max(peaks) > slices.Min(peaks):
			x.text, x.answer = fmt.Sprintf("How many %s will %s have at its peak?", what, l.Name), peaks[i]
			series := r.Series(l, r.Output)
			outcome = series[max(slices.IndexFunc(series, func(p record.Point) bool { return p.At >= l.MeasuredFrom && p.Value == float64(peaks[i]) }), 0)].At
		case slices.Max(settlings) > 0:
			x.text, x.answer, x.isTime = fmt.Sprintf("How long will %s take to settle, from %s?", l.Name, l.MeasuredFrom.Clock()), settlings[i], true
			outcome = l.MeasuredFrom + record.FromSeconds(float64(settlings[i]))
		}
		if x.at = lastDisturbance(l, outcome); !x.at.Before(from) {
			q.open = append(q.open, x)
		}
	}
	slices.SortStableFunc(q.open, func(a, b question) int { return cmp.Compare(a.at.At, b.at.At) })
	return q
}

// lastDisturbance returns the last point before an outcome at which the world
// did something: all that one needs to predict it is then known.
func lastDisturbance(l *record.Lane, outcome record.Time) replay.Cursor {
	var c replay.Cursor
	for i := range l.Events {
		if e := &l.Events[i]; e.Type == record.Action && e.At < outcome {
			c = replay.After(e.At)
		}
	}
	return c
}

// hides reports whether the future must not be shown. It may be called on nil.
func (q *quiz) hides() bool { return q != nil && len(q.open) > 0 }

func (q *quiz) score() string {
	if q.asked == 0 {
		return "quiz"
	}
	return fmt.Sprintf("%d of %d right", q.right, q.asked)
}

// stop returns how far toward a cursor one may go, and asks if that is short of it.
func (q *quiz) stop(m *model, to replay.Cursor) replay.Cursor {
	if !q.hides() || !q.open[0].at.Before(to) {
		return to
	}
	q.ask(m)
	return q.open[0].at
}

func (q *quiz) ask(m *model) {
	x := q.open[0]
	m.lane, m.playing = x.lane, false
	m.keepLaneInView()
	help := pick(x.isTime, "A time, such as 30s; within a quarter, or a second, is right.", "A number.") + " Esc gives up."
	m.ask(x.text, "", help, plainly(func(text string) error {
		guess, problem := decl.ParseNumber(text)
		if x.isTime {
			d, timeProblem := decl.ParseDuration(text)
			guess, problem = d.Seconds(), timeProblem
		}
		if problem != nil {
			return problem
		}
		q.reveal(m, math.Abs(guess-float64(x.answer)) <= pick(x.isTime, max(float64(x.answer)/4, 1), 0), "Not "+text+": ")
		return nil
	})).skip = func() { q.reveal(m, false, "It is ") }
}

// reveal gives the run's answer, and then asks any other question of this moment.
func (q *quiz) reveal(m *model, right bool, otherwise string) {
	x := q.open[0]
	q.open, q.asked, q.right = q.open[1:], q.asked+1, q.right+pick(right, 1, 0)
	l := m.lanes[x.lane]
	m.dialog = &confirm{[]term.Line{
		{Style: pick(right, term.Good, term.Warn), Text: pick(right, "Right: ", otherwise) + x.answer.Format(pick(x.isTime, decl.Seconds, decl.NoUnit)) + "."},
		{Text: l.Name + ": " + l.Summary.String() + "."},
	}, "Enter continue", func(string) tea.Cmd {
		if q.hides() && !m.cursor.Before(q.open[0].at) {
			q.ask(m)
		} else {
			m.notice = "Now step on, and watch it happen."
		}
		return nil
	}}
}
