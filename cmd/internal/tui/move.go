package tui

import (
	"cmp"
	"errors"
	"sort"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

type direction int

const (
	back    direction = -1
	forward direction = +1
)

// scope returns the stops that the movement keys use: those of the focused lane, or of all lanes.
func (m *model) scope() *stops {
	if m.focus {
		return &m.selected().stops
	}
	return &m.stops
}

// goTo moves the cursor, as far as a quiz allows.
func (m *model) goTo(c replay.Cursor) {
	if m.quiz != nil {
		c = m.quiz.stop(m, c)
	}
	m.cursor = c
}

// neighbour returns a cursor at the end of the next or previous instant in times, and reports whether there is one.
func (m *model) neighbour(times []record.Time, way direction) (replay.Cursor, bool) {
	i := sort.Search(len(times), func(i int) bool { return times[i] >= m.cursor.At })
	if way == back {
		i--
	} else if i < len(times) && times[i] == m.cursor.At && m.instantIsOver() {
		i++
	}
	if i < 0 || i >= len(times) {
		return replay.Cursor{}, false
	}
	return replay.After(times[i]), true
}

// instantIsOver reports whether the cursor's instant has nothing more to show.
func (m *model) instantIsOver() bool {
	for _, k := range m.shown() {
		if k.Position(m.cursor) != k.Position(replay.After(m.cursor.At)) {
			return false
		}
	}
	return true
}

func (m *model) step(way direction) {
	c, ok := m.neighbour(m.scope().steps, way)
	switch {
	case ok:
		m.goTo(c)
	case way == forward:
		m.notice = "This is the end. Home goes back to the start."
	default:
		m.backToStart()
	}
}

func (m *model) backToStart() {
	if m.cursor == (replay.Cursor{}) {
		m.notice = "This is the start."
	}
	m.cursor = replay.Cursor{}
}

func (m *model) jump(times []record.Time, way direction, what string) {
	if c, ok := m.neighbour(times, way); ok {
		m.goTo(c)
	} else {
		m.notice = "There is no " + pick(way == forward, "later ", "earlier ") + what + "."
	}
}

// stepReconcile moves to the end of the next or previous reconcile, where all its effects are visible.
func (m *model) stepReconcile(way direction) {
	k := m.selected()
	actor := cmp.Or(k.decider, k.Name)
	for i := k.Position(m.cursor) + pick(way == forward, 0, -2); i >= 0 && i < len(k.Events); i += int(way) {
		if e := &k.Events[i]; e.Type == record.Done && (e.Actor == actor || actor == k.Name && k.Owns(e.Actor)) && !k.isIdle(e) {
			m.goTo(k.Cursor(e))
			return
		}
	}
	what := pick(k.hasIdle, " reconcile, except idle ones.", " reconcile.")
	if k.decider != "" {
		what = pick(k.hasIdle, " decision that differs.", " decision.")
	}
	m.notice = k.Name + " makes no " + pick(way == forward, "later", "earlier") + what
}

// stepEvent moves the cursor by one line of the log.
func (m *model) stepEvent(way direction) {
	k, lines := m.selected(), m.log.lines(m.runIndex, m.lane)
	switch i := m.linesDone() - 1 + int(way); {
	case i >= len(lines):
		m.notice = "There is no later event in " + k.Name + "."
	case i >= 0:
		m.goTo(k.Cursor(k.Event(lines[i])))
	default:
		m.backToStart()
	}
}

func (m *model) selectLane(way direction) {
	m.lane = (m.lane + len(m.lanes) + int(way)) % len(m.lanes)
	m.keepLaneInView()
}

func (m *model) askTime() {
	help := "such as 10s or 1m30s, up to " + m.Tick(m.Duration)
	if m.Start != nil {
		help = "a time of day from " + m.Tick(0) + " to " + m.Tick(m.Duration) + ", or how long after the start, such as 90s"
	}
	m.ask("Go to the time", "", help, withoutCommand(func(text string) error {
		t, problem := m.Parse(text)
		if problem != nil {
			return problem
		}
		if t > m.Duration {
			return errors.New("that is after the end, " + m.Tick(m.Duration))
		}
		m.goTo(replay.After(t))
		return nil
	}))
}
