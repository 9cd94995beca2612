package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// Trace prints each lane's events, a line to each that says something new.
func Trace(p *term.Page, r *record.Recording) {
	for i := range r.Lanes {
		traceLane(p, &r.Lanes[i])
		p.Line()
	}
}

func traceLane(p *term.Page, l *record.Lane) {
	const maxActor = 16
	timeWidth, actorWidth := len(stamp(l.End)), 0
	for i := range l.Events {
		actorWidth = max(actorWidth, min(term.Width(l.Events[i].Actor), maxActor))
	}
	p.Para(0, term.Bold, fmt.Sprintf("Trace of %s (%s)", l.Name, l.Type))
	for i := range l.Events {
		e := &l.Events[i]
		if !e.Salient() {
			continue
		}
		text := l.Describe(e)
		indent := len(text) - len(strings.TrimLeft(text, " "))
		if e.Type == record.Change && e.Cause != 0 && l.Event(e.Cause).Type == record.Call {
			indent = 2 // a controller's write is a step of its pass
		}
		actor := term.Left(term.Shorten(term.Clean(e.Actor), maxActor), actorWidth)
		lead := p.Paint(term.Dim, term.Right(stamp(e.At), timeWidth)) + "  " + actor + term.Spaces(2+indent)
		p.Hang(lead, timeWidth+2+actorWidth+2+indent, traceStyle(e), text)
	}
}

// stamp writes an instant to a tenth of a millisecond, in columns that line up.
func stamp(t record.Time) string {
	const grain = record.Time(100 * time.Microsecond)
	seconds := t % record.Time(time.Minute)
	fixed := fmt.Sprintf("%d.%04ds", seconds/record.Time(time.Second), seconds%record.Time(time.Second)/grain)
	if t == seconds {
		return fixed
	}
	return fmt.Sprintf("%s%08s", (t - seconds).Exact(), fixed)
}

func traceStyle(e *record.Event) term.Style {
	switch {
	case e.Type == record.Action || e.Type == record.Note:
		return term.Accent
	case e.Type == record.Breach:
		return term.Bad
	case e.Amiss():
		return term.Warn
	default:
		return term.Plain
	}
}
