package cluster

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// hostSection is the entities that others are on, such as nodes, each as a frame around what it holds.
type hostSection struct {
	column *plantColumn
	hosts  []*host
	// slots is the most that any host holds at once.
	slots   int
	layouts []hostLayout
	layout  hostLayout
	area    Rect
	// isLinked is set if the entities have links, and so are in one column.
	isLinked bool
	// unplaced are the times for which entities are on no host.
	unplaced []stay[resident]
}

// host is one frame.
type host struct {
	ref    record.Ref
	id     string
	entity *record.Entity
	since  record.Instant
	stays  schedule[resident]
	// outside is [record.EntityKind.Outside].
	outside bool
}

// group returns the name of what the host is in, such as a zone, or "".
func (h *host) group() string {
	if h.entity == nil {
		return ""
	}
	return h.entity.States[0].Parent.Name
}

// hasBusyNeighbour reports whether some host of the same group ever holds anything.
func (h *host) hasBusyNeighbour(stays map[*host][]stay[resident]) bool {
	for other := range stays { // in any order, since one is enough
		if other.group() == h.group() {
			return true
		}
	}
	return false
}

func (h *host) title() string {
	if group := h.group(); group != "" {
		return group + " / " + h.ref.Name
	}
	return h.ref.Name
}

type hostLayout struct {
	frames  grid
	gap     float64
	heading float64
	// gutter is the room at the left of a frame that has no heading, for the name of the host's group.
	gutter float64
	inner  groupLayout
}

const (
	hostHeading = 26
	hostPadding = 6
)

func (l hostLayout) height() float64 {
	return l.frames.height() + float64(max(l.frames.rows()-1, 0))*(l.gap-cellGap)
}

func (l hostLayout) frame(origin Point, i int) Rect {
	r := l.frames.cell(origin, i)
	r.Y += float64(i/l.frames.columns) * (l.gap - cellGap)
	return r
}

func newHostSection(p *plantColumn, hosts, hosted []resident) *hostSection {
	s := &hostSection{column: p}
	byRef, stays := map[record.Ref]*host{}, map[*host][]stay[resident]{}
	find := func(ref record.Ref, since record.Instant) *host {
		if byRef[ref] == nil {
			byRef[ref] = &host{ref: ref, id: "host/" + idOf(ref), since: since}
			s.hosts = append(s.hosts, byRef[ref])
		}
		return byRef[ref]
	}
	for _, e := range hosts {
		h := find(e.Ref, e.States[0].Instant)
		h.entity, h.outside = e.Entity, e.kind.Outside
	}
	for _, e := range hosted {
		own, parents := staysOf(e)
		for i, stay := range own {
			if parents[i] == (record.Ref{}) {
				// Nearly everything is on no host for a moment after it is created, which is not worth a place.
				if stay.to.At-stay.from.At >= record.Late {
					s.unplaced = append(s.unplaced, stay)
				}
				continue
			}
			h := find(parents[i], stay.from)
			stays[h] = append(stays[h], stay)
			if compareInstants(stay.from, h.since) < 0 {
				h.since = stay.from
			}
		}
		s.isLinked = s.isLinked || p.links.linked[e.Kind] || e.kind.Display == record.AsRows
	}
	// When a whole group fails, its idle hosts would take the room of those that matter.
	s.hosts = slices.DeleteFunc(s.hosts, func(h *host) bool { return h.group() != "" && stays[h] == nil && h.hasBusyNeighbour(stays) })
	slices.SortStableFunc(s.hosts, func(a, b *host) int {
		return cmp.Or(cmp.Compare(b.ref.Kind, a.ref.Kind), compareNames(a.group(), b.group()), compareNames(a.ref.Name, b.ref.Name))
	})
	var title float64
	for _, h := range s.hosts {
		s.slots = max(s.slots, assignSlots(stays[h]))
		h.stays, title = newSchedule(stays[h]), max(title, plain(MinTextSize, Ink).width(h.title()))
	}
	if s.isLinked {
		s.addColumnLayouts(hosted)
	} else {
		s.addGridLayouts(textWidthsOf(hosted), title+2*padding)
	}
	for last := s.layouts[len(s.layouts)-1]; last.frames.rows() > 1; {
		last.frames.cells, last.frames.overflows = (last.frames.rows()-1)*last.frames.columns, true
		s.layouts = append(s.layouts, last)
	}
	return s
}

