package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// ribbon is a topic over time, or an alert.
type ribbon struct {
	lane  *record.Lane
	name  string
	alert bool
	// roster means that it lists the processes which act.
	roster bool
	// overflows lets the words of any span go beside it, and not only those of one that is amiss.
	overflows bool
	spans     []span
}

// span is a stretch in which a topic stood one way.
type span struct {
	stretch
	text string
	mood mood
	// brief, if not empty, is for when the text does not fit.
	brief string
	// alone is the number, from 1, of the one process that acted in it, or 0.
	alone int
	// idle means that none did.
	idle bool
}

type mood int

const (
	fine mood = iota
	brewing
	amiss
)

// ribbons returns a lane's topics in the times shown, with each alert as one.
func (f *figure) ribbons(l *record.Lane) (all []ribbon) {
	add := func(r *ribbon, from, to record.Time, text string, m mood) {
		if s := within(l, from, to); s.To > s.From && f.shows(s.From, s.To) {
			r.spans = append(r.spans, span{stretch: s, text: text, mood: m})
		}
	}
	for _, topic := range l.Topics() {
		r := ribbon{lane: l, name: topic.Name(), roster: f.run.Signal(topic.Name()).Roster}
		for i, s := range topic {
			to, m := record.Never, fine
			if i+1 < len(topic) {
				to = topic[i+1].At
			}
			if s.Bad {
				m = amiss
			}
			add(&r, s.At, to, s.Text, m)
		}
		if r.name != record.AlertsTopic {
			all = append(all, r)
		}
	}
	for i, a := range l.Alerts {
		r := ribbon{lane: l, name: f.run.Alerts[i].Name, alert: true}
		for _, s := range a.Periods {
			add(&r, s.From, min(s.Fired, s.To), "pending", brewing)
			add(&r, s.Fired, s.To, "fired at "+f.run.When(s.Fired), amiss)
		}
		all = append(all, r)
	}
	return all
}

func (r ribbon) isTroubled() bool {
	return slices.ContainsFunc(r.spans, func(s span) bool { return s.mood == amiss })
}

// standing draws a ribbon as a row of a timeline.
func (t *tracks) standing(r ribbon, b scene.Box) {
	pen, st := t.penFor(r.lane), t.plain(min(bodySize, 0.78*b.Height()), t.ink.Muted)
	t.rowName(pen, st, b.Centre().Y, r.name)
	t.drawSpans(r, t.axis, inset(b), "")
	if r.alert && r.spans == nil {
		st = t.plain(min(smallSize, 0.62*b.Height()), t.faint(0.45))
		pen.From(record.Never).Place(st, "silent", t.room, []scene.Spot{scene.Left.At(b.Left+16, b.Centre().Y)})
	}
}

// mostRibbons is how many a lane of a timeline has room for.
func (f *figure) mostRibbons() int { return max(6/len(f.lanes), 1) }

// drawTroubles takes a strip from the top of a panel for each topic that was ever bad in
// one of its lanes, and marks when. If there is too little room, a lane's share one.
func (p *panel) drawTroubles() {
	const least, most = 26, 38
	var troubles, byLane []ribbon
	for _, s := range p.strands {
		own := ribbon{lane: s.Lane}
		for _, r := range p.ribbons(s.Lane) {
			if r.roster && p.hasCopies() {
				r = r.shifts()
				if len(r.spans) == 1 && r.spans[0].mood == fine && len(s.Loop.Copies) == 0 {
					continue // its only copy acted throughout
				}
				troubles, own.spans = append(troubles, r), append(own.spans, slices.DeleteFunc(slices.Clone(r.spans), func(s span) bool { return s.mood != amiss })...)
				continue
			}
			r.spans = slices.DeleteFunc(r.spans, func(s span) bool { return s.mood != amiss })
			for i := range r.spans {
				if r.alert {
					r.spans[i].text = r.name + " " + r.spans[i].text
				} else {
					r.spans[i].brief = r.spans[i].text
					r.spans[i].text = r.name + ": " + r.spans[i].text
				}
			}
			if len(r.spans) > 0 {
				troubles, own.spans = append(troubles, r), append(own.spans, r.spans...)
			}
		}
		if own.spans != nil {
			byLane = append(byLane, own.inTurn())
		}
	}
	room := max(int(0.36*p.box.Height()/least), 1)
	if len(troubles) > room {
		troubles = byLane[:min(len(byLane), room)]
	}
	height := min(max(0.3*p.box.Height()/float64(len(troubles)), least), most)
	for _, r := range troubles {
		prefix := ""
		if len(p.strands) > 1 {
			prefix = r.lane.Name + ", "
		}
		p.drawSpans(r, p.axis, scene.Box{Left: p.box.Left, Top: p.box.Top, Right: p.box.Right, Bottom: p.box.Top + height - 3}, prefix)
		p.box.Top += height
	}
}

// inTurn has each span of several topics last only until the next begins.
func (r ribbon) inTurn() ribbon {
	r.spans = slices.SortedStableFunc(slices.Values(r.spans), func(a, b span) int { return cmp.Compare(a.From, b.From) })
	for i := 1; i < len(r.spans); i++ {
		if before := &r.spans[i-1]; before.To > r.spans[i].From {
			before.To, r.spans[i].To = r.spans[i].From, max(before.To, r.spans[i].To)
		}
	}
	return r
}

func (c *board) standingTracks() (all []track) {
	for _, r := range keep(c.ribbons(c.lane), c.mostRibbons(), ribbon.isTroubled) {
		wanted := handy
		if r.isTroubled() {
			wanted = essential
		}
		all = append(all, track{28, 44, wanted, func(b scene.Box) { c.standing(r, b) }})
	}
	return all
}
