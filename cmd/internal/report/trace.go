package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// Trace prints each lane's significant events, one on each line, and counts the repeated decisions.
func Trace(p *term.Page, r *record.Recording) {
	for i := range r.Lanes {
		traceLane(p, r.Clock, &r.Lanes[i])
		p.Line()
	}
}

func traceLane(p *term.Page, clock record.Clock, l *record.Lane) {
	const maxActor = 16
	timeWidth, actorWidth := TimeWidth(clock, l.End), 0
	for i := range l.Events {
		actorWidth = max(actorWidth, min(term.Width(l.Events[i].Actor), maxActor))
	}
	p.Para(0, term.Bold, fmt.Sprintf("Trace of %s (%s)", l.Name, l.Type))
	if l.IdleOmitted > 0 {
		p.Para(0, term.Dim, fmt.Sprintf("The lane is long, so %d events of idle reconciles are left out.", l.IdleOmitted))
	}
	line := func(e *record.Event, style term.Style, text string, indent int) {
		actor := term.Left(term.Shorten(term.Clean(e.Actor), maxActor), actorWidth)
		lead := p.Paint(term.Dim, term.Right(clock.Fixed(e.At), timeWidth)) + "  " + actor + term.Spaces(2+indent)
		p.Hang(lead, timeWidth+2+actorWidth+2+indent, style, text)
	}
	var repeats []*record.Event // the decisions left out since the last line
	flush := func() {
		for len(repeats) > 0 {
			last, before := repeats[len(repeats)-1], len(repeats)
			repeats = slices.DeleteFunc(repeats, func(e *record.Event) bool { return e.Actor == last.Actor })
			line(last, term.Dim, "made the same decision "+record.Plural(before-len(repeats), "more time"), 0)
		}
	}
	for i, worth := range replay.RankEvents(l) {
		switch e := &l.Events[i]; {
		case worth == replay.Repeat && e.Type == record.Decide:
			repeats = append(repeats, e)
		case worth == replay.Significant && e.Salient():
			flush()
			text, indent := Phrase(l, e)
			line(e, Style(e), text, indent)
		}
	}
	flush()
}

// TimeWidth returns the width of a column of fixed times up to an end. The end
// need not be the widest: 1h59m comes before 2h.
func TimeWidth(clock record.Clock, end record.Time) int {
	width := len(clock.Fixed(end))
	for _, unit := range []record.Time{record.Time(time.Hour), record.Time(24 * time.Hour)} {
		width = max(width, len(clock.Fixed(max(end-end%unit-1, 0))))
	}
	return width
}

// Style returns the style of an event in a trace or log.
func Style(e *record.Event) term.Style {
	switch {
	case e.Type == record.Action || e.Type == record.Note:
		return term.Accent
	case e.Type == record.Breach:
		return term.Bad
	case e.IsAnomaly():
		return term.Warn
	default:
		return term.Plain
	}
}

// Phrase returns an event's description and its indent. The steps of a reconcile are indented under the reconcile
// or, if its start is left out, under its measurement.
func Phrase(l *record.Lane, e *record.Event) (text string, indent int) {
	step := slices.Contains([]record.Type{record.Throttle, record.Read, record.Decide, record.Remark, record.Call, record.Reply, record.Done}, e.Type)
	if cause := l.Event(e.Cause); step && e.Reason != record.FromGauge || e.Type == record.Change && cause != nil && cause.Type == record.Call {
		indent = 2
	}
	return strings.TrimLeft(l.Describe(e), " "), indent
}