// kind returns the kind of the last host. Any host of another kind comes first, and so is never left out.
func (s *hostSection) kind() string { return s.hosts[len(s.hosts)-1].ref.Kind }

func (s *hostSection) add(frames grid, gap, heading float64, inner groupLayout) {
	frames.h = max(heading, hostPadding) + inner.height() + hostPadding
	s.layouts = append(s.layouts, hostLayout{frames: frames, gap: gap, heading: heading, inner: inner})
}

// addColumnLayouts adds the layouts with one column of cards.
func (s *hostSection) addColumnLayouts(hosted []resident) {
	const cutGap, mostCards = 20, 3
	width := s.column.frame.plant.W - s.column.links.channel
	frames := newGrid(named, len(s.hosts), width, width, 0)
	cards := grid{columns: 1, cells: min(s.slots, mostCards), w: width - 2*hostPadding, overflows: s.slots > mostCards}
	for _, shape := range cardShapes(hosted, cards.w) {
		cards.h = shape.height()
		s.add(frames, cutGap, hostHeading, groupLayout{cards, &shape})
	}
	var gutter float64
	for _, h := range s.hosts {
		if group := h.group(); group != "" {
			gutter = max(gutter, min(math.Ceil(plain(smallSize, Ink).width(group))+padding, math.Floor(width/3)))
		}
	}
	cards.w -= gutter
	for _, gap := range []float64{cutGap - 4, cellGap} {
		s.add(frames, gap, 0, groupLayout{cards, &cardShape{}})
		s.layouts[len(s.layouts)-1].gutter = gutter
	}
}

// addGridLayouts adds the layouts with a grid of frames. For each form of cell, it takes the fewest columns first.
func (s *hostSection) addGridLayouts(text textWidths, titleWidth float64) {
	const gap, mostRows = 8, 4
	width := s.column.frame.plant.W
	for _, f := range []form{enlarged, detailed, named, bare} {
		least := math.Ceil(max(text.name, text.state)) + 2*cellInset
		switch f {
		case named:
			least = math.Ceil(text.name) + 2*cellInset
		case bare:
			least = bareSide
		case detailed, enlarged:
		}
		least = min(max(least+2*hostPadding, titleWidth), width)
		most := newGrid(f, len(s.hosts), width, least, 0).columns
		for columns := min(max(int(width/330), 1), most); columns <= most; columns++ {
			frames := newGrid(f, len(s.hosts), width, math.Floor((width+cellGap)/float64(columns)-cellGap), 0)
			for _, inner := range grids(s.slots, frames.w-2*hostPadding, text) {
				if inner.form == f && (!inner.overflows || inner.rows() == mostRows || inner.rows() == 1) {
					s.add(frames, gap, hostHeading, groupLayout{grid: inner})
				}
			}
		}
	}
	if s.slots > 0 && s.slots <= mostRows { // frames without names
		inner := grid{form: bare, columns: s.slots, cells: s.slots, w: bareSide, h: bareSide}
		s.add(newGrid(bare, len(s.hosts), width, float64(s.slots)*(bareSide+cellGap)-cellGap+2*hostPadding, 0), cellGap, 0, groupLayout{grid: inner})
	}
}

func (s *hostSection) heights() (heights []float64) {
	for _, l := range s.layouts {
		heights = append(heights, l.height())
	}
	return heights
}

func (s *hostSection) place(layout int, r Rect) { s.layout, s.area = s.layouts[layout], r }

// frameOf returns the rectangle of a host, and whether it is in the picture.
func (s *hostSection) frameOf(m *moment, i int) (Rect, bool) {
	h := s.hosts[i]
	exists := compareInstants(h.since, m.now) <= 0 && (h.entity == nil || h.entity.At(m.now).Phase != record.Absent)
	if !exists {
		exists = len(h.stays.at(m.now)) > 0
	}
	return s.layout.frame(Point{s.area.X, s.area.Y}, i), exists && i < s.layout.frames.cells && s.area.H > 0
}

