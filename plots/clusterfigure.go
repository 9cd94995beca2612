package plots

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/loopsim/loopsim/plots/cluster"
	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// MaxClusters is how many lanes a cluster figure has room for.
const MaxClusters = 4

// clusterFigure is a page with a place for each lane's picture. It is laid out once, and can then be drawn at any time.
type clusterFigure struct {
	// page has only the title.
	page   *figure
	panels []clusterPanel
	// textScale shrinks the lanes' names and captions when the lanes are in two rows.
	textScale float64
	// outcomeFrom is the time from which each lane has its verdict's mark, and its outcome as the caption.
	outcomeFrom record.Time
}

type clusterPanel struct {
	lane *record.Lane
	view *cluster.View
	// area holds the lane's name, picture and caption.
	area   scene.Box
	origin scene.Point
	scale  float64
	// moments are those that can be a caption, in order of time.
	moments []diagnosis.Moment
}

const (
	clusterHeading = 54
	clusterCaption = 74
)

// clusterLanes returns the lanes that a cluster figure shows, in the scenario's order. If there are too many, it
// keeps the main lane, and the nearest to it of those with the best verdicts. Neighbours tend to differ in only one way.
func clusterLanes(r *record.Recording, o Options) []*record.Lane {
	lanes, most := allLanes(r), 2
	if o.EachLane {
		most = MaxClusters
	}
	if len(lanes) <= most {
		return lanes
	}
	worst := mainLane(r, o)
	verdicts := []record.Verdict{record.Degraded, record.Failed} // any other is better
	distance := func(l *record.Lane) int {
		offset := slices.Index(lanes, l) - slices.Index(lanes, worst)
		return max(offset, -offset)
	}
	others := slices.DeleteFunc(slices.Clone(lanes), func(l *record.Lane) bool { return l == worst })
	slices.SortStableFunc(others, func(a, b *record.Lane) int {
		return cmp.Or(slices.Index(verdicts, a.Summary.Verdict)-slices.Index(verdicts, b.Summary.Verdict), distance(a)-distance(b))
	})
	return slices.DeleteFunc(lanes, func(l *record.Lane) bool { return slices.Contains(others[most-1:], l) })
}

func newClusterFigure(f *figure) *clusterFigure {
	const gap = 48
	c, room := &clusterFigure{page: f, textScale: 1, outcomeFrom: record.Never}, f.room
	room.Top += 10
	size, columns := c.chooseGrid(room, gap)
	rows := (len(f.lanes) + columns - 1) / columns
	if rows > 1 && room.Height()/float64(rows) < size.Height {
		c.textScale = 0.8
	}
	width, height := (room.Width()+gap)/float64(columns)-gap, (room.Height()+gap/4)/float64(rows)-gap/4
	text := (clusterHeading + clusterCaption) * c.textScale
	scale := min(width/size.Width, (height-text)/size.Height)
	lanes := f.lanes
	if len(lanes) == 2 && lanes[0].Summary.Verdict == record.OK && lanes[1].Summary.Verdict != record.OK { // the problem comes before its fix
		lanes = []*record.Lane{lanes[1], lanes[0]}
	}
	for i, l := range lanes {
		left := room.Left + float64(i%columns)*(width+gap) + (width-size.Width*scale)/2
		top := room.Top + float64(i/columns)*(height+gap/4)
		moments := slices.DeleteFunc(f.diagnosis(l).Moments(), func(m diagnosis.Moment) bool { return m.Text == "" })
		slices.SortStableFunc(moments, func(a, b diagnosis.Moment) int {
			return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Weight, b.Weight))
		})
		c.panels = append(c.panels, clusterPanel{
			lane: l, view: cluster.NewSized(f.run, l, size), moments: moments, scale: scale,
			area:   scene.Box{Left: left, Top: top, Right: left + size.Width*scale, Bottom: top + size.Height*scale + text},
			origin: scene.Pt(left, top+clusterHeading*c.textScale),
		})
	}
	return c
}

// chooseGrid returns the size of picture and the number of columns that give the largest text.
func (c *clusterFigure) chooseGrid(room scene.Box, gap float64) (size cluster.Size, columns int) {
	lanes, best := len(c.page.lanes), 0.0
	for across := 1; across <= lanes; across++ {
		down := (lanes + across - 1) / across
		for _, s := range []cluster.Size{cluster.Wide, cluster.Half} {
			width, height := (room.Width()+gap)/float64(across)-gap, room.Height()/float64(down)-clusterHeading-clusterCaption
			if scale := min(width/s.Width, height/s.Height); scale > best || columns == 0 {
				size, columns, best = s, across, scale
			}
		}
	}
	return size, columns
}

