package tui

import (
	"cmp"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// quiz asks for each lane's outcome before it can be seen.
type quiz struct {
	// open holds the remaining questions, the earliest first.
	open         []question
	asked, right int
	// none is true if the run has nothing to ask about.
	none bool
}

// newQuiz returns the questions about a run that lie ahead of a cursor.
func newQuiz(r *record.Recording, from replay.Cursor) *quiz {
	q, ask := new(quiz), newQuestionBuilder(r)
	q.none = ask == nil
	if q.none {
		return q
	}
	for i := range r.Lanes {
		x := ask(&r.Lanes[i])
		x.lane, x.at = i, lastDisturbance(&r.Lanes[i], x.outcome)
		if !x.at.Before(from) {
			q.open = append(q.open, x)
		}
	}
	slices.SortStableFunc(q.open, func(a, b question) int { return cmp.Compare(a.at.At, b.at.At) })
	return q
}

// lastDisturbance returns the cursor just after the last timeline action before an outcome. At that point the user
// has all the facts needed to predict the outcome.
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
		return pick(q.none, "no questions", "quiz")
	}
	return fmt.Sprintf("%d of %d right", q.right, q.asked)
}

// stop returns how far the cursor may move toward to. If a question comes first, it asks the question.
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
	m.ask(x.text, "", x.answer.help+" Esc skips it.", withoutCommand(func(text string) error {
		right, problem := x.answer.judge(text)
		if problem != nil {
			return problem
		}
		q.reveal(m, right, "Not "+text+": ")
		return nil
	})).skip = func() { q.reveal(m, false, "It is ") }
}

// reveal gives the run's answer, and then asks any other question of this moment.
func (q *quiz) reveal(m *model, right bool, otherwise string) {
	x := q.open[0]
	q.open, q.asked, q.right = q.open[1:], q.asked+1, q.right+pick(right, 1, 0)
	l := m.lanes[x.lane]
	m.dialog = &confirm{[]term.Line{
		{Style: pick(right, term.Good, term.Warn), Text: pick(right, "Right: ", otherwise) + x.answer.text + "."},
		{Text: l.summaryLine()},
	}, "Enter continue", func(string) tea.Cmd {
		if q.hides() && !m.cursor.Before(q.open[0].at) {
			q.ask(m)
		} else {
			m.notice = "Now step forward, and watch it happen."
		}
		return nil
	}}
}
