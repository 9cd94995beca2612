package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// lifetimeTracks returns a track for each counted kind that has a setpoint, and one for all the others.
func (c *laneTracks) lifetimeTracks(kinds []*record.EntityKind) (all []track) {
	const row, tallest, leastBlock = leastSize + 4, 84, 150
	add := func(lifetimes []*lifetime, counted record.Signal, noun string) {
		lifetimes = slices.DeleteFunc(lifetimes, func(p *lifetime) bool { return p.to() < c.From || p.from() > c.To })
		absences := c.absences(counted)
		if n := float64(len(lifetimes) + len(absences)); n > 0 {
			all = append(all, track{min(n*row, leastBlock), min(n*tallest, c.room.Height()), priorityHigh, func(b scene.Box) {
				// Drawing shortens the lifetimes, and a lane is planned several times, so the rows are packed only here.
				c.drawLifetimes(lifetimes, absences, counted, noun, b)
			}})
		}
	}
	var others []*lifetime
	noun := ""
	for _, kind := range kinds {
		lifetimes, counted := lifetimesOf(c.lane, kind), c.run.Signal(kind.Signal)
		if counted.Setpoint != "" && !c.lane.IsFleet() {
			markExcess(lifetimes, c.run.Series(c.lane, counted.Setpoint), c.lane.EntitiesEnd())
			add(lifetimes, counted, kind.Noun)
			continue
		}
		if len(lifetimes) > 0 && noun == "" {
			noun = kind.Noun
		} else if len(lifetimes) > 0 {
			noun = "object"
		}
		others = append(others, lifetimes...)
	}
	add(others, record.Signal{}, noun)
	return all
}

// drawLifetimes draws a row for each lifetime, as far as there is room, and then a row for each missing object.
func (c *laneTracks) drawLifetimes(lifetimes []*lifetime, absences [][]stretch, counted record.Signal, noun string, b scene.Box) {
	most, total := max(int(b.Height()/(leastSize+4)+0.01)-len(absences), 1), len(lifetimes)
	if counted.Name == "" && total > most { // their names matter more than their number
		kept := slices.SortedStableFunc(slices.Values(lifetimes), func(a, b *lifetime) int { return len(b.periods) - len(a.periods) })[:most]
		lifetimes = slices.DeleteFunc(slices.Clone(lifetimes), func(p *lifetime) bool { return !slices.Contains(kept, p) })
		c.legend = append(c.legend, legendEntry{name: fmt.Sprintf("(%d of %s)", most, record.Count(total, noun))})
	}
	packed := rows(lifetimes, most)
	height := b.Height() / float64(len(packed)+len(absences))
	pad, named, y := min(0.16*height, 9), len(packed) == len(lifetimes) && height >= leastSize, b.Top
	names := stateNames(lifetimes)
	for _, row := range packed {
		box := scene.Box{Top: y + pad, Bottom: y + height - pad}
		c.drawStates(row, names, counted.Name == "", box)
		surplus := c.drawExcess(row, counted, box)
		if named {
			c.labelLifetime(row[0], surplus, box, min(bodySize, 0.9*height))
		}
		y += height
	}
	if !named && y-b.Top >= smallSize {
		c.rowName(c.pen, c.plain(smallSize, c.ink.Ink), (b.Top+y)/2, record.Count(total, noun))
	}
	for _, row := range absences {
		c.bars(c.pen, missing, scene.Stroke(c.ink.Muted, 2.5, 4, 3), row, y+pad, y+height-pad)
		if named {
			c.rowName(c.pen.From(row[0].From), c.plain(min(bodySize, 0.9*height), c.ink.Muted), y+height/2, missing)
		}
		y += height
	}
}

// appearance holds the fields of a condition that decide how it is painted.
type appearance struct {
	record.Phase
	record.Health
}

// stateNames returns the legend's label for each appearance: the states that have it if they are few, and otherwise
// its phase.
func stateNames(lifetimes []*lifetime) map[appearance]string {
	const most = 2
	states, names := map[appearance][]string{}, map[appearance]string{}
	for _, p := range lifetimes {
		for _, s := range p.periods {
			k, word := appearance{s.Phase, s.Health}, cmp.Or(s.Short, s.State, string(s.Phase), "exists")
			if !slices.Contains(states[k], word) && len(states[k]) <= most {
				states[k] = append(states[k], word)
			}
		}
	}
	for k, words := range states {
		names[k] = strings.Join(words, " or ")
		if len(words) > most {
			names[k] = cmp.Or(string(k.Phase), string(k.Health), "exists")
		}
	}
	return names
}

