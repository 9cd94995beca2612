package plots

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// The tracks of one instance: its role and, if they come into the story, its disk and its lag.

// troubleName is the key's word for a state that is amiss.
const troubleName = "in trouble"

func (c *cluster) instanceTracks(instances []*instance) []track {
	// The scales are those of every lane, so that stacked lanes compare.
	var largest, latest float64
	for _, l := range c.lanes {
		for _, in := range c.instancesOf(l) {
			if largest = max(largest, c.peak(in.size)); c.lagMatters(in) {
				latest = max(latest, c.peak(in.lag))
			}
		}
	}
	var all []track
	for _, in := range instances {
		all = append(all, track{2, 14, essential, func(scene.Box) {}}, track{28, 84, essential, func(b scene.Box) { c.roles(in, b) }})
		if c.diskMatters(in) {
			all = append(all, track{28, 220, telling, func(b scene.Box) { c.disk(in, largest, b) }})
		}
		if c.lagMatters(in) {
			all = append(all, track{28, 70, c.lagNeed(), func(b scene.Box) { c.lag(in, latest, b) }})
		}
	}
	return all
}

// lagNeed lets lag give way to the disks in a run that is about those.
func (c *cluster) lagNeed() need {
	if unit := c.run.Unit(c.run.Output); unit.IsPercent() || unit.IsSize() {
		return handy
	}
	return telling
}

func (c *cluster) peak(s record.Series) float64 {
	_, greatest := s.Range(c.From, c.To)
	return greatest
}

// lagMatters reports whether a standby is a second behind for a tenth of the time
// shown. Every restart and failover leaves a blip, which the roles tell better.
func (c *cluster) lagMatters(in *instance) bool {
	const looks = 200
	behind := 0
	for i := range record.Time(looks) {
		if in.lag.At(c.From+(c.To-c.From)/looks*i) >= 1 {
			behind++
		}
	}
	return behind >= looks/10
}

// diskMatters reports whether a disk is nearly full, is grown, or fills by
// enough to see. One that only comes and goes with its instance does not count.
func (c *cluster) diskMatters(in *instance) bool {
	const nearlyFull, visibly = 0.8, 0.1
	var first record.Time
	had := false
	for _, p := range append(slices.Concat(in.size, in.used), record.Point{At: c.To}) {
		if t := min(max(p.At, c.From), c.To); in.size.At(t) > 0 {
			if !had {
				first, had = t, true
			}
			size, used := in.size.At(first), in.used.At(t)
			if in.size.At(t) != size || used >= nearlyFull*size || in.used.At(first) > 0 && used-in.used.At(first) >= visibly*size {
				return true
			}
		}
	}
	return false
}

// roleInk paints a role. Lightness and outline tell the roles apart as well as hue.
func (c *cluster) roleInk(role record.Role) (scene.Ink, scene.Style) {
	switch role {
	case record.Primary:
		return scene.Fill(c.ink.Calm), scene.Style{Color: c.ink.Paper, Bold: true}
	case record.Fenced:
		return scene.Ink{Fill: c.ink.Tint(c.ink.Notice, 0.45), Stroke: c.ink.Notice, Width: 2}, scene.Style{Color: c.ink.Ink, Bold: true}
	case record.Standby:
		return scene.Fill(c.ink.Tint(c.ink.Calm, 0.27)), scene.Style{Color: c.ink.Ink}
	case record.Joining:
		return scene.Ink{Fill: c.ink.Tint(c.ink.Calm, 0.06), Stroke: c.ink.Calm, Width: 2, Dash: []float64{3, 2}}, scene.Style{Color: c.ink.Ink}
	case record.Gone:
		return scene.Stroke(c.ink.Muted, 2, 4, 3), scene.Style{Color: c.ink.Muted}
	default:
		return scene.Fill(c.faint(0.8)), scene.Style{Color: c.ink.Paper}
	}
}

// roles draws an instance's spells, each with as much of its words as it holds.
func (c *cluster) roles(in *instance, row scene.Box) {
	b := inset(row)
	c.rowName(c.pen.From(in.spells[0].From), c.bold(c.textIn(row).Size, c.ink.Ink), b.Centre().Y, in.name)
	for _, s := range joined(in.spells, func(a, b spell) bool { return a.role == b.role }) {
		ink, _ := c.roleInk(s.role)
		c.bar(in.name+" "+string(s.role), ink, s.stretch, b)
		c.key.add(keyEntry{name: string(s.role), ink: ink})
	}
	words := b
	for _, p := range c.partitions(c.lane) {
		if isCutOff(c.lane, in.name, p) { // along the bar's foot: hatching all of it would hide the role
			words.Bottom = b.Bottom - 0.24*b.Height()
			foot := c.bar(in.name+" cut off", scene.Fill(c.ink.Paper), within(c.lane, p.From, p.To), scene.Box{Top: words.Bottom, Bottom: b.Bottom})
			c.hatch(c.pen.From(p.From).As(scene.Backdrop).Along(c.axis), foot, 1)
			c.key.add(c.partitionKey())
		}
	}
	for _, s := range joined(in.spells, func(a, b spell) bool { return a.amiss == b.amiss && a.role == b.role }) {
		if width := c.axis.X(s.To) - c.axis.X(s.From); s.amiss { // a moment's trouble must not blot out its neighbours
			c.bar(in.name+" "+troubleName, scene.Stroke(c.ink.Alarm, max(min(b.Height()/9, width/4, 6), 1.5)), s.stretch, b)
			c.key.add(keyEntry{name: troubleName, ink: scene.Stroke(c.ink.Alarm, 4)})
		}
	}
	c.nameSpells(in, words)
}

