package plots

import (
	"cmp"
	"slices"
	"sort"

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
// keeps the worst and those that did best.
func clusterLanes(r *record.Recording, o Options) []*record.Lane {
	lanes, most := allLanes(r), 2
	if o.EachLane {
		most = MaxClusters
	}
	if len(lanes) <= most {
		return lanes
	}
	worst := diagnosis.WorstLane(r)
	rank := func(l *record.Lane) int {
		if l == worst {
			return -1
		}
		return slices.Index([]record.Verdict{record.OK, record.Degraded, record.Failed}, l.Summary.Verdict)
	}
	kept := slices.Clone(lanes)
	slices.Reverse(kept) // a lesson ends with its best design
	slices.SortStableFunc(kept, func(a, b *record.Lane) int { return cmp.Compare(rank(a), rank(b)) })
	return slices.DeleteFunc(lanes, func(l *record.Lane) bool { return !slices.Contains(kept[:most], l) })
}

func newClusterFigure(f *figure) *clusterFigure {
	const gap = 48
	c, room := &clusterFigure{page: f, textScale: 1}, f.room
	room.Top += 10
	size, columns := c.chooseGrid(room, gap)
	rows := (len(f.lanes) + columns - 1) / columns
	if rows > 1 && room.Height()/float64(rows) < size.Height {
		c.textScale = 0.8
	}
	width, height := (room.Width()+gap)/float64(columns)-gap, (room.Height()+gap/4)/float64(rows)-gap/4
	text := (clusterHeading + clusterCaption) * c.textScale
	scale := min(width/size.Width, (height-text)/size.Height)
	for i, l := range f.lanes {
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

// keyTime returns the time of the most important moment of the worst lane, so that every lane is drawn at the same time.
func (c *clusterFigure) keyTime() record.Time {
	f := c.page
	for _, m := range f.diagnosis(diagnosis.WorstLane(f.run)).Moments() {
		if f.From <= m.At && m.At <= f.To {
			return min(settled(diagnosis.WorstLane(f.run), m.At), f.To)
		}
	}
	return f.To
}

// settled returns the time of the last event that follows at once on a time, such as the loss of a change that was
// made then.
func settled(l *record.Lane, t record.Time) record.Time {
	n := sort.Search(len(l.Events), func(i int) bool { return l.Events[i].At >= t+record.Late/2 })
	if n == 0 {
		return t
	}
	return max(t, l.Events[n-1].At)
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

		y := p.area.Top + 0.4*clusterHeading*c.textScale
		clock := s.Pen().Named("clock").Text(f.plain(bodySize*c.textScale, f.ink.Muted), scene.Pt(p.area.Right, y), scene.Right, "at "+f.run.Short(t))
		name := f.bold(largeSize*c.textScale, f.laneStyle(p.lane).Color)
		s.Pen().Named("lane").Text(name, scene.Pt(p.area.Left, y), scene.Left, name.FitName(p.lane.Name, clock.Left-p.area.Left-30))

		st, lines := f.plain(smallSize*c.textScale, f.ink.Ink).Shrink(c.captionAt(p, t), p.area.Width(), 2, leastSize*c.textScale)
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
	m, clock := p.moments[n-1], c.page.run.Clock
	for i := n - 2; i >= 0 && p.moments[i].At > p.moments[n-1].At-record.Late; i-- { // of a burst, the most important
		if p.moments[i].Weight > m.Weight {
			m = p.moments[i]
		}
	}
	if clock.Short(m.At) == clock.Short(t) {
		return m.Text
	}
	return "At " + clock.Short(m.At) + ": " + m.Text
}

// cluster draws the lanes at the time of the option At, or else at the most important moment.
func (f *figure) cluster() {
	c, t := newClusterFigure(f), f.At
	if t == record.Never {
		t = c.keyTime()
	}
	f.Scene = c.sceneAt(t)
}
