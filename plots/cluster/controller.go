package cluster

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/loopsim/loopsim/sim/record"
)

// The IDs of the boxes that every picture of a cluster has.
const (
	controllerID = "controller"
	cacheID      = "controller/cache"
	queueID      = "controller/queue"
	workersID    = "controller/workers"
	serverID     = "server"
)

const (
	mostOthers  = 3
	otherHeight = 32
	// watchLane is the room that the watch's arrow needs at the right of the controller.
	watchLane = 44
)

// controllerPanel is the controller under test. If that has several processes, it is the one that is acting.
type controllerPanel struct {
	*View
	// cached is set if the controller reads its cache. If it does not, its beliefs take the cache's place.
	cached     bool
	processes  map[string]*record.Entity
	others     []string
	reconciles schedule[*record.Event]
	beliefs    []*record.Belief
	// depth is the length of the queue, for the times whose events were not recorded.
	depth record.Series
}

// otherProcesses returns the names of the processes that are listed below the controller.
func otherProcesses(l *record.Lane) []string {
	if len(l.Loop.Copies) == 0 {
		return l.Loop.Alongside
	}
	return slices.Concat([]string{l.Name}, l.Loop.Copies, l.Loop.Alongside)
}

func newControllerPanel(v *View) *controllerPanel {
	l := v.lane
	c := &controllerPanel{View: v, others: otherProcesses(l), processes: map[string]*record.Entity{}}
	for _, e := range l.EntitiesOf(record.ProcessRef("").Kind) {
		c.processes[e.Name] = e
	}
	var reconciles []stay[*record.Event]
	running := map[record.ID]int{}
	for i := range l.Events {
		switch e := &l.Events[i]; {
		case !l.Owns(e.Actor):
		case e.Type == record.Read && e.Reason == record.FromCache:
			c.cached = true
		case e.Type == record.Reconcile:
			running[e.ID] = len(reconciles)
			reconciles = append(reconciles, stay[*record.Event]{from: instantOf(e), to: forever, item: e})
		case e.Type == record.Done || e.Type == record.Crash:
			for id, place := range running {
				if id == e.Reconcile || e.Type == record.Crash && reconciles[place].item.Actor == e.Actor {
					reconciles[place].to = instantOf(e)
					delete(running, id)
				}
			}
		}
	}
	c.reconciles = newSchedule(reconciles)
	c.cached = (c.cached || l.Loop.Cached) && len(l.Loop.Watches) > 0 && !l.Loop.EdgeTriggered
	for _, name := range []string{l.Loop.Output, l.Loop.Setpoint} {
		if b := v.run.Belief(l, name); b != nil {
			c.beliefs = append(c.beliefs, b)
		}
	}
	if i := slices.IndexFunc(v.run.Signals, func(s record.Signal) bool { return s.Unit.IsQueued() }); i >= 0 {
		c.depth = v.run.Series(l, v.run.Signals[i].Name)
	}
	return c
}

func (c *controllerPanel) draw(m *moment) {
	r, name := c.frame.controller, m.state.Actor
	condition := conditionOf(c.processes[name], m.now)
	b := Box{
		ID: controllerID, Rect: r, Look: panelLook(condition.Health), Health: condition.Health, Phase: condition.Phase,
		Title:       bold(headingSize, Ink).at(r.X+12, r.Y+26, "controller"),
		Description: describe("controller "+name, condition.Words()), Target: targetOf(record.ProcessRef(name)),
	}
	width := r.W - 12 - watchLane - padding
	if condition.Health != record.Healthy {
		b.Lines = appendText(b.Lines, bold(headingSize, toneOf(condition.Health, Ink)).line(r.X+12, r.Y+62, width, condition.State))
	} else if len(c.lane.Loop.Copies) > 0 {
		b.Lines = plain(bodySize, Muted).paragraph(r.X+12, r.Y+56, width, 1, name)
	} else if wakes := c.lane.Loop.Wakes; wakes != "" {
		b.Lines = plain(smallSize, Muted).wrap(r.X+12, r.Y+54, width, 2, oneLine(wakes))
	}
	m.add(b)
	if !c.cached {
		c.drawBeliefs(m)
	}
	c.drawQueue(m)
	c.drawWorkers(m)
	c.drawOthers(m)
}

