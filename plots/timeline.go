package plots

import (
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// timeline draws a row for each Pod, above the controller's passes and waits.
func (f *figure) timeline() {
	const workRows, between = 2.3, 24
	names := 250.0
	if f.run.Trial != nil { // each has its kind
		names = 440
	}
	t, bottom := f.newTracks(names, 4-len(f.lanes)/2)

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
	order := []string{exists, written, "Pending", "ContainerCreating", "Init", "Starting", "Ready", "Terminating", "", "surge", "surplus", missing, overloadName, "scales up", "scales down"}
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
	var surge, surplus []stretch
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
		surge, surplus = append(surge, p.surge...), append(surplus, p.surplus...)
	}
	for _, state := range states {
		t.bars(pen, state, t.stateInk(state), byState[state], top, bottom)
	}
	width := min(max((bottom-top)/7, 1), 6)
	t.bars(pen, "surge", scene.Ink{Stroke: t.ink.Ink, Width: max(width/2, 1)}, surge, top, bottom)
	return t.bars(pen, "surplus", scene.Ink{Stroke: t.ink.Alarm, Width: width}, surplus, top, bottom) != nil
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
