package plots

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// tracks draws the rows of a timeline along one axis.
type tracks struct {
	*figure
	axis *scene.Axis
	key  key
}

// timeline draws a row for each Pod, above the controller's passes and waits.
func (f *figure) timeline() {
	const workRows, between = 2.3, 24
	names := 250.0
	if f.run.Trial != nil { // each has its kind
		names = 440
	}
	f.verdict(f.focus())
	t := &tracks{figure: f, axis: f.axisFor(f.room.Left+names, f.room.Right-24)}
	moments := f.moments()
	f.strip(t.axis, moments, 4-len(f.lanes)/2)
	bottom := f.room.Bottom - keyHeight - axisHeight
	f.momentLines(t.axis, moments, f.room.Top, bottom)
	f.timeAxis(t.axis, bottom, true)

	heading := 0.0
	if len(f.lanes) > 1 {
		heading = 40
	}
	ribbons, ribbonRow, ribboned := make([][]ribbon, len(f.lanes)), max(52-8*float64(len(f.lanes)), 28), 0.0
	for i, l := range f.lanes {
		ribbons[i] = mostTroubled(f.ribbons(l), f.mostRibbons())
		ribboned += ribbonRow * float64(len(ribbons[i]))
	}
	room := bottom - f.room.Top - float64(len(f.lanes))*(heading+between) - ribboned
	lanes, units := make([][][]*life, len(f.lanes)), 0.0
	for i, l := range f.lanes {
		if most := int(room/float64(len(f.lanes))/(leastSize+4) - workRows - 1); l.IsReal() {
			lanes[i] = t.objectRows(l, most)
		} else {
			lanes[i] = append(rows(f.lives(l), most), f.absences(l, t.axis.Span(12))...)
		}
		units += float64(len(lanes[i])) + workRows
	}
	least := 30.0
	if f.run.IsAutoscaled() && len(f.lanes) == 1 { // its decisions matter more than any one Pod
		least = 48
	}
	workRow := min(max(room/units, least), 130) * workRows / 2
	podRow := min((room-2*workRow*float64(len(f.lanes)))/max(units-workRows*float64(len(f.lanes)), 1), 320)

	y := bottom - ribboned - (podRow*(units-workRows*float64(len(f.lanes))) + (2*workRow+heading+between)*float64(len(f.lanes)))
	for i, l := range f.lanes {
		y += between / 2
		if st := f.bold(bodySize, f.look(l).Color); heading > 0 {
			f.penFor(l).Named("lane").Text(st, scene.Pt(f.room.Left, y+heading/2), scene.Left, st.FitName(l.Name, names-10))
		}
		top := y + heading
		if y = t.pods(l, lanes[i], top, podRow); l.IsReal() {
			t.markTrial(l, lanes[i], top, podRow)
		}
		for _, r := range ribbons[i] {
			t.standing(r, scene.Box{Left: t.axis.Left, Top: y, Right: t.axis.Right, Bottom: y + ribbonRow})
			y += ribbonRow
		}
		if row := (scene.Box{Top: y + between/2, Bottom: y + between/2 + workRow}); f.run.IsAutoscaled() {
			t.load(l, row)
			t.decisions(l, scene.Box{Top: row.Bottom, Bottom: row.Bottom + workRow})
		} else {
			t.work(l, row.Top, workRow)
		}
		y += 2*workRow + between/2
	}
	order := []string{exists, written, "Pending", "ContainerCreating", "Init", "Starting", "Ready", "Terminating", "", "surplus", missing, overloadName, "scales up", "scales down"}
	for _, r := range restraints {
		order = append(order, r.name)
	}
	t.orderKey(append(order, "reconcile", "failed", "backoff wait", "controller down", frozenName)...)
	f.drawKey(t.key, t.axis.Left)
}

// stateInk paints a Pod's state. Lightness tells the states apart as well as hue.
func (t *tracks) stateInk(state string) scene.Ink {
	switch state {
	case "Ready":
		return scene.Fill(t.ink.Calm)
	case "Starting", "Running":
		return scene.Fill(t.ink.Tint(t.ink.Calm, 0.55))
	case "ContainerCreating", exists:
		return scene.Fill(t.ink.Tint(t.ink.Calm, 0.3))
	case "Pending":
		return scene.Ink{Fill: t.ink.Tint(t.ink.Calm, 0.1), Stroke: t.ink.Calm, Width: 1.5}
	case missing:
		return scene.Ink{Stroke: t.ink.Muted, Width: 2.5, Dash: []float64{4, 3}}
	case "Terminating":
		return scene.Fill(t.faint(0.18))
	case "Unschedulable":
		return scene.Ink{Fill: t.ink.Tint(t.ink.Notice, 0.08), Stroke: t.ink.Notice, Width: 4, Dash: []float64{1, 1}}
	case "CrashLoopBackOff":
		return scene.Ink{Fill: t.ink.Tint(t.ink.Alarm, 0.3), Stroke: t.ink.Alarm, Width: 2.5, Dash: []float64{5, 2}}
	case "NodeLost":
		return scene.Fill(t.ink.Ink)
	default:
		return scene.Ink{Fill: t.ink.Tint(t.ink.Notice, 0.6), Stroke: t.ink.Notice, Width: 2.5, Dash: []float64{2, 2}}
	}
}