// belief returns the controller's belief about a signal, and whether it is wrong. The value is empty if it has none.
func (c *controllerPanel) belief(m *moment, b *record.Belief) (value string, wrong bool) {
	believed := b.At(m.now)
	if !believed.Known {
		return "", false
	}
	truth, tolerance := c.run.Series(c.lane, b.Of).AsOf(m.now).Value, 0.0
	if !c.run.Unit(b.Of).IsCount() {
		tolerance = math.Abs(truth) / 10
	}
	wrong = believed.Wrong(truth, tolerance)
	if c.cached && believed.Read != nil && !b.Sampled { // show the count that it acted on, without its own writes since
		believed.Value -= float64(believed.Made)
		wrong = believed.Read.IsAnomaly()
	}
	return record.Value(believed.Value).Format(c.run.Unit(b.Of)), wrong
}

// drawBeliefs draws what a controller that reads no cache takes to be true.
func (c *controllerPanel) drawBeliefs(m *moment) {
	const each = 76
	r := c.frame.cache
	if len(c.lane.Loop.Watches) > 0 {
		r.W -= watchLane
	}
	x, y, width := r.X+padding, r.Y+50, r.W-2*padding
	b := Box{ID: cacheID, Parent: controllerID, Look: insetLook, Title: bold(titleSize, Ink).at(x, r.Y+20, "believes"), Description: "The controller reads no cache."}
	for _, belief := range c.beliefs {
		value, wrong := c.belief(m, belief)
		name, tone := c.run.Signal(belief.Of).Title(), Ink
		if wrong {
			tone, b.Believed = Alarm, true
		}
		b.Lines = appendText(b.Lines, plain(bodySize, Muted).line(x, y, width, name))
		b.Lines = appendText(b.Lines, bold(40, tone).line(x, y+34, width, cmp.Or(value, "?")))
		b.Description += " It believes that " + name + " is " + cmp.Or(value, "unknown") + "."
		y += each
	}
	if len(c.beliefs) == 0 {
		b.Title.Text = "sensor"
		b.Lines = plain(smallSize, Muted).paragraph(x, y, width, 3, cmp.Or(c.lane.Loop.Sensor, "none"))
		y += each
	}
	r.H = y - r.Y - 4
	b.Rect = r
	m.add(b)
}

func (c *controllerPanel) drawQueue(m *moment) {
	r := c.frame.queue
	x, width := r.X+padding, r.W-2*padding
	due, first := len(m.state.Waiting), ""
	var timer *record.Event
	for _, key := range m.state.Keys {
		if key.Due {
			due, first = due+1, cmp.Or(first, key.Name)
		} else if t := key.Timer; t != nil && (timer == nil || t.Wait-timer.Wait < timer.At-t.At) {
			timer = t
		}
	}
	if !m.recorded {
		due, first, timer = int(c.depth.AsOf(m.now).Value), "", nil
	}
	words, style := []string{"empty"}, plain(bodySize, Muted)
	switch {
	case due == 1 && first != "":
		words, style = []string{first + " is waiting", "1 waiting"}, plain(bodySize, Ink)
	case due > 0:
		words, style = []string{strconv.Itoa(due) + " waiting"}, bold(bodySize, Ink)
	case timer != nil && timer.Reason == record.Backoff:
		left := timeLeft(timer, m.now.At)
		words, style = []string{"backoff, retry in " + left, "retry in " + left}, bold(bodySize, Notice)
	case timer != nil:
		words = []string{"next in " + timeLeft(timer, m.now.At)}
	}
	m.add(Box{
		ID: queueID, Parent: controllerID, Rect: r, Look: insetLook, Title: bold(titleSize, Ink).at(x, r.Y+18, "queue"),
		Lines: appendText(nil, style.line(x, r.Y+44, width, words...)), Description: describe("queue", words[0]),
	})
	c.drawDots(m, queueID, r, due, due)
	m.Arrows = append(m.Arrows, Arrow{ID: "take", From: queueID, To: workersID, Path: []Point{{r.X + 30, r.bottom()}, {r.X + 30, c.frame.workers.Y}}, Tone: Muted, Width: thinArrow})
}

// timeLeft says how long a timer has to go, in whole seconds unless that is less than one.
func timeLeft(timer *record.Event, now record.Time) string {
	left := timer.Wait - (now - timer.At)
	if seconds := left.Seconds(); seconds > 1 && seconds < 1e9 {
		left = record.FromSeconds(math.Round(seconds))
	}
	return left.String()
}