func (s *hostSection) draw(m *moment) {
	hidden, reported := 0, false
	for i, h := range s.hosts {
		r, isShown := s.frameOf(m, i)
		if isShown {
			s.drawHost(m, h, r)
		} else if i >= s.layout.frames.cells && compareInstants(h.since, m.now) <= 0 {
			hidden++
		}
		if isShown && !h.outside && r.X == s.area.X && (s.isLinked || !reported) {
			s.drawReport(m, h, r)
			reported = true
		}
	}
	if hidden > 0 {
		r := Rect{s.area.X, s.area.bottom() - lineHeight + 2, s.area.W, lineHeight - 2}
		m.add(Box{ID: "host/more", Rect: r, Title: plain(smallSize, Muted).line(r.X, r.midY(), s.layout.frames.w*float64(s.layout.frames.columns), record.Count(hidden, "more "+s.kind()))})
	}
}

// drawReport adds the arrow by which a host reports to the API server. In a grid, the first host's stands for all.
func (s *hostSection) drawReport(m *moment, h *host, r Rect) {
	server, first := s.column.frame.server, s.layout.frame(Point{s.area.X, s.area.Y}, 0)
	below := first.H - min(18, math.Floor(first.H/4))
	y, trunk, end := r.Y+below, server.right()+24, first.Y+below
	if end < server.Y+16 || end > server.bottom()-16 {
		end = server.midY()
	}
	a := Arrow{ID: "report", From: h.id, To: serverID, Tone: Muted, Width: thinArrow, Description: "Each " + h.ref.Kind + " reports to the API server."}
	if s.isLinked {
		a.ID, a.Description = "report/"+h.ref.Name, h.ref.Name+" reports to the API server."
		a.Target = &Target{Kind: h.ref.Kind, Name: h.ref.Name, To: record.APIServer}
		// A host that is only being taken out of service still reports.
		if c := conditionOf(h.entity, m.now); c.Health != record.Healthy && c.Phase != record.Stopping {
			a.Health, a.Dashed, a.Description = c.Health, true, h.ref.Name+" does not report to the API server."
		}
	}
	a.Path = []Point{{r.X, y}, {trunk, y}, {trunk, end}, {server.right(), end}}
	if math.Abs(y-end) < 1 {
		a.Path = []Point{{r.X, end}, {server.right(), end}}
	}
	m.Arrows = append(m.Arrows, a)
}

func (s *hostSection) drawHost(m *moment, h *host, r Rect) {
	c, l := conditionOf(h.entity, m.now), &s.layout
	b := Box{ID: h.id, Rect: r, Look: panelLook(c.Health), Health: c.Health, Description: describe(h.title(), c.Words()), Target: targetOf(h.ref)}
	b.Radius = min(10, r.H/4)
	if l.heading > 0 {
		x, y, width := r.X+padding, r.Y+hostHeading/2+1, r.W-2*padding
		b.Title = plain(smallSize, toneOf(c.Health, Muted)).line(x, y, width, h.title())
		if used := b.Title.Width() + padding; c.Health != record.Healthy {
			b.Lines = appendText(nil, flushRight(bold(smallSize, b.Tone).optional(x+used, y, width-used, c.State, c.Short), width-used))
		}
	}
	if l.gutter > 0 {
		b.Title = plain(smallSize, toneOf(c.Health, Muted)).line(r.X+hostPadding+3, r.midY(), l.gutter-3, h.group())
	}
	present, shown := occupants(&h.stays, m.now, l.inner.cells)
	origin := Point{r.X + hostPadding + l.gutter, r.Y + max(l.heading, hostPadding)}
	b.Lines = appendText(b.Lines, l.inner.more(origin, r.W-2*hostPadding-l.gutter, len(present)-shown, Muted))
	m.add(b)
	for _, stay := range present[:shown] {
		cell := l.inner.cell(origin, stay.slot)
		if l.inner.cards != nil {
			drawCard(m, *l.inner.cards, stay.item, h.id, cell, r)
		} else {
			drawCell(m, l.inner.grid, stay.item, h.id, cell, r)
		}
	}
}
