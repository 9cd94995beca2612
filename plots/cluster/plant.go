package cluster

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// section is a band of the plant's column.
type section interface {
	// heights returns the height of each of its layouts, the best first.
	heights() []float64
	// place settles on a layout, in a rectangle.
	place(layout int, r Rect)
	draw(m *moment)
}

// plantColumn is everything at the right of the API server.
type plantColumn struct {
	*View
	sections []section
	// omitted counts the sections for which there is no room.
	omitted int
	hosts   *hostSection
	// peers are the groups that stand for services outside Kubernetes, by name.
	peers map[string]*group
	links *linkRouter
	cuts  *cutter
}

// resident is an entity with its kind and the ID of its box.
type resident struct {
	*record.Entity
	kind *record.EntityKind
	id   string
}

func idOf(ref record.Ref) string { return ref.Kind + "/" + ref.Name }

const sectionGap = 12

func newPlantColumn(v *View) *plantColumn {
	p := &plantColumn{View: v, peers: map[string]*group{}}
	p.links = newLinkRouter(v)
	if readings := newReadings(v); readings != nil {
		p.sections = append(p.sections, readings)
	}
	if v.lane.IsFleet() && len(v.lane.Fleet.Members) > 0 {
		p.sections = append(p.sections, newFleetGrid(v))
	}
	p.addEntities()
	p.arrange()
	p.cuts = newCutter(p)
	return p
}

// addEntities adds a section for the entities that are on hosts, and one for each other kind.
func (p *plantColumn) addEntities() {
	l := p.lane
	byKind, isHost, isHosted := map[string][]resident{}, map[string]bool{}, map[string]bool{}
	// A kind that hosts are in, such as a zone, has no frames. Each host's frame names the one that it is in.
	groupsHosts := map[string]bool{}
	for i := range l.Entities {
		e := &l.Entities[i]
		kind := l.EntityKind(e.Kind)
		if kind.OfControlPlane() {
			continue
		}
		byKind[e.Kind] = append(byKind[e.Kind], resident{e, kind, idOf(e.Ref)})
		for j := range e.States {
			switch parent := e.States[j].Parent.Kind; {
			case parent == "" || parent == e.Kind || kind.Peer != "":
			case kind.Hosts:
				groupsHosts[parent] = true
			default:
				isHost[parent], isHosted[e.Kind] = true, true
			}
		}
	}
	kinds := slices.Clone(l.EntityKinds)
	slices.SortStableFunc(kinds, func(a, b record.EntityKind) int { return cmp.Compare(a.Order, b.Order) })
	var hosts, hosted []resident
	var peers []section
	place := -1
	for i := range kinds {
		switch kind, all := &kinds[i], byKind[kinds[i].Name]; {
		case len(all) == 0 || groupsHosts[kind.Name]:
		case isHosted[kind.Name]:
			hosted = append(hosted, all...)
			if place < 0 {
				place = len(p.sections)
			}
		case isHost[kind.Name] || kind.Hosts:
			hosts = append(hosts, all...)
		case kind.Peer != "":
			p.peers[kind.Peer] = newGroup(p, kind, all)
			peers = append(peers, p.peers[kind.Peer])
		default:
			p.sections = append(p.sections, newGroup(p, kind, all))
		}
	}
	if place < 0 {
		place = len(p.sections)
	}
	if len(hosts)+len(hosted) > 0 {
		p.hosts = newHostSection(p, hosts, hosted)
		p.sections = slices.Insert(p.sections, place, section(p.hosts))
		if len(p.hosts.unplaced) > 0 {
			if p.hosts.isLinked { // keep the hosts next to what links to them
				place++
			}
			p.sections = slices.Insert(p.sections, place, section(newTray(p, p.hosts.kind(), p.hosts.unplaced)))
		}
	}
	for i := range l.Events {
		if e := &l.Events[i]; e.Type == record.Call && e.Peer != "" && !e.ToEntity() && p.peers[e.Peer] == nil {
			p.peers[e.Peer] = newGroup(p, &record.EntityKind{Name: e.Peer, Peer: e.Peer}, nil)
			peers = append(peers, p.peers[e.Peer])
		}
	}
	p.sections = append(p.sections, peers...)
}

// arrange gives each section its rectangle. The services that the controller calls are at the bottom, beside the workers.
func (p *plantColumn) arrange() {
	area, heights := p.frame.plant, make([][]float64, len(p.sections))
	for i, s := range p.sections {
		heights[i] = s.heights()
	}
	chosen := share(heights, area.H, sectionGap)
	if len(chosen) < len(heights) {
		area.H -= lineHeight
		chosen = share(heights, area.H, sectionGap)
	}
	p.sections, p.omitted = p.sections[:len(chosen)], len(heights)-len(chosen)
	spare := area.H + sectionGap
	for i, layout := range chosen {
		spare -= heights[i][layout] + sectionGap
	}
	y := area.Y
	for i, s := range p.sections {
		wanted := p.frame.server.Y // start level with the API server, if there is room
		switch s := s.(type) {
		case *readings:
			wanted = y
		case *group:
			if s.isTray {
				wanted = y
			} else if s.kind.Peer != "" && i == len(chosen)-1 {
				wanted = p.frame.workers.bottom() + padding - heights[i][chosen[i]]
			}
		}
		skip := math.Floor(min(max(wanted-y, 0), spare))
		y, spare = y+skip, spare-skip
		s.place(chosen[i], Rect{area.X, y, area.W, heights[i][chosen[i]]})
		y += heights[i][chosen[i]] + sectionGap
	}
}

func (p *plantColumn) draw(m *moment) {
	area := p.frame.plant
	if m.now.At > p.lane.EntitiesEnd() {
		const words = "The recording is full, and has no states from here on."
		m.add(Box{ID: "plant", Rect: area, Look: panelLook(record.Healthy), Lines: plain(bodySize, Muted).paragraph(area.X+12, area.Y+30, area.W-24, 3, words), Description: words})
		return
	}
	for _, s := range p.sections {
		s.draw(m)
	}
	if p.omitted > 0 {
		r := Rect{area.X, area.bottom() - lineHeight + 2, area.W, lineHeight - 2}
		m.add(Box{ID: "plant/more", Rect: r, Title: plain(smallSize, Muted).at(r.X, r.midY(), record.Plural(p.omitted, "more kind"))})
	}
	p.links.draw(m)
	p.cuts.draw(m)
}

// portOf returns the box that a call to a peer goes to, and the point at which it arrives.
func (p *plantColumn) portOf(m *moment, call *record.Event) (id string, port Point, found bool) {
	if g := p.peers[call.Peer]; g != nil && g.area.H > 0 && m.now.At <= p.lane.EntitiesEnd() {
		y := p.frame.workers.bottom() - 12
		if y < g.area.Y+12 || y > g.area.bottom()-12 {
			y = g.area.midY()
		}
		return g.id, Point{g.area.X, y}, true
	}
	c, found := m.cards[record.Ref{Kind: call.Kind, Name: call.Name}]
	x := min(c.X, c.host.X+hostPadding) // the arrow stops before any text in the host's gutter
	return c.id, Point{x, c.Y + min(16, c.H/2)}, found && c.isRow
}
