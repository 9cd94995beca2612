package plots

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// trialLacks is why a kind cannot be drawn of a Go test's trial.
var trialLacks = map[Kind]string{
	Loop:    "does not say how the reconciler is designed",
	Compare: "has one reconciler, and nothing to compare it with",
}

// resolveTrial ends a figure at the trial's horizon, unless it is asked for more.
func (o *Options) resolveTrial(r *record.Recording) error {
	if lacks := trialLacks[o.Kind]; lacks != "" {
		return fmt.Errorf("the recording of %s %s, so it has no %s figure: use --kind response, sequence or timeline", r.Name, lacks, o.Kind)
	}
	if o.To == record.Never && o.From < r.Horizon() {
		o.To = r.Horizon()
	}
	return nil
}

// trialSignals are the output and, if a cache was ever late, its lag.
func trialSignals(r *record.Recording) []string {
	if lag := r.Series(&r.Lanes[0], record.CacheLag); lag != nil {
		if _, greatest := lag.Range(0, r.Duration); greatest >= record.Late.Seconds() {
			return []string{r.Output, record.CacheLag}
		}
	}
	return []string{r.Output}
}

// showsOutcome reports whether the times shown reach to how a lane ended.
func (f *figure) showsOutcome(l *record.Lane) bool { return f.To >= min(l.End, f.run.Horizon()) }

// noteHorizon says, at the foot, what the time after a trial's figure holds.
func (f *figure) noteHorizon(l *record.Lane) {
	if f.run.Trial == nil || f.To >= l.End || f.Kind == Sequence {
		return
	}
	text := "Nothing changes from here to the end, at " + f.run.When(l.End) + "."
	if f.run.Trial.Full {
		text = "The recording is full here. The trial ends at " + f.run.When(l.End) + "."
	}
	st := f.plain(smallSize, f.ink.Muted)
	f.Pen().From(record.Never).Named("horizon").Text(st, scene.Pt(f.room.Right, f.room.Bottom-st.Leading()/2), scene.Right, text)
	f.room.Bottom -= st.Leading() + 8
}

// The state of an object that is no Pod, and the mark of a write to one.
const (
	exists  = "exists"
	written = "written"
)

// objectLives returns a trial's objects in the times shown, with those of a kind together.
func (f *figure) objectLives(l *record.Lane) []*life {
	lives := livesOf(l, func(v *record.Version) bool { return !l.IsScenery(v) })
	var kinds []string
	for _, p := range lives {
		if !slices.Contains(kinds, p.kind) {
			kinds = append(kinds, p.kind)
		}
		if p.name = p.kind + " " + p.name; p.kind == record.PodKind {
			continue
		}
		for i := range p.phases {
			if p.phases[i].from < p.leaves || p.leaves == l.End {
				p.phases[i].state = exists
			}
		}
		p.phases = slices.CompactFunc(p.phases, func(a, b phase) bool { return a.state == b.state })
	}
	slices.SortStableFunc(lives, func(a, b *life) int { return slices.Index(kinds, a.kind) - slices.Index(kinds, b.kind) })
	return f.shownLives(lives)
}

// objectRows gives each object a row. If there are too many, it keeps those that the
// reconciler wrote before the rest, and says so in the key.
func (t *tracks) objectRows(l *record.Lane, most int) [][]*life {
	lives, own := t.objectLives(l), map[int64]bool{}
	for i := range l.Events {
		if v := l.Version(l.Events[i].Version); v != nil && l.Events[i].Type == record.Change && (l.Owns(l.Events[i].Actor) || l.Events[i].Actor == record.User) {
			own[v.UID] = true
		}
	}
	if most = max(most, 1); len(lives) > most {
		t.key = append(t.key, keyEntry{name: fmt.Sprintf("(%d of %d objects)", most, len(lives))})
	}
	for i := len(lives) - 1; i >= 0 && len(lives) > most; i-- {
		if !own[lives[i].uid] {
			lives = slices.Delete(lives, i, i+1)
		}
	}
	return slices.Collect(slices.Chunk(lives[:min(len(lives), most)], 1))
}

// markTrial draws, over the rows of objects from a y down, their writes and any violation.
func (t *tracks) markTrial(l *record.Lane, rows [][]*life, y, height float64) {
	pen := t.penFor(l)
	for i, row := range rows {
		top := y + float64(i)*height
		if row[0].kind != record.PodKind { // whose states show them
			t.bars(pen, written, scene.Fill(t.ink.Ink), row[0].writes, top+0.3*height, top+0.7*height)
		}
	}
	for _, v := range t.breaches(l) {
		x := t.axis.X(v.At)
		pen.From(v.At).As(scene.Guide).Line(scene.Stroke(t.ink.Alarm, 3), scene.Pt(x, y), scene.Pt(x, y+float64(len(rows))*height))
		t.breachMark(pen.From(v.At), scene.Pt(x, y), 11)
		t.key.add(keyEntry{name: "violation", swatch: func(pen scene.Pen, b scene.Box) { t.breachMark(pen, b.Centre(), 9) }})
	}
}
