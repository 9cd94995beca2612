package plots

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// The participants that are not actors in the Recording.
const (
	apiServer = "API server"
	cache     = "cache"
	sensor    = "sensor"
	// peers stands for all the components that the controller calls, if there are too many for a lifeline each.
	peers = "others"
	// writers stands for the other writers to the API server, if there are too many for a lifeline each.
	writers = "other writers"
)

// counterpart returns the participant at the other end of an event's arrow, or "" if the event has no arrow.
func counterpart(e *record.Event) string {
	switch e.Type {
	case record.Change, record.Call, record.WatchOn:
		return cmp.Or(e.Peer, apiServer)
	case record.Cache:
		return cache
	case record.Sample:
		return sensor
	case record.Lose:
		return apiServer
	case record.Read, record.Deliver, record.Drop, record.HeldBack, record.Filter:
		switch {
		case e.Peer != "":
			return e.Peer
		case e.Reason == record.Commanded:
			return record.User
		case e.Reason == record.FromServer:
			return apiServer
		case e.Reason == record.FromCache || e.Version != 0:
			return cache
		default:
			return sensor
		}
	default:
		return ""
	}
}

// participants returns the participants from left to right: other writers, the API server and the controller's inputs,
// the controller's processes, and the peers that it calls.
func (c *sequenceDiagram) participants() []string {
	const mostWriters, mostPeers = 3, 4
	var others, called []string
	takesPart := map[string]bool{apiServer: true, c.Name: true}
	for _, s := range c.selected {
		for _, e := range s.events {
			other := counterpart(e)
			takesPart[other], takesPart[e.Actor] = true, true
			if e.Peer != "" {
				called = append(called, e.Peer)
			}
			if (other != "" || e.Reconcile != 0) && other != sensor && e.Type != record.Plant && e.Actor != record.User && !c.Owns(e.Actor) && !slices.Contains(others, e.Actor) {
				others = append(others, e.Actor)
			}
			if e.Type == record.Lose && len(c.Loop.Watches) > 0 {
				takesPart[cache] = true
			}
		}
	}
	if len(others) > mostWriters {
		others = append(others[:mostWriters-1], writers)
	}
	if members := c.members(); len(members) <= mostPeers {
		for _, member := range members {
			called = append(called, member.Name)
		}
	}
	called = slices.Compact(slices.Sorted(slices.Values(called)))
	if len(called) > mostPeers {
		called = []string{peers}
	}
	middle := slices.Concat([]string{record.User, apiServer, cache, sensor, c.Name}, c.Loop.Copies)
	participants := slices.Concat(others, slices.DeleteFunc(middle, func(participant string) bool { return !takesPart[participant] }), called)
	// Empty places keep the controller from jumping between the frames of a build.
	for c.isLaneFrame() && len(participants) < 6 {
		participants = slices.Insert(participants, 0, "")
	}
	return participants
}

// actor returns the x of the lifeline of an event's actor.
func (c *sequenceDiagram) actor(e *record.Event) float64 {
	return cmp.Or(c.x[e.Actor], c.x[writers], c.x[c.Name])
}

// other returns the x of the other end of an event's arrow.
func (c *sequenceDiagram) other(e *record.Event) float64 {
	return cmp.Or(c.x[counterpart(e)], c.x[peers], c.x[apiServer])
}

// lastLifeline returns the x of the rightmost lifeline, given the number of participants.
func (c *sequenceDiagram) lastLifeline(participants int) float64 {
	return c.room.Left + c.room.Width()*min(0.17+0.058*float64(participants), 0.56)
}

// lifelines draws the participants, and returns the x of the last.
func (c *sequenceDiagram) lifelines(participants []string, bottom float64) float64 {
	const own = "controller"
	left, right := c.room.Left+150, c.lastLifeline(len(participants))
	pitch := (right - left) / (float64(len(participants)) - 0.5)
	c.x = map[string]float64{}
	heading := c.bold(bodySize, c.ink.Ink)
	for _, participant := range append([]string{own}, participants...) {
		for word := range strings.FieldsSeq(participant) {
			if !c.Owns(participant) {
				heading, _ = heading.Shrink(word, pitch-10, 1, 16)
			}
		}
	}
	for i, participant := range participants {
		if participant == "" {
			continue
		}
		x, color := left+pitch*(float64(i)+0.5), c.ink.Ink
		c.x[participant] = x
		switch {
		case !c.Owns(participant):
		case len(c.Loop.Copies) > 0:
			participant, color = "copy "+strconv.Itoa(slices.Index(c.Loop.Copies, participant)+2), c.laneStyle(c.Lane).Color
		default:
			participant, color = own, c.laneStyle(c.Lane).Color
		}
		st, lines := c.bold(heading.Size, color).Shrink(participant, pitch-10, 2, 14)
		c.Pen().Named("party").Lines(st, scene.Pt(x, c.top-8-float64(len(lines))*st.Leading()), scene.Centre, lines)
		c.Pen().As(scene.Guide).Line(scene.Stroke(c.ink.Tint(color, 0.4), 3), scene.Pt(x, c.top), scene.Pt(x, bottom))
	}
	return c.x[participants[len(participants)-1]]
}

// members returns all the entities of each kind that is shown as rows and ever has a leader.
func (c *sequenceDiagram) members() (members []*record.Entity) {
	for _, kind := range c.EntityKinds {
		all := c.EntitiesOf(kind.Name)
		if kind.Display == record.AsRows && slices.ContainsFunc(all, everLeads) {
			members = append(members, all...)
		}
	}
	return members
}

// drawLeaders thickens an entity's lifeline while it leads, so that two simultaneous leaders show as two bars side
// by side. It writes their role at keyY.
func (c *sequenceDiagram) drawLeaders(keyY float64) {
	const half = 8
	ink, role := scene.Fill(c.ink.Calm), ""
	for _, member := range c.members() {
		x, shown := c.x[member.Name]
		for i := 0; i < len(c.selected) && shown; i++ {
			e := c.selected[i].first()
			before, after := record.EndOf(max(e.At-1, 0)), record.EndOf(e.At)
			if i > 0 && c.selected[i-1].first().At == e.At {
				before = after
			}
			for j, instant := range []record.Instant{before, after} {
				if state := member.At(instant); state.Leads {
					top := c.y(i) + float64(j-1)*c.row/2
					c.Pen().From(e.At).As(scene.Guide).Named(member.Name+" leads").Rect(ink, scene.Box{Left: x - half, Top: top - 0.5, Right: x + half, Bottom: top + c.row/2 + 0.5})
					role = cmp.Or(role, state.Role, "leads")
				}
			}
		}
	}
	if role != "" {
		st := c.plain(smallSize, c.ink.Muted)
		label := c.Pen().Named("key").Text(st, scene.Pt(slices.Max(slices.Collect(maps.Values(c.x)))+half, keyY), scene.Right, role)
		c.Pen().Rect(ink, scene.Box{Left: label.Left - 10 - 2*half, Top: label.Top, Right: label.Left - 10, Bottom: label.Bottom})
	}
}
