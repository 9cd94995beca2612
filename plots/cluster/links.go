package cluster

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// linkRouter draws the links between the plant's entities. They run in a channel at the right of the cards, in which
// the links of each kind of entity have a track of their own.
type linkRouter struct {
	*View
	links schedule[*record.Link]
	// linked has the kinds at either end of a link.
	linked map[string]bool
	// tracks are the kinds that links are from, the innermost first.
	tracks  []string
	channel float64
}

const (
	// firstTrack leaves room for a label between the cards and the tracks.
	firstTrack = 86
	trackPitch = 15
	mostTracks = 4
)

func newLinkRouter(v *View) *linkRouter {
	l := v.lane
	r := &linkRouter{View: v, linked: map[string]bool{}}
	var stays []stay[*record.Link]
	for i := range l.Links {
		link := &l.Links[i]
		from, to := l.EntityKind(link.From.Kind), l.EntityKind(link.To.Kind)
		if from == nil || to == nil || from.OfControlPlane() || to.OfControlPlane() {
			continue
		}
		r.linked[from.Name], r.linked[to.Name] = true, true
		if !slices.Contains(r.tracks, from.Name) {
			r.tracks = append(r.tracks, from.Name)
		}
		for j, s := range link.States {
			if j > 0 && !link.States[j-1].Gone {
				stays[len(stays)-1].to = s.Instant
			}
			if !s.Gone {
				stays = append(stays, stay[*record.Link]{from: s.Instant, to: forever, item: link})
			}
		}
	}
	slices.SortStableFunc(r.tracks, func(a, b string) int { return cmp.Compare(l.EntityKind(b).Order, l.EntityKind(a).Order) })
	r.links = newSchedule(stays)
	if len(r.tracks) > 0 {
		r.channel = r.trackOffset(len(r.tracks)-1) + 2
	}
	return r
}

func (r *linkRouter) trackOffset(track int) float64 {
	return firstTrack + math.Floor((r.size.Width-Half.Width)/20) + trackPitch*float64(min(track, mostTracks-1))
}

// upperPort is where links between kinds meet a card, and lowerPort where links within a kind do.
func upperPort(c Rect) Point { return Point{c.right(), c.Y + min(18, math.Floor(c.H/4))} }
func lowerPort(c Rect) Point { return Point{c.right(), c.bottom() - min(30, math.Floor(c.H/4))} }

func (r *linkRouter) draw(m *moment) {
	present := r.links.at(m.now)
	through := map[record.Ref]bool{}
	for _, s := range present {
		link := s.item
		from, to := m.cards[link.From], m.cards[link.To]
		if !from.isRow || !to.isRow || link.From == link.To {
			continue
		}
		health, via := link.At(m.now).Health, from.resident.kind.Via
		if slices.ContainsFunc(present, func(o *stay[*record.Link]) bool { return o.item.From.Kind == via && o.item.To == link.To }) {
			through[link.From] = true
			continue
		}
		m.Arrows = append(m.Arrows, r.arrow(m, link, health, from, to))
	}
	r.drawVias(m, through)
}

func (r *linkRouter) arrow(m *moment, link *record.Link, health record.Health, from, to card) Arrow {
	kind := from.resident.kind
	tail, head := upperPort(from.Rect), upperPort(to.Rect)
	if link.From.Kind == link.To.Kind {
		tail, head = lowerPort(from.Rect), lowerPort(to.Rect)
	} else if from.host == from.Rect {
		tail.Y = from.midY()
	}
	x := from.host.right() + r.trackOffset(slices.Index(r.tracks, kind.Name))
	a := Arrow{
		ID: from.id + ">" + link.Label + ">" + to.id, From: from.id, To: to.id, Path: []Point{tail, {x, tail.Y}, {x, head.Y}, head},
		Tone: toneOf(health, Ink), Width: thickArrow, Dashed: health == record.Warning, Health: health,
		Description: link.From.Name + " " + link.Label + " " + link.To.Name, Target: &Target{Kind: link.From.Kind, Name: link.From.Name, To: link.To},
	}
	if kind.Pulls {
		slices.Reverse(a.Path)
		a.From, a.To, a.Tone, a.Width = a.To, a.From, toneOf(health, Calm), thinArrow+0.5
	}
	index := slices.IndexFunc(kind.Gauges, func(g record.EntityGauge) bool { return g.OfLink })
	if value, _, applies := gaugeOf(m, from.resident, from.condition, index); applies {
		g, style := kind.Gauges[index], plain(smallSize, Muted)
		if g.Notable > 0 && value >= g.Notable {
			style = bold(smallSize, Notice)
		}
		left, text := from.host.right()+cutMargin+cutAmplitude+4, format(value, g.Unit)
		a.Label = style.optional(left, tail.Y+18, from.host.right()+r.trackOffset(0)-4-left, g.Name+" "+text, text)
		a.Description += ", " + g.Name + " " + text
	}
	return a
}

// drawVias adds the arrow from each entity to the one below it that its links pass through.
func (r *linkRouter) drawVias(m *moment, through map[record.Ref]bool) {
	for _, s := range r.plant.sections {
		g, isGroup := s.(*group)
		if !isGroup || g.kind.Via == "" {
			continue
		}
		for _, stay := range g.stays.at(m.now) {
			from, shown := m.cards[stay.item.Ref]
			to, found := nextBelow(m, from, g.kind.Via)
			if !shown || !found {
				continue
			}
			a := Arrow{
				ID: from.id + ">" + to.id, From: from.id, To: to.id, Path: []Point{{from.midX(), from.bottom()}, {from.midX(), to.Y}},
				Width: thickArrow, Description: from.resident.Name + " → " + to.resident.Name,
				Target: &Target{Kind: from.resident.Kind, Name: from.resident.Name, To: to.resident.Ref},
			}
			if !through[stay.item.Ref] {
				a.Tone, a.Width, a.Dashed = Muted, thinArrow, true
			}
			m.Arrows = append(m.Arrows, a)
		}
	}
}

// nextBelow returns the highest card of a kind that is below another card.
func nextBelow(m *moment, above card, kind string) (next card, found bool) {
	for ref, c := range m.cards {
		if ref.Kind == kind && c.Y > above.bottom() && (!found || c.Y < next.Y) {
			next, found = c, true
		}
	}
	return next, found
}