// appearanceInk returns the ink of an appearance. The inks differ in lightness and outline as well as in hue.
func (t *tracks) appearanceInk(k appearance) scene.Ink {
	switch {
	case k.Health == record.Critical:
		return scene.Ink{Fill: t.ink.Tint(t.ink.Alarm, 0.3), Stroke: t.ink.Alarm, Width: 2.5, Dash: []float64{5, 2}}
	case k.Health == record.Warning:
		return scene.Ink{Fill: t.ink.Tint(t.ink.Notice, 0.45), Stroke: t.ink.Notice, Width: 2.5, Dash: []float64{2, 2}}
	case k.Phase == record.Running:
		return scene.Fill(t.ink.Calm)
	case k.Phase == record.Starting:
		return scene.Fill(t.ink.Tint(t.ink.Calm, 0.5))
	case k.Phase == record.Waiting:
		return scene.Ink{Fill: t.ink.Tint(t.ink.Calm, 0.1), Stroke: t.ink.Calm, Width: 1.5}
	case k.Phase == record.Stopping:
		return scene.Fill(t.faint(0.18))
	default:
		return scene.Fill(t.faint(0.8))
	}
}

// drawStates draws one row. A bar is labelled if its state is unhealthy or is not in the legend.
func (c *laneTracks) drawStates(row []*lifetime, names map[appearance]string, withWrites bool, b scene.Box) {
	var order []appearance
	var writes []stretch
	byAppearance := map[appearance][]stretch{}
	for _, p := range row {
		for _, s := range p.periods {
			k := appearance{s.Phase, s.Health}
			if byAppearance[k] == nil {
				order = append(order, k)
			}
			byAppearance[k] = appendInterval(byAppearance[k], s.Stretch)
		}
		for i := 0; i < len(c.lane.Versions) && withWrites && p.periods[0].UID != 0; i++ {
			if v := &c.lane.Versions[i]; v.UID == p.periods[0].UID && v.At > p.from() && !v.Gone {
				writes = append(writes, stretch{From: v.At, To: v.At})
			}
		}
	}
	for _, k := range order {
		c.bars(c.pen.As(scene.Backdrop), names[k], c.appearanceInk(k), byAppearance[k], b.Top, b.Bottom)
	}
	c.bars(c.pen, "written", scene.Fill(c.ink.Ink), writes, b.Top+0.2*b.Height(), b.Bottom-0.2*b.Height())
	for _, p := range row {
		for _, s := range p.periods {
			k, st := appearance{s.Phase, s.Health}, c.plain(min(smallSize, 0.8*b.Height()), c.ink.Ink)
			if k == (appearance{}) {
				st.Color = c.ink.Paper
			}
			unnamed := s.State != "" && names[k] != cmp.Or(s.Short, s.State)
			if (s.Health != record.Healthy || unnamed) && b.Height() >= leastSize+4 && len(p.excess) == 0 && c.shows(s.From, s.To) {
				c.labelBar("state", st, band(c.axis, s.Stretch, b.Top, b.Bottom), s.State, cmp.Or(s.Short, s.State))
			}
		}
	}
}

// drawExcess outlines a row where its object exceeds the setpoint. The outline is bold where a finding says that the
// count was wrong, and thin where the excess was intended. It reports whether any part is bold.
func (c *laneTracks) drawExcess(row []*lifetime, counted record.Signal, b scene.Box) bool {
	var meant, surplus []stretch
	// If the lane kept only the largest findings of a code, outlining those would suggest that there were no others.
	kept := map[string]int{}
	for i := range c.lane.Findings {
		kept[c.lane.Findings[i].Code]++
	}
	wrong := c.findings(c.lane, func(x *record.Finding) bool {
		return x.Signal == counted.Name && (kept[x.Code] >= x.Count || x.Severity != record.Info)
	})
	for _, p := range row {
		for _, s := range p.excess {
			if slices.ContainsFunc(wrong, func(x *record.Finding) bool { return x.From < s.To && s.From < x.To }) {
				surplus = append(surplus, s)
			} else {
				meant = append(meant, s)
			}
		}
	}
	width := min(max(b.Height()/7, 1), 6)
	c.bars(c.pen, "more than "+c.signalHeading(counted.Setpoint), scene.Stroke(c.ink.Ink, max(width/2, 1)), meant, b.Top, b.Bottom)
	return c.bars(c.pen, "surplus", scene.Stroke(c.ink.Alarm, width), surplus, b.Top, b.Bottom) != nil
}

func (c *laneTracks) labelLifetime(p *lifetime, surplus bool, b scene.Box, size float64) {
	st, y := c.plain(size, c.ink.Ink), b.Centre().Y
	if surplus {
		st.Bold, st.Color = true, c.ink.Alarm
		spots, within := []scene.Spot{scene.Left.At(c.axis.X(p.to())+14, y)}, c.room
		if p.excess[0].From == p.from() { // otherwise a label on the left would date the surplus too early
			spots = append(spots, scene.Right.At(c.axis.X(p.from())-14, y))
		}
		within.Left = c.axis.Left // the names are left of that
		c.pen.From(p.to()).Named("surplus").Place(st, "surplus", within, spots)
	}
	c.rowName(c.pen.From(p.from()), st, y, p.name)
}