// keyTime returns the time of the worst lane's most important moment. A fault often begins alike in every lane. If the
// outputs are still the same at that moment, keyTime moves on through the finding until they differ. A finding that
// is about the whole run has its moment at the end, and then keyTime goes back to when they last differed.
func (c *clusterFigure) keyTime() record.Time {
	const steps, samples = 8, 200
	f, worst := c.page, mainLane(c.page.run, c.page.Options)
	moments := f.diagnosis(worst).Moments()
	i := slices.IndexFunc(moments, func(m diagnosis.Moment) bool { return f.From <= m.At && m.At <= f.To })
	if i < 0 {
		return f.To
	}
	output, compared := f.run.Series(worst, f.run.Output), clusterLanes(f.run, f.Options)
	differs := func(at record.Time) bool {
		return slices.ContainsFunc(compared, func(l *record.Lane) bool { return f.run.Series(l, f.run.Output).At(at) != output.At(at) })
	}
	t := min(settled(worst, output, moments[i].At), f.To)
	if t == f.To {
		for sample := range record.Time(samples) {
			if at := f.To - (f.To-f.From)/samples*sample; differs(at) {
				return at
			}
		}
		return t
	}
	finding := f.diagnosis(worst).Worst()
	if finding == nil || finding.To <= t {
		return t
	}
	for step := range record.Time(steps) {
		at := t + (min(finding.To, f.To)-t)/steps*step
		if step > 0 {
			at = max(t, at-at%record.Late)
		}
		if differs(at) {
			return at
		}
	}
	return t
}

// settled returns the time of the last event that follows at once on a time and leaves the output as it is, such as
// the loss of a change that was made then.
func settled(l *record.Lane, output record.Series, t record.Time) record.Time {
	last := t
	for i := sort.Search(len(l.Events), func(i int) bool { return l.Events[i].At > t }); i < len(l.Events); i++ {
		at := l.Events[i].At
		if at >= t+record.Late/2 || output.At(at) != output.At(t) {
			break
		}
		last = at
	}
	return last
}

// clockOf writes a time without the digits that nobody could follow.
func (c *clusterFigure) clockOf(t record.Time) string {
	precision := record.Time(time.Second)
	if t < record.Time(time.Minute) {
		precision /= 100
	} else if t < record.Time(10*time.Minute) {
		precision /= 10
	}
	return c.page.run.Short((t + precision/2) / precision * precision)
}

// sceneAt returns a new scene of all the lanes, once the events of a time have happened.
func (c *clusterFigure) sceneAt(t record.Time) *scene.Scene {
	f, s := c.page, *c.page.Scene
	s.Marks = slices.Clone(s.Marks)
	for i := range c.panels {
		p := &c.panels[i]
		picture := p.view.At(record.EndOf(t))
		painter := picturePainter{pen: s.Pen(), ink: f.ink, origin: p.origin, scale: p.scale}
		painter.paint(&picture)

		if i > 0 && c.panels[i-1].area.Top == p.area.Top {
			x := (c.panels[i-1].area.Right + p.area.Left) / 2
			s.Pen().As(scene.Backdrop).Named("divider").Line(scene.Stroke(f.faint(0.2), 1.5), scene.Pt(x, p.area.Top), scene.Pt(x, p.area.Bottom))
		}
		y := p.area.Top + 0.4*clusterHeading*c.textScale
		clock := s.Pen().Named("clock").Text(f.plain(bodySize*c.textScale, f.ink.Muted), scene.Pt(p.area.Right, y), scene.Right, "at "+c.clockOf(t))
		name := f.bold(largeSize*c.textScale, f.laneStyle(p.lane).Color)
		room := clock.Left - p.area.Left - 30 - markRoom(name.Size)
		right := s.Pen().Named("lane").Text(name, scene.Pt(p.area.Left, y), scene.Left, name.FitName(p.lane.Name, room)).Right

		caption, style := c.captionAt(p, t), f.plain(smallSize*c.textScale, f.ink.Ink)
		if t >= c.outcomeFrom && f.showsOutcome(p.lane) {
			caption = "Outcome: " + f.sentence(p.lane, mostCaption) + "."
			radius, verdict := 0.38*name.Size, p.lane.Summary.Verdict
			f.drawMark(s.Pen().Named("verdict "+p.lane.Name+" "+string(verdict)), verdict, scene.Pt(right+0.25*name.Size+radius, y), radius)
		}
		if f.Subtitle != nil {
			caption = ""
		}
		st, lines := style.Squeeze(f.inPlainWords(caption), p.area.Width(), 2, leastSize*c.textScale, leastSize*c.textScale)
		s.Pen().Named("caption").Lines(st, scene.Pt(p.area.Left, p.area.Bottom-(clusterCaption-12)*c.textScale), scene.Left, lines)
	}
	return &s
}

// captionAt returns the sentence of a lane's latest moment, with its time if that has passed.
func (c *clusterFigure) captionAt(p *clusterPanel, t record.Time) string {
	n := sort.Search(len(p.moments), func(i int) bool { return p.moments[i].At > t })
	if n == 0 {
		return ""
	}
	m := p.moments[n-1]
	for i := n - 2; i >= 0 && p.moments[i].At > p.moments[n-1].At-record.Late; i-- { // of a burst, the most important
		if p.moments[i].Weight > m.Weight {
			m = p.moments[i]
		}
	}
	if t-m.At < record.Late {
		return m.Text
	}
	return "At " + c.clockOf(m.At) + ": " + m.Text
}

// cluster draws the lanes at the time of the option At, or else at the most important moment. That one picture has to
// stand for the whole run, so its captions are the lanes' outcomes.
func (f *figure) cluster() {
	c, t := newClusterFigure(f), f.At
	if t == record.Never {
		t, c.outcomeFrom = c.keyTime(), 0
	}
	for i := range c.panels { // once a lesser moment has passed, it says nothing about the picture
		p := &c.panels[i]
		p.moments = slices.DeleteFunc(p.moments, func(m diagnosis.Moment) bool { return m.Weight < diagnosis.Minor && t-m.At >= record.Late })
	}
	f.Scene = c.sceneAt(t)
}