// bars draws stretches of a row in one ink, as wide as needed to be seen and
// merged where they would touch. It returns the boxes drawn.
func (t *tracks) bars(pen scene.Pen, name string, ink scene.Ink, stretches []stretch, top, bottom float64) []scene.Box {
	var boxes []scene.Box
	for _, s := range stretches {
		if s.To < t.From || s.From > t.To {
			continue
		}
		b := band(t.axis, s, top, bottom)
		if last := len(boxes) - 1; last >= 0 && b.Left <= boxes[last].Right && min(b.Width(), boxes[last].Width()) <= 4 {
			boxes[last].Right = max(boxes[last].Right, b.Right)
		} else {
			boxes = append(boxes, b)
		}
	}
	for _, b := range boxes {
		pen.Along(t.axis).Named(name).Rect(ink, b)
	}
	if boxes != nil {
		t.key.add(keyEntry{name: name, ink: ink})
	}
	return boxes
}

// pods draws rows of Pods from a y down, and returns the y below them.
func (t *tracks) pods(l *record.Lane, rows [][]*life, y, height float64) float64 {
	pen, top, pad := t.penFor(l), y, min(0.16*height, 9)
	named := height >= leastSize && !slices.ContainsFunc(rows, func(row []*life) bool { return len(row) > 1 && row[0].name != missing })
	count := 0
	for _, row := range rows {
		surplus := t.states(pen, row, y+pad, y+height-pad)
		if row[0].name != missing {
			count += len(row)
		}
		if named {
			t.podName(pen, row[0], surplus, y+height/2, min(bodySize, 0.9*height))
		}
		y += height
	}
	if !named && y-top >= smallSize {
		t.rowName(pen, t.plain(smallSize, t.ink.Ink), (top+y)/2, record.Plural(count, "Pod"))
	}
	return y
}

// states draws one row, and reports whether any of it is surplus.
func (t *tracks) states(pen scene.Pen, row []*life, top, bottom float64) bool {
	var states []string
	var surplus []stretch
	byState := map[string][]stretch{}
	for _, p := range row {
		for i, ph := range p.phases {
			s := stretch{From: ph.from, To: p.to}
			if i+1 < len(p.phases) {
				s.To = p.phases[i+1].from
			}
			if byState[ph.state] == nil {
				states = append(states, ph.state)
			}
			byState[ph.state] = append(byState[ph.state], s)
		}
		surplus = append(surplus, p.surplus...)
	}
	for _, state := range states {
		t.bars(pen, state, t.stateInk(state), byState[state], top, bottom)
	}
	return t.bars(pen, "surplus", scene.Ink{Stroke: t.ink.Alarm, Width: min(max((bottom-top)/7, 1), 6)}, surplus, top, bottom) != nil
}

func (t *tracks) podName(pen scene.Pen, p *life, surplus bool, y, size float64) {
	st := t.plain(size, t.ink.Ink)
	if p.name == missing {
		st.Color = t.ink.Muted
	} else if surplus {
		st.Bold, st.Color = true, t.ink.Alarm
		spots, within := []scene.Spot{{Point: scene.Pt(t.axis.X(p.to)+14, y)}}, t.room
		if len(p.surplus) > 0 && p.surplus[0].From == p.from { // or the label would date it too early
			spots = append(spots, scene.Spot{Point: scene.Pt(t.axis.X(p.from)-14, y), Align: scene.Right})
		}
		within.Left = t.axis.Left // the names are left of that
		pen.From(p.to).Named("surplus").Place(st, "surplus", within, spots)
	}
	t.rowName(pen.From(p.from), st, y, p.name)
}

func (t *tracks) rowName(pen scene.Pen, st scene.Style, y float64, name string) {
	pen.Named("row").Text(st, scene.Pt(t.axis.Left-18, y), scene.Right, st.FitName(name, t.axis.Left-18-t.room.Left))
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

// orderKey sorts the key by name. Those not named take the place of "".
func (t *tracks) orderKey(order ...string) {
	rank := func(e keyEntry) int {
		if i := slices.Index(order, e.name); i >= 0 {
			return i
		}
		return slices.Index(order, "")
	}
	slices.SortStableFunc(t.key, func(a, b keyEntry) int { return cmp.Compare(rank(a), rank(b)) })
}