// drawDots draws a row of dots at the top right of a box, of which the first few are filled.
func (c *controllerPanel) drawDots(m *moment, parent string, r Rect, dots, filled int) {
	const side, pitch, titleWidth = 14, 18, 100
	dots = min(dots, int(r.W-titleWidth-padding)/pitch)
	for i := range dots {
		look := Look{Tone: Muted, Border: 1.5, Radius: side / 2}
		if i < filled {
			look = Look{Tone: Calm, Fill: 1, Radius: side / 2}
		}
		m.add(Box{ID: parent + "/" + strconv.Itoa(i), Parent: parent, Rect: Rect{r.X + titleWidth + float64(i)*pitch, r.Y + 12, side, side}, Look: look})
	}
}

func (c *controllerPanel) drawWorkers(m *moment) {
	r := c.frame.workers
	x, width := r.X+padding, r.W-2*padding
	busy := slices.DeleteFunc(c.reconciles.at(m.now), func(s *stay[*record.Event]) bool { return s.item.Actor != m.state.Actor })
	workers := max(c.lane.Loop.Workers, len(busy), 1)
	words, style := []string{"idle"}, plain(bodySize, Ink)
	switch finish := m.state.Finish; {
	case m.state.Down != nil:
		words, style = []string{"stopped"}, plain(bodySize, Muted)
	case !m.recorded:
		words, style, busy = []string{record.Plural(workers, "worker")}, plain(bodySize, Muted), nil
	case m.state.Throttled != nil:
		words, style = []string{"rate limited"}, bold(bodySize, Notice)
	case len(busy) == 1:
		words = []string{"reconciling " + busy[0].item.Name, "reconciling"}
	case len(busy) > 1:
		words = []string{fmt.Sprintf("%d of %d busy", len(busy), workers)}
	case finish != nil && finish.Error != "":
		words, style = []string{"last reconcile failed"}, plain(bodySize, Notice)
	default:
		style.tone = Muted
	}
	b := Box{
		ID: workersID, Parent: controllerID, Rect: r, Look: insetLook, Title: bold(titleSize, Ink).at(x, r.Y+18, "workers"),
		Lines: appendText(nil, style.line(x, r.Y+46, width, words...)), Description: describe("workers", words[0]),
	}
	if c.cached && len(c.beliefs) > 0 {
		value, wrong := c.belief(m, c.beliefs[0])
		style = plain(bodySize, Muted)
		if wrong {
			style = bold(bodySize, Alarm)
		}
		if read := c.run.Signal(c.beliefs[0].Of).Title() + " " + value; value != "" {
			b.Lines = appendText(b.Lines, style.optional(x, r.Y+72, width, "last read: "+read, "read "+read))
		}
	}
	m.add(b)
	if m.recorded {
		c.drawDots(m, workersID, r, workers, len(busy))
	}
}

func (c *controllerPanel) drawOthers(m *moment) {
	r := c.frame.others
	r.H = otherHeight
	for i, name := range c.others[:min(len(c.others), mostOthers)] {
		x, width := r.X+padding, r.W-2*padding
		if i == mostOthers-1 && len(c.others) > mostOthers {
			m.add(Box{ID: "others/more", Rect: r, Title: plain(smallSize, Muted).at(x, r.midY(), strconv.Itoa(len(c.others)-i)+" more")})
			return
		}
		ref, condition := record.ProcessRef(name), conditionOf(c.processes[name], m.now)
		b := Box{
			ID: idOf(ref), Rect: r, Look: panelLook(condition.Health), Health: condition.Health, Leads: condition.Leads,
			Title: bold(smallSize, Ink).line(x, r.midY(), width, name), Description: describe("controller "+name, condition.Words()), Target: targetOf(ref),
		}
		b.Radius = 8
		state, used := cmp.Or(condition.Role, condition.State), b.Title.Width()+padding
		if condition.Leads {
			state = "leader"
		}
		b.Lines = appendText(nil, flushRight(plain(smallSize, toneOf(condition.Health, Muted)).optional(x+used, r.midY(), width-used, state), width-used))
		m.add(b)
		r.Y += otherHeight + cellGap
	}
}
