package cluster

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// The widths of arrows.
const (
	thinArrow  = 2.5
	thickArrow = 4
)

// route is an arrow that tokens travel along.
type route int

const (
	watchRoute     route = iota // from the API server to the controller
	deliverRoute                // from the cache to the queue
	callRoute                   // from the workers to the API server
	directRoute                 // from the workers to something in the plant
	alongsideRoute              // from the other controllers to the API server
	routes
)

var routeIDs = [routes]string{"watch", "deliver", "call", "direct", "alongside"}

const (
	// mostTokens limits the tokens on one arrow, and longestTrain those that are spaced out because they set off together.
	mostTokens   = 10
	longestTrain = 5
	// An arrived token stays for this share of the run. A dropped event stays for longer, and then until another arrives.
	arrivedShare, droppedShare = 50, 6
)

// message is an event or a call.
type message struct {
	route route
	// sent is the change or the call. ended is its arrival, loss or reply, or nil if the run ends first.
	sent, ended *record.Event
	// actor is the process that receives the event or makes the call.
	actor string
	lost  bool
	// ahead and behind count the messages that travel in one train with it.
	ahead, behind int
}

// messages are the events and calls of a lane, and the arrows between the controller and the rest.
type messages struct {
	*View
	all      schedule[message]
	paths    [routes][]Point
	informer *record.Entity
	cacheAge record.Series
	// peer is what the direct arrow leads to while no call is on it. It is nil if the controller calls only the API server.
	peer *record.Event
}

func newMessages(v *View) *messages {
	s, f := &messages{View: v, cacheAge: v.run.CacheAge(v.lane)}, &v.frame
	for _, link := range v.lane.Links {
		if link.To == record.APIServer && (s.informer == nil || len(link.States) > len(s.informer.States)) {
			s.informer = v.lane.Entity(link.From)
		}
	}
	const watchY = 64
	riser, down, end := f.server.right()-36, f.cache.right()-18, f.queue.Y
	if v.controller.cached {
		end = f.cache.Y
		s.paths[deliverRoute] = []Point{{f.cache.X + 30, f.cache.bottom()}, {f.cache.X + 30, f.queue.Y}}
	}
	if len(v.lane.Loop.Watches) > 0 {
		s.paths[watchRoute] = []Point{{riser + 20, f.server.Y}, {riser + 20, watchY}, {down, watchY}, {down, end}}
	}
	s.paths[callRoute] = []Point{{f.workers.right(), f.workers.Y + 18}, {riser, f.workers.Y + 18}, {riser, f.server.bottom()}}
	if n := len(v.lane.Loop.Alongside); n > 0 {
		y := f.others.bottom() - otherHeight/2
		s.paths[alongsideRoute] = []Point{{f.others.right(), y}, {riser + 26, y}, {riser + 26, f.server.bottom()}}
	}
	all := s.gather()
	s.formTrains(all)
	s.all = newSchedule(s.stays(all))
	return s
}