// nameSpells says each thing once in a role, or a crash loop would be all words.
func (c *cluster) nameSpells(in *instance, b scene.Box) {
	var said []spell
	for i, s := range in.spells {
		if i > 0 && in.spells[i-1].role != s.role {
			said = nil
		}
		if slices.ContainsFunc(said, func(old spell) bool { return old.state == s.state && old.amiss == s.amiss }) {
			continue
		}
		texts := s.wordings()
		if said != nil && s.state != "" { // the role alone would add nothing
			texts = texts[:len(texts)-1]
		}
		_, st := c.roleInk(s.role)
		st.Size = min(bodySize, 0.9*b.Height())
		if c.inscribeAt(0, in.name, st, band(c.axis, s.stretch, b.Top, b.Bottom), texts...) {
			said = append(said, s)
		}
	}
}

// wordings returns the ways to name a spell, from the fullest down.
func (s spell) wordings() []string {
	role := string(s.role)
	switch {
	case s.state == "":
		return []string{role}
	case s.amiss: // the colour gives the role, and nothing else would give the trouble
		return []string{role + ": " + s.state, s.state, role}
	default:
		return []string{role + ": " + s.state, role}
	}
}

// area fills the room under a series, and returns its edge.
func (c *cluster) area(name string, ink scene.Ink, s record.Series, sc scale) curve {
	edge := trace(visible(s, c.axis, c.lane.End), c.axis, sc, c.lane.End, scene.Point{})
	if n := len(edge.path); n > 1 {
		outline := append(slices.Clone(edge.path), scene.Pt(edge.path[n-1].X, sc.bottom), scene.Pt(edge.path[0].X, sc.bottom))
		c.pen.As(scene.Backdrop).Along(c.axis).Named(name).Shape(ink, outline...)
	}
	return edge
}

// disk draws the filesystem as an outline that steps up as it is grown, and
// fills it with the data and then the WAL.
func (c *cluster) disk(in *instance, largest float64, row scene.Box) {
	b := inset(row)
	sc := scale{greatest: largest, top: b.Top, bottom: b.Bottom}
	c.name(row, "disk")
	walInk, dataInk, sizeInk := scene.Fill(c.ink.Tint(c.ink.Notice, 0.55)), scene.Fill(c.faint(0.22)), scene.Stroke(c.ink.Ink, 2)
	c.area(in.name+" used", walInk, in.used, sc)
	c.area(in.name+" data", dataInk, difference(in.used, in.wal), sc)
	c.area(in.name+" size", sizeInk, in.size, sc)
	c.key.add(keyEntry{name: "disk size", ink: sizeInk})
	c.key.add(keyEntry{name: "data", ink: dataInk})
	c.key.add(keyEntry{name: "WAL", ink: walInk})

	st, unit, end := c.plain(min(c.textIn(b).Size, smallSize-2), c.ink.Ink), c.run.Unit(signal.DiskSize), min(c.To, c.lane.End)
	y := b.Bottom - st.Size/2 - min(0.08*b.Height(), 6)
	if size := in.size.At(end); size > 0 {
		text := record.Number(math.Floor(100*in.used.At(end)/size+1e-6)) + "% of " + record.Value(size).Format(unit)
		c.pen.From(end).Named(in.name+" disk").Place(st, text, row, []scene.Spot{{Point: scene.Pt(c.axis.X(end)-8, y), Align: scene.Right}})
	}
	for _, p := range visible(in.size, c.axis, end) {
		if p.Value > 0 {
			c.pen.From(p.At).Named(in.name+" disk").Place(st, record.Value(p.Value).Format(unit), row, []scene.Spot{{Point: scene.Pt(c.axis.X(p.At)+8, y)}})
		}
	}
}

// difference returns one series less another.
func difference(a, b record.Series) record.Series {
	var times []record.Time
	for _, p := range slices.Concat(a, b) {
		times = append(times, p.At)
	}
	slices.Sort(times)
	var less record.Series
	for _, t := range slices.Compact(times) {
		less = append(less, record.Point{At: t, Value: a.At(t) - b.At(t), Slope: a[a.Index(t)].Slope - b[b.Index(t)].Slope})
	}
	return less
}

// lag draws how far behind a standby is, and gives its peak.
func (c *cluster) lag(in *instance, latest float64, row scene.Box) {
	b := inset(row)
	c.name(row, "lag")
	sc := scale{greatest: latest, top: b.Top, bottom: b.Bottom}
	edge := c.area(in.name+" lag", scene.Fill(c.ink.Tint(c.ink.Calm, 0.12)), in.lag, sc)
	if len(edge.path) < 2 {
		return
	}
	edge.draw(c.pen.Along(c.axis).Named(in.name+" lag"), scene.Stroke(c.ink.Calm, 3))
	top := slices.MinFunc(edge.path, func(a, b scene.Point) int { return cmp.Compare(a.Y, b.Y) })
	st, text := c.plain(min(c.textIn(b).Size, smallSize-2), c.ink.Ink), record.FromSeconds(c.peak(in.lag)).String()+" behind"
	var spots []scene.Spot
	for _, aside := range []float64{14, 80, 240, 600, 1000} {
		for _, y := range []float64{b.Centre().Y - 4, b.Bottom - st.Size/2, b.Top + st.Size/2 - 2} {
			spots = append(spots, scene.Spot{Point: scene.Pt(top.X+aside, y)}, scene.Spot{Point: scene.Pt(top.X-aside, y), Align: scene.Right})
		}
	}
	c.pen.From(c.From+c.axis.Span(top.X-c.axis.Left)).Named(in.name+" lag").Place(st, "up to "+text, row, spots)
}
