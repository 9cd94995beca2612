package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// lifeTracks returns a track for each counted kind that has a setpoint, and one for all the others.
func (c *board) lifeTracks(kinds []*record.EntityKind) (all []track) {
	const row, tallest, leastBlock = leastSize + 4, 84, 150
	add := func(lives []*life, counted record.Signal, noun string) {
		lives = slices.DeleteFunc(lives, func(p *life) bool { return p.to() < c.From || p.from() > c.To })
		absences := c.absences(counted)
		if n := float64(len(lives) + len(absences)); n > 0 {
			all = append(all, track{min(n*row, leastBlock), min(n*tallest, c.room.Height()), essential, func(b scene.Box) {
				// Drawing cuts lives short, and a lane is planned several times, so the rows are made here.
				c.drawLives(lives, absences, counted, noun, b)
			}})
		}
	}
	var others []*life
	noun := ""
	for _, kind := range kinds {
		lives, counted := livesOf(c.lane, kind), c.run.Signal(kind.Signal)
		if counted.Setpoint != "" && !c.lane.IsFleet() {
			markBeyond(lives, c.run.Series(c.lane, counted.Setpoint), c.lane.EntitiesEnd())
			add(lives, counted, kind.Noun)
			continue
		}
		if len(lives) > 0 && noun == "" {
			noun = kind.Noun
		} else if len(lives) > 0 {
			noun = "object"
		}
		others = append(others, lives...)
	}
	add(others, record.Signal{}, noun)
	return all
}

// drawLives draws a row for each life, as far as there is room, and then one for each absence.
func (c *board) drawLives(lives []*life, absences [][]stretch, counted record.Signal, noun string, b scene.Box) {
	most, total := max(int(b.Height()/(leastSize+4)+0.01)-len(absences), 1), len(lives)
	if counted.Name == "" && total > most { // their names matter more than their number
		kept := slices.SortedStableFunc(slices.Values(lives), func(a, b *life) int { return len(b.spells) - len(a.spells) })[:most]
		lives = slices.DeleteFunc(slices.Clone(lives), func(p *life) bool { return !slices.Contains(kept, p) })
		c.key = append(c.key, keyEntry{name: fmt.Sprintf("(%d of %s)", most, record.Count(total, noun))})
	}
	packed := rows(lives, most)
	height := b.Height() / float64(len(packed)+len(absences))
	pad, named, y := min(0.16*height, 9), len(packed) == len(lives) && height >= leastSize, b.Top
	names := stateNames(lives)
	for _, row := range packed {
		box := scene.Box{Top: y + pad, Bottom: y + height - pad}
		c.drawStates(row, names, counted.Name == "", box)
		surplus := c.drawBeyond(row, counted, box)
		if named {
			c.nameLife(row[0], surplus, box, min(bodySize, 0.9*height))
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

// shape is all that decides how a condition is painted.
type shape struct {
	record.Phase
	record.Health
}

// stateNames returns the key's word for each shape: the states that have it if they are few, and otherwise its phase.
func stateNames(lives []*life) map[shape]string {
	const most = 2
	states, names := map[shape][]string{}, map[shape]string{}
	for _, p := range lives {
		for _, s := range p.spells {
			k, word := shape{s.Phase, s.Health}, cmp.Or(s.Short, s.State, string(s.Phase), "exists")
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

// shapeInk paints one. Lightness and outline tell them apart as well as hue.
func (t *tracks) shapeInk(k shape) scene.Ink {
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

// drawStates draws one row. Trouble is named in its bar, and so is any state that the key does not give.
func (c *board) drawStates(row []*life, names map[shape]string, withWrites bool, b scene.Box) {
	var order []shape
	var writes []stretch
	byShape := map[shape][]stretch{}
	for _, p := range row {
		for _, s := range p.spells {
			k := shape{s.Phase, s.Health}
			if byShape[k] == nil {
				order = append(order, k)
			}
			byShape[k] = prolong(byShape[k], s.Stretch)
		}
		for i := 0; i < len(c.lane.Versions) && withWrites && p.spells[0].UID != 0; i++ {
			if v := &c.lane.Versions[i]; v.UID == p.spells[0].UID && v.At > p.from() && !v.Gone {
				writes = append(writes, stretch{From: v.At, To: v.At})
			}
		}
	}
	for _, k := range order {
		c.bars(c.pen.As(scene.Backdrop), names[k], c.shapeInk(k), byShape[k], b.Top, b.Bottom)
	}
	c.bars(c.pen, "written", scene.Fill(c.ink.Ink), writes, b.Top+0.2*b.Height(), b.Bottom-0.2*b.Height())
	for _, p := range row {
		for _, s := range p.spells {
			k, st := shape{s.Phase, s.Health}, c.plain(min(smallSize, 0.8*b.Height()), c.ink.Ink)
			if k == (shape{}) {
				st.Color = c.ink.Paper
			}
			unnamed := s.State != "" && names[k] != cmp.Or(s.Short, s.State)
			if (s.Health != record.Healthy || unnamed) && b.Height() >= leastSize+4 && len(p.beyond) == 0 && c.shows(s.From, s.To) {
				c.inscribe("state", st, band(c.axis, s.Stretch, b.Top, b.Bottom), s.State, cmp.Or(s.Short, s.State))
			}
		}
	}
}

// drawBeyond outlines a row where it is beyond the setpoint: boldly where a finding says that the
// count was wrong, and thinly where it was meant to be so. It reports whether any of it is bold.
func (c *board) drawBeyond(row []*life, counted record.Signal, b scene.Box) bool {
	var meant, surplus []stretch
	// Of a code that the lane has only the largest of, to outline those would make them seem the only ones.
	kept := map[string]int{}
	for i := range c.lane.Findings {
		kept[c.lane.Findings[i].Code]++
	}
	wrong := c.findings(c.lane, func(x *record.Finding) bool {
		return x.Signal == counted.Name && (kept[x.Code] >= x.Count || x.Severity != record.Info)
	})
	for _, p := range row {
		for _, s := range p.beyond {
			if slices.ContainsFunc(wrong, func(x *record.Finding) bool { return x.From < s.To && s.From < x.To }) {
				surplus = append(surplus, s)
			} else {
				meant = append(meant, s)
			}
		}
	}
	width := min(max(b.Height()/7, 1), 6)
	c.bars(c.pen, "more than "+counted.Setpoint, scene.Stroke(c.ink.Ink, max(width/2, 1)), meant, b.Top, b.Bottom)
	return c.bars(c.pen, "surplus", scene.Stroke(c.ink.Alarm, width), surplus, b.Top, b.Bottom) != nil
}

func (c *board) nameLife(p *life, surplus bool, b scene.Box, size float64) {
	st, y := c.plain(size, c.ink.Ink), b.Centre().Y
	if surplus {
		st.Bold, st.Color = true, c.ink.Alarm
		spots, within := []scene.Spot{scene.Left.At(c.axis.X(p.to())+14, y)}, c.room
		if p.beyond[0].From == p.from() { // or the label would date it too early
			spots = append(spots, scene.Right.At(c.axis.X(p.from())-14, y))
		}
		within.Left = c.axis.Left // the names are left of that
		c.pen.From(p.to()).Named("surplus").Place(st, "surplus", within, spots)
	}
	c.rowName(c.pen.From(p.from()), st, y, p.name)
}
