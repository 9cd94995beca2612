package plots

import (
	"fmt"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// work is when a controller's passes began, failed and waited, and when one of its processes was down or frozen.
type work struct{ passes, failures, backoffs, downs, pauses []stretch }

func workOf(l *record.Lane) work {
	var w work
	var sleeper, frozen string // the processes of the last backoff and the last pause
	for i := range l.Events {
		e := &l.Events[i]
		if !l.Owns(e.Actor) {
			continue
		}
		if last := len(w.backoffs) - 1; last >= 0 && e.Actor == sleeper && (e.Type == record.Reconcile || e.Type == record.Crash) {
			w.backoffs[last].To = min(w.backoffs[last].To, e.At) // an event or a resync cuts it short
		}
		switch until := e.At + min(e.Wait, l.End-e.At); {
		case e.Type == record.Done && e.Pass != 0 && e.Error != "":
			w.failures = append(w.failures, stretch{From: l.Event(e.Pass).At, To: e.At})
		case e.Type == record.Done && e.Pass != 0:
			w.passes = append(w.passes, stretch{From: l.Event(e.Pass).At, To: e.At})
		case e.Type == record.Enqueue && e.Reason == record.Backoff && !e.Merged:
			w.backoffs, sleeper = append(w.backoffs, stretch{From: e.At, To: until}), e.Actor
		case e.Type == record.Pause:
			w.pauses, frozen = append(w.pauses, stretch{From: e.At, To: until}), e.Actor
		case e.Type == record.Crash:
			if w.downs = append(w.downs, stretch{From: e.At, To: until}); e.Actor == frozen {
				w.pauses[len(w.pauses)-1].To = min(w.pauses[len(w.pauses)-1].To, e.At)
			}
		}
	}
	return w
}

// work draws the row of passes, and beneath it that of backoff waits.
func (t *tracks) work(l *record.Lane, y, height float64) {
	pen, w, st := t.penFor(l), workOf(l), t.plain(min(bodySize, 0.8*height), t.ink.Muted)
	pen.As(scene.Backdrop).Line(scene.Stroke(t.faint(0.2), 2), scene.Pt(t.axis.Left, y), scene.Pt(t.axis.Right, y))
	t.rowName(pen, st, y+height/2, "reconciles")
	t.bars(pen, "controller down", t.downInk(), w.downs, y+0.15*height, y+0.85*height)
	t.bars(pen.As(scene.Backdrop), frozenName, t.frozenInk(), w.pauses, y+0.15*height, y+0.85*height)
	t.bars(pen, "reconcile", scene.Fill(t.ink.Muted), w.passes, y+0.28*height, y+0.72*height)
	t.bars(pen, "failed", scene.Fill(t.ink.Alarm), w.failures, y+0.1*height, y+0.9*height)
	t.countPasses(l, w)

	y += height
	t.rowName(pen, st, y+height/2, "backoff")
	if len(w.backoffs) == 0 {
		pen.From(record.Never).Place(t.plain(st.Size, t.faint(0.45)), "none", t.room, []scene.Spot{{Point: scene.Pt(t.axis.Left+16, y+height/2)}})
	}
	ink := scene.Ink{Fill: t.ink.Tint(t.ink.Notice, 0.25), Stroke: t.ink.Notice, Width: 1.5}
	t.bars(pen.As(scene.Backdrop), "backoff wait", ink, w.backoffs, y+0.08*height, y+0.88*height)
	st.Color, st.Size = t.ink.Ink, min(st.Size, 0.66*height)
	for _, s := range w.backoffs {
		b := scene.Box{Left: t.axis.X(s.From), Top: y, Right: t.axis.X(s.To), Bottom: y + height}
		if b.Width() > 40 {
			pen.From(s.To).Named("wait").Place(st, (s.To - s.From).String(), b.Grow(-2), []scene.Spot{{Point: scene.Pt(b.Centre().X, y+0.48*height), Align: scene.Centre}})
		}
	}
}

const frozenName = "frozen"

func (t *tracks) frozenInk() scene.Ink {
	return scene.Ink{Fill: t.ink.Tint(t.ink.Notice, 0.12), Stroke: t.ink.Notice, Width: 2, Dash: []float64{1, 2}}
}

func (t *tracks) downInk() scene.Ink {
	return scene.Ink{Fill: t.faint(0.08), Stroke: t.ink.Muted, Width: 2, Dash: []float64{3, 3}}
}

// countPasses owns up, in the key, to the passes that the recording left out.
func (t *tracks) countPasses(l *record.Lane, w work) {
	if passes, _ := t.run.Value(l, record.Reconciles); int(passes) > len(w.passes)+len(w.failures)+len(w.downs)+1+len(l.Loop.Copies) {
		t.key = append(t.key, keyEntry{name: fmt.Sprintf("(%d of %d passes were kept)", len(w.passes)+len(w.failures), int(passes))})
	}
}