// gather returns the messages in the order in which they were sent.
func (s *messages) gather() (all []message) {
	l := s.lane
	changes, calls := map[int64]*record.Event{}, map[record.ID]int{}
	arrived := map[record.ID]int{}
	for i := range l.Events {
		e := &l.Events[i]
		own := l.Owns(e.Actor)
		switch {
		case e.Type == record.Change:
			changes[e.Version] = e
		case e.Type == record.Call && (own || e.Peer == "" && e.IsWrite() && slices.Contains(l.Loop.Alongside, e.Actor)):
			call := message{route: callRoute, sent: e, actor: e.Actor}
			if !own {
				call.route = alongsideRoute
			} else if e.Peer != "" {
				call.route, s.peer = directRoute, cmp.Or(s.peer, e)
			}
			calls[e.ID], all = len(all), append(all, call)
		case e.Type == record.Reply || e.Type == record.Read || e.Type == record.Crash:
			endCalls(all, calls, e)
		case !own || changes[e.Version] == nil || s.paths[watchRoute] == nil:
		case e.Type == record.Lose, e.Type == record.Cache && e.Reason == record.Watched:
			arrived[e.ID], all = len(all), append(all, message{route: watchRoute, sent: changes[e.Version], ended: e, actor: e.Actor, lost: e.Type == record.Lose})
		case e.Type == record.Drop && s.controller.cached:
			all = append(all, message{route: deliverRoute, sent: e, ended: e, actor: e.Actor, lost: true})
		case e.Type == record.Drop:
			if place, found := arrived[e.Cause]; found {
				all[place].ended, all[place].lost = e, true
			}
		}
	}
	if s.paths[watchRoute] != nil && l.AbridgedFrom == 0 {
		end := s.replay.Seek(replay.After(l.End))
		for _, e := range end.InFlight {
			if e.At >= l.End-record.FromSeconds(s.cacheAge.At(l.End))-record.Late { // an older one is outside the cache's scope
				all = append(all, message{route: watchRoute, sent: e, actor: end.Actor})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b message) int { return cmp.Compare(a.sent.ID, b.sent.ID) })
	return all
}

// endCalls ends the call that an event answers, or all the calls of a process that crashes.
func endCalls(all []message, open map[record.ID]int, e *record.Event) {
	if place, found := open[e.Cause]; found && e.Type != record.Crash {
		all[place].ended, all[place].lost = e, e.Error != ""
		delete(open, e.Cause)
		return
	}
	for id, place := range open {
		call := &all[place]
		if call.actor == e.Actor && (e.Type == record.Crash || e.Reconcile == call.sent.Reconcile && e.Verb == call.sent.Verb && e.Kind == call.sent.Kind) {
			call.ended, call.lost = e, e.Error != ""
			delete(open, id)
		}
	}
}

// formTrains counts, for each event, those that set off with it. Their tokens would otherwise cover each other.
func (s *messages) formTrains(all []message) {
	var train []*message
	for i := range all {
		m := &all[i]
		if m.route != watchRoute {
			continue
		}
		if len(train) == longestTrain || len(train) > 0 && m.sent.At-train[0].sent.At > (s.endOf(m)-m.sent.At)/12 {
			train = train[:0]
		}
		for _, earlier := range train {
			earlier.behind++
		}
		m.ahead, train = len(train), append(train, m)
	}
}

// stays says when each message is shown. One that has ended gives way to the next that ends in the same way.
func (s *messages) stays(all []message) []stay[message] {
	type outcome struct {
		route route
		actor string
		lost  bool
	}
	stays, previous := make([]stay[message], len(all)), map[outcome]int{}
	for i, m := range all {
		stays[i] = stay[message]{from: instantOf(m.sent), to: forever, item: m}
		if m.ended == nil {
			continue
		}
		stays[i].to = instantOf(m.ended)
		if m.ended.Type == record.Crash || !m.lost && m.sent.Type == record.Call && !m.sent.IsWrite() {
			continue
		}
		key := outcome{m.route, m.actor, m.lost}
		if j, found := previous[key]; found && compareInstants(stays[j].to, stays[i].to) > 0 {
			stays[j].to = later(stays[i].to, instantOf(all[j].ended))
		}
		stays[i].to, previous[key] = record.EndOf(m.ended.At+s.run.Duration/arrivedShare), i
		if m.lost && m.route <= deliverRoute {
			stays[i].to = forever
		} else if m.route == watchRoute {
			for _, r := range []route{watchRoute, deliverRoute} {
				if j, found := previous[outcome{r, m.actor, true}]; found && stays[j].to == forever {
					stays[j].to = later(instantOf(m.ended), record.EndOf(all[j].ended.At+s.run.Duration/droppedShare))
				}
			}
		}
	}
	return stays
}

// endOf returns when a message's journey ends. One that is in flight at the end of the run gets halfway.
func (s *messages) endOf(m *message) record.Time {
	if m.ended == nil {
		return 2*s.lane.End - m.sent.At + 1
	}
	return m.ended.At
}

func (m *message) over(now record.Instant) bool { return m.ended != nil && m.ended.ID <= now.After }

func (s *messages) draw(m *moment) {
	var on [routes][]*message
	if m.recorded {
		for _, stay := range s.all.at(m.now) {
			if message := &stay.item; message.route != watchRoute || message.actor == m.state.Actor {
				on[message.route] = append(on[message.route], message)
			}
		}
	}
	for r := range routes {
		// The first message gets the label: a write before a read, and one that is lost or in flight before one that has arrived.
		rank := func(a *message) (rank int) {
			if a.sent.Type == record.Call && !a.sent.IsWrite() {
				rank = 3
			}
			if !a.over(m.now) {
				return rank + 1
			} else if !a.lost {
				return rank + 2
			}
			return rank
		}
		slices.SortStableFunc(on[r], func(a, b *message) int { return cmp.Compare(rank(a), rank(b)) })
		arrow := s.arrow(m, r, on[r])
		if arrow.Path != nil {
			m.Arrows = append(m.Arrows, arrow)
			s.drawTokens(m, r, &arrow, on[r])
		}
	}
}

func (s *messages) arrow(m *moment, r route, on []*message) Arrow {
	f := &s.frame
	a := Arrow{ID: routeIDs[r], Path: s.paths[r], Tone: Muted, Width: thinArrow}
	x, name := f.server.X, plain(smallSize, Muted)
	switch r {
	case watchRoute:
		a.From, a.To = serverID, queueID
		if s.controller.cached {
			a.To = cacheID
		}
		s.describeWatch(m, &a)
	case deliverRoute:
		a.From, a.To, a.Description = cacheID, queueID, "Events go from the cache to the queue."
	case callRoute:
		a.From, a.To, a.Description = workersID, serverID, "The workers call the API server."
		if len(on) == 0 {
			a.Label = name.at(x, f.workers.Y-6, "calls")
		}
	case alongsideRoute:
		a.To, a.Description = serverID, "The other controllers call the API server."
	case directRoute:
		call := s.peer
		if len(on) > 0 {
			call = on[0].sent
		}
		if call == nil || call.ToEntity() && len(on) == 0 {
			break
		}
		if id, port, found := s.plant.portOf(m, call); found {
			y, riser := f.workers.bottom()-12, f.plant.X-22
			a.Path = []Point{{f.workers.right(), y}, {riser, y}, {riser, port.Y}, port}
			a.From, a.To, a.Description = workersID, id, "The workers call "+call.Peer+"."
		}
	case routes:
	}
	return a
}

func (s *messages) describeWatch(m *moment, a *Arrow) {
	if a.Path == nil {
		return
	}
	words, style := []string{"events"}, plain(smallSize, Muted)
	switch age := record.FromSeconds(s.cacheAge.AsOf(m.now).Value); {
	case m.state.Down != nil:
		words, a.Dashed = []string{"no watch"}, true
	case len(m.state.Stops) > 0:
		state := string(m.state.Stops[0].Reason)
		if m.state.Stops[0].Reason == record.Outage {
			state = "cut off"
		}
		words, style = []string{"watch " + state}, bold(smallSize, Notice)
		a.Tone, a.Dashed, a.Health = Notice, true, record.Warning
	case age >= record.Late:
		words, style = []string{"events, " + age.String() + " behind", age.String() + " behind"}, plain(smallSize, Notice)
	}
	a.Label = style.line(s.frame.server.X, a.Path[1].Y+25, a.Path[0].X-s.frame.server.X-TokenRadius-4, words...)
	a.Description = "The controller watches the API server: " + words[0] + "."
	if s.informer != nil {
		a.Target = &Target{Kind: s.informer.Kind, Name: s.informer.Name, To: record.APIServer}
	}
}

func (s *messages) drawTokens(m *moment, r route, a *Arrow, on []*message) {
	flying := 0
	for _, message := range on {
		if !message.over(m.now) {
			flying++
		}
	}
	labels := s.labelPlaces(r)
	for i, message := range on[:min(len(on), mostTokens)] {
		over := message.over(m.now)
		if i > 0 && (r == directRoute && message.sent.Peer != on[0].sent.Peer || over && !message.lost) {
			continue
		}
		t := s.token(m, a, message)
		// Only a lost message leaves a second line for those that follow it.
		if len(labels) > 0 && (i == 0 || i == 1 && on[0].lost && on[0].over(m.now) && !over) {
			e, words, style := message.sent, s.words(message, over), bold(bodySize, t.Tone)
			if !over && flying > 1 {
				more := " +" + strconv.Itoa(flying-1)
				words = []string{words[0] + more, words[1] + more, e.Verb + more}
			}
			style.bold = !over || message.lost
			for len(words) > 1 && style.width(words[0])*smallSize/style.size > labels[0].W { // rather shorter than smaller
				words = words[1:]
			}
			t.Label = style.optional(labels[0].X, labels[0].Y, labels[0].W, words...)
			labels = labels[1:]
		}
		m.Tokens = append(m.Tokens, t)
	}
}

// labelPlaces returns the lines beside a route on which its tokens are named. Their Y is the middle of the line.
func (s *messages) labelPlaces(r route) []Rect {
	f := &s.frame
	x, width := f.server.X, f.server.W-36-TokenRadius-4
	switch r {
	case watchRoute:
		width = f.plant.X - 16 - x
		return []Rect{{x, 37, width, 0}, {x, 13, width, 0}}
	case deliverRoute:
		return []Rect{{f.cache.X + 52, f.cache.bottom() + 17, f.cache.W - 52, 0}}
	case callRoute:
		return []Rect{{x, f.workers.Y - 8, width, 0}, {x, f.workers.Y - 32, width, 0}}
	case directRoute:
		return []Rect{{x, f.workers.bottom() - 38, width + 24, 0}}
	default:
		if f.others.H > 2*otherHeight || s.peer == nil {
			return []Rect{{x, f.others.bottom() - otherHeight/2 - 24, width + 24, 0}}
		}
		return nil
	}
}

func (s *messages) token(m *moment, a *Arrow, message *message) Token {
	const pitch, head = 2*TokenRadius + 1, 18
	e, over := message.sent, message.over(m.now)
	whole := length(a.Path)
	from, to := TokenRadius+2.0, whole-head-TokenRadius
	switch {
	case message.route == deliverRoute:
		from, to = whole/2, whole/2
	case message.lost && message.route == watchRoute:
		to = min(whole/2, s.frame.server.W*0.8)
		from = min(from, to)
	default:
		from += float64(message.behind) * pitch
		to -= float64(message.ahead) * pitch
	}
	t := Token{
		ID: a.ID + "/" + strconv.Itoa(int(e.ID)), Arrow: a.ID, Path: subPath(a.Path, from, to), From: e.At, To: s.endOf(message),
		Progress: 1, Tone: Calm, Dropped: over && message.lost,
	}
	t.Description = s.words(message, over)[0]
	switch {
	case t.Dropped:
		t.Tone = Alarm
	case over:
		t.Tone = Muted
	default:
		t.Progress = math.Round(1000*float64(m.now.At-t.From)/float64(max(t.To-t.From, 1))) / 1000
		if e.Type != record.Call || s.lane.Owns(e.Actor) { // faults spare the calls of the controllers alongside
			t.Target = &Target{Kind: e.Kind, Name: e.Name, Event: e.ID}
		}
	}
	at := Along(t.Path, t.Progress)
	t.At = Point{round(at.X), round(at.Y)}
	return t
}

// words returns at least two wordings of a message, the longest first.
func (s *messages) words(m *message, over bool) []string {
	e := m.sent
	if e.Type != record.Call {
		long, short := s.lane.Subject(e), e.Name+" "+e.Verb
		if over && m.lost {
			return []string{"dropped: " + long, "dropped: " + short, "event dropped"}
		}
		return []string{long, short, e.Kind + " " + e.Verb, e.Verb}
	}
	long := e.Verb + " " + cmp.Or(e.Name, e.Kind)
	if e.ToEntity() && e.IsWrite() {
		long = e.Name + ": " + e.Verb
	} else if e.Peer != "" && e.Name == "" {
		long = e.Verb
	}
	switch {
	case over && m.lost:
		if e.ToEntity() {
			return []string{e.Name + ": " + m.ended.Error, long + " failed", e.Verb + " failed"}
		}
		return []string{long + ": " + m.ended.Error, e.Verb + ": " + firstClause(m.ended.Error), long + " failed", e.Verb + " failed"}
	case m.route == alongsideRoute:
		return []string{e.Actor + ": " + long, e.Actor + ": " + e.Verb, long}
	default:
		return []string{long, e.Verb + " " + e.Kind, e.Verb}
	}
}

// subPath returns the part of a path between two distances along it.
func subPath(path []Point, from, to float64) []Point {
	whole, passed := length(path), 0.0
	point := func(distance float64) Point {
		p := Along(path, distance/whole)
		return Point{round(p.X), round(p.Y)}
	}
	part := []Point{point(from)}
	for i := 1; i < len(path); i++ {
		passed += length(path[i-1 : i+1])
		if from < passed && passed < to {
			part = append(part, path[i])
		}
	}
	return append(part, point(to))
}
