package cluster

import (
	"math"
	"sort"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// Size is the size of a picture.
type Size struct{ Width, Height float64 }

// The sizes of a picture. Two of Half fit side by side on a slide, and one of Wide fills it.
var (
	Half = Size{880, 790}
	Wide = Size{1500, 664}
)

// View is the layout of one lane. Things keep their places for the whole run.
type View struct {
	run  *record.Recording
	lane *record.Lane
	size Size

	// A lane has either a block diagram or all the rest.
	diagram    *blockDiagram
	replay     *replay.Replay
	frame      frame
	controller *controllerPanel
	objects    *objectTable
	plant      *plantColumn
	messages   *messages
}

// frame holds the places of the large boxes.
type frame struct {
	controller, cache, queue, workers Rect
	// others are the controller's other processes, and the controllers alongside it.
	others        Rect
	server, plant Rect
}

// New lays a lane out at the size [Half].
func New(r *record.Recording, l *record.Lane) *View { return NewSized(r, l, Half) }

// NewSized lays a lane out at the size [Half] or [Wide].
func NewSized(r *record.Recording, l *record.Lane, size Size) *View {
	v := &View{run: r, lane: l, size: size}
	if l.Loop.Transfer != nil {
		v.diagram = newBlockDiagram(v)
		return v
	}
	v.replay = replay.New(l)
	v.frame = newFrame(size, len(otherProcesses(l)))
	v.controller = newControllerPanel(v)
	v.objects = newObjectTable(v)
	v.plant = newPlantColumn(v)
	v.messages = newMessages(v)
	return v
}

func newFrame(size Size, others int) (f frame) {
	const edge, top, queueHeight, workersHeight, arrowGap = 3, 104, 62, 92, 34
	spare := max(size.Width-Half.Width, 0)
	width, gap, plantGap := 216+math.Floor(spare*0.22), 26+math.Floor(spare*0.05), 62+math.Floor(spare*0.04)
	othersHeight := float64(min(others, mostOthers)) * (otherHeight + cellGap)
	f.controller = Rect{edge, edge, width, size.Height - 2*edge - othersHeight}
	f.others = Rect{edge, f.controller.bottom() + cellGap, width, othersHeight - cellGap}
	x, inner := f.controller.X+padding, width-2*padding
	f.workers = Rect{x, f.controller.bottom() - padding - workersHeight, inner, workersHeight}
	f.queue = Rect{x, f.workers.Y - 24 - queueHeight, inner, queueHeight}
	f.cache = Rect{x, top, inner, f.queue.Y - arrowGap - top}
	f.server = Rect{f.controller.right() + gap, top, inner, f.cache.H}
	left := f.server.right() + plantGap
	f.plant = Rect{left, edge, size.Width - edge - left, size.Height - edge - 14}
	return f
}

// moment is a picture while it is being made.
type moment struct {
	Picture
	now   record.Instant
	state replay.State
	// recorded is false if the recording has no events for this instant.
	recorded bool
	// cards holds the place of each entity that is shown.
	cards map[record.Ref]card
}

func (m *moment) add(b Box) { m.Boxes = append(m.Boxes, b) }

// At returns the picture of an instant. After the lane's end, that is the picture of its end.
func (v *View) At(now record.Instant) Picture {
	l := v.lane
	if now.At > l.End {
		now = record.EndOf(l.End)
	}
	first := sort.Search(len(l.Events), func(i int) bool { return l.Events[i].At >= now.At })
	last := sort.Search(len(l.Events), func(i int) bool { return l.Events[i].At > now.At })
	now.After = record.ID(min(max(int(now.After), first), last))

	m := &moment{Picture: Picture{Width: v.size.Width, Height: v.size.Height, Boxes: make([]Box, 0, 40)}, now: now}
	if v.diagram != nil {
		v.diagram.draw(m)
		return m.Picture
	}
	m.state = v.replay.Seek(replay.Cursor{At: now.At, Done: int(now.After) - first})
	m.recorded = (l.AbridgedFrom == 0 || now.At < l.AbridgedFrom) && (l.Fleet == nil || !l.Fleet.Abridged)
	m.cards = map[record.Ref]card{}
	v.controller.draw(m)
	v.objects.draw(m)
	v.plant.draw(m)
	v.messages.draw(m)
	return m.Picture
}

// conditionOf returns the condition of an entity that may be nil.
func conditionOf(e *record.Entity, now record.Instant) record.Condition {
	if e == nil {
		return record.Condition{}
	}
	return e.At(now).Condition
}

func targetOf(ref record.Ref) *Target { return &Target{Kind: ref.Kind, Name: ref.Name} }

// toneOf returns the tone of a level of health, given the tone of a healthy thing.
func toneOf(h record.Health, healthy Tone) Tone {
	switch h {
	case record.Critical:
		return Alarm
	case record.Warning:
		return Notice
	default:
		return healthy
	}
}

// panelLook is the look of a box that holds other boxes.
func panelLook(h record.Health) Look {
	if h == record.Healthy {
		return Look{Tone: Muted, Fill: 0.09, Radius: 12}
	}
	return Look{Tone: toneOf(h, Ink), Fill: 0.09, Border: 2.5, Radius: 12}
}

// insetLook is the look of a part of a panel.
var insetLook = Look{Tone: Paper, Fill: 1, Radius: 8}

// describe joins a name and what is said of it.
func describe(name, words string) string {
	if words == "" {
		return name
	}
	return name + ": " + words
}
