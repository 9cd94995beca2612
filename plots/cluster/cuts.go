package cluster

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/loopsim/loopsim/sim/record"
)

const (
	// cutMargin is how far from a box a cut runs, and cutAmplitude how far it zigzags to each side.
	cutMargin    = 9
	cutAmplitude = 4
)

// cutter draws partitions. A cut goes around the hosts on its smaller side, and crosses only the arrows that it severs.
type cutter struct {
	*plantColumn
	spans schedule[*partition]
}

type partition struct {
	id    string
	span  *record.Span
	sides [2]side
}

// side is one side of a partition.
type side struct {
	// hosts are indexes into the hosts of the section.
	hosts              []int
	controller, server bool
	// entities are those that are on no host.
	entities []record.Ref
}

func newCutter(p *plantColumn) *cutter {
	var stays []stay[*partition]
	var byName map[string][]*record.Entity
	for i := range p.lane.Spans {
		span := &p.lane.Spans[i]
		if !span.Obstacle || len(span.Others) == 0 {
			continue
		}
		if byName == nil {
			byName = entitiesByName(p.lane)
		}
		cut := &partition{id: "cut/" + strconv.Itoa(i), span: span}
		cut.sides = [2]side{p.sideOf(span, span.Affects, byName), p.sideOf(span, span.Others, byName)}
		for j, names := range [][]string{span.Affects, span.Others} {
			if !slices.Contains(names, record.OtherHosts) || p.hosts == nil {
				continue
			}
			cut.sides[j].hosts = nil
			for k := range p.hosts.hosts {
				if !slices.Contains(cut.sides[1-j].hosts, k) {
					cut.sides[j].hosts = append(cut.sides[j].hosts, k)
				}
			}
		}
		from, to := record.Instant{At: span.From, After: span.Began}, record.Instant{At: span.To, After: span.Ended}
		stays = append(stays, stay[*partition]{from: from, to: to, item: cut})
	}
	return &cutter{p, newSchedule(stays)}
}

func entitiesByName(l *record.Lane) map[string][]*record.Entity {
	byName := map[string][]*record.Entity{}
	for i := range l.Entities {
		if e := &l.Entities[i]; !l.EntityKind(e.Kind).OfControlPlane() {
			byName[e.Name] = append(byName[e.Name], e)
		}
	}
	return byName
}

// sideOf finds what some names stood for when a span began.
func (p *plantColumn) sideOf(span *record.Span, names []string, byName map[string][]*record.Entity) side {
	s := side{controller: slices.Contains(names, record.TheController), server: slices.Contains(names, record.APIServer.Name)}
	for _, name := range names {
		for _, e := range byName[name] {
			parent, place := e.At(record.Instant{At: span.From, After: cmp.Or(span.Began, math.MaxInt32)}).Parent, -1
			if p.hosts != nil {
				place = slices.IndexFunc(p.hosts.hosts, func(h *host) bool { return h.ref == parent || h.ref == e.Ref })
			}
			if place < 0 {
				s.entities = append(s.entities, e.Ref)
			} else if !slices.Contains(s.hosts, place) {
				s.hosts = append(s.hosts, place)
			}
		}
	}
	return s
}

func (c *cutter) draw(m *moment) {
	for _, stay := range c.spans.at(m.now) {
		cut, pieces := stay.item, 0
		add := func(corners ...Point) {
			m.Cuts = append(m.Cuts, Cut{ID: cut.id + "/" + strconv.Itoa(pieces), Path: zigzag(corners), Description: cmp.Or(cut.span.Text, cut.span.Name)})
			pieces++
		}
		a, b := &cut.sides[0], &cut.sides[1]
		if len(b.hosts) > 0 && len(b.hosts) < len(a.hosts) {
			a, b = b, a
		}
		if a.controller && b.server || a.server && b.controller {
			x := (c.frame.controller.right() + c.frame.server.X) / 2
			add(Point{x, c.frame.controller.Y + 20}, Point{x, c.frame.workers.Y + 44})
		}
		c.cutHosts(m, a, b, true, add)
		c.cutHosts(m, b, a, false, add)
	}
}

// cutHosts cuts the hosts of one side off from the other side. between says whether to cut them off from its hosts
// too, which only one of the sides needs to show.
func (c *cutter) cutHosts(m *moment, own, other *side, between bool, add func(...Point)) {
	left, peers, outsiders := other.server || other.controller, between && len(other.hosts) > 0, len(other.entities) > 0
	for _, i := range own.hosts {
		frame, shown := c.hosts.frameOf(m, i)
		if !shown {
			continue
		}
		if !c.hosts.isLinked { // there are no arrows to cross, and no room between the frames
			if left || peers {
				x0, x1, y1 := frame.X, min(frame.right(), m.Width-cutAmplitude), frame.bottom()
				add(Point{x0, frame.Y + 4}, Point{x0, y1}, Point{x1, y1}, Point{x1, frame.Y + 4})
			}
			continue
		}
		x0, x1, y0, y1 := frame.X-cutMargin, frame.right()+cutMargin, frame.Y-cutMargin, frame.bottom()+cutMargin
		y0, y1 = max(y0, cutMargin), min(y1, m.Height-cutAmplitude)
		middle := frame.Y + max(c.hosts.layout.heading, hostPadding) + c.hosts.layout.inner.h/2
		switch {
		case left && peers && outsiders:
			add(Point{x0, y0}, Point{x0, y1}, Point{x1, y1}, Point{x1, y0}, Point{x0, y0})
		case left && peers:
			add(Point{x0, y0}, Point{x0, y1}, Point{x1, y1}, Point{x1, middle})
		default:
			if left {
				add(Point{x0, y0}, Point{x0, y1})
			}
			if peers {
				add(Point{x1, middle}, Point{x1, y1})
			}
			if outsiders {
				add(Point{x1, y0}, Point{x1, middle})
			}
		}
	}
}

// zigzag returns a jagged line through some corners.
func zigzag(corners []Point) []Point {
	const tooth = 10
	path, sign := []Point{corners[0]}, 1.0
	for i := 1; i < len(corners); i++ {
		from, to := corners[i-1], corners[i]
		size := math.Hypot(to.X-from.X, to.Y-from.Y)
		teeth := math.Round(size / tooth)
		for j := 0.5; j < teeth; j++ {
			dx, dy := (to.X-from.X)/size, (to.Y-from.Y)/size
			along := size * j / teeth
			path = append(path, Point{round(from.X + dx*along - sign*dy*cutAmplitude), round(from.Y + dy*along + sign*dx*cutAmplitude)})
			sign = -sign
		}
	}
	return append(path, corners[len(corners)-1])
}
