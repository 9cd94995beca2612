package plots

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// ribbon is a topic over time, or an alert.
type ribbon struct {
	lane  *record.Lane
	name  string
	alert bool
	spans []span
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
		r := ribbon{lane: l, name: topic.Name()}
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
		for _, s := range a.Spells {
			add(&r, s.From, min(s.Fired, s.To), "pending", brewing)
			add(&r, s.Fired, s.To, "fired at "+f.run.When(s.Fired), amiss)
		}
		all = append(all, r)
	}
	return all
}

// counted sums up a list of the lane's processes ("2 acting"), and returns "" for other words.
func (r ribbon) counted(text string) string {
	names := strings.Split(text, ", ")
	if len(names) < 2 || slices.ContainsFunc(names, func(name string) bool { return !r.lane.Owns(name) || strings.Contains(name, " ") }) {
		return ""
	}
	return strconv.Itoa(len(names)) + " " + r.name
}

func (r ribbon) isTroubled() bool {
	return slices.ContainsFunc(r.spans, func(s span) bool { return s.mood == amiss })
}

// mostTroubled keeps so many, the troubled ones first, in their order.
func mostTroubled(all []ribbon, most int) []ribbon {
	for i := len(all) - 1; i >= 0 && len(all) > most; i-- {
		if !all[i].isTroubled() {
			all = slices.Delete(all, i, i+1)
		}
	}
	return all[:min(len(all), most)]
}

func (f *figure) moodInk(m mood) scene.Ink {
	switch m {
	case amiss:
		return scene.Ink{Fill: f.ink.Tint(f.ink.Alarm, 0.2), Stroke: f.ink.Alarm, Width: 2}
	case brewing:
		return scene.Ink{Fill: f.ink.Tint(f.ink.Notice, 0.15), Stroke: f.ink.Notice, Width: 1.5, Dash: []float64{4, 3}}
	default:
		return scene.Ink{Fill: f.faint(0.07), Stroke: f.faint(0.3), Width: 1}
	}
}

// merged joins the spans of one mood that are too short to tell apart, under the words
// of the longest. A bad one is drawn last, so that its least width is not covered.
func merged(spans []span, grain record.Time) []span {
	var byMood [amiss + 1][]span
	var longest [amiss + 1]record.Time
	for _, s := range spans {
		own, length := byMood[s.mood], s.To-s.From
		if n := len(own) - 1; n >= 0 && s.From-own[n].To < grain/2 && min(length, own[n].To-own[n].From) < grain {
			if own[n].To = s.To; length > longest[s.mood] {
				own[n].text, own[n].brief, longest[s.mood] = s.text, s.brief, length
			}
		} else {
			byMood[s.mood], longest[s.mood] = append(own, s), length
		}
	}
	return slices.Concat(byMood[:]...)
}

// drawSpans fills a box with spans, and writes each one's words in it or, if it is bad
// and they do not fit, beside it. Words between two spans would seem to be about the
// gap, so only a span too narrow for any has them there.
func (f *figure) drawSpans(r ribbon, axis *scene.Axis, b scene.Box, prefix string) {
	const pad = 8
	pen, st := f.penFor(r.lane), f.plain(min(smallSize, 0.78*b.Height()), f.ink.Ink)
	spans := merged(r.spans, axis.Span(6))
	for _, s := range spans {
		pen.From(s.From).As(scene.Backdrop).Along(axis).Named("standing "+r.name).Rect(f.spanInk(r, s), band(axis, s.stretch, b.Top, b.Bottom))
	}
	for _, s := range slices.Backward(spans[max(len(spans)-40, 0):]) {
		bar, text, y := band(axis, s.stretch, b.Top, b.Bottom), prefix+s.text, b.Centre().Y
		bar.Left, bar.Right = max(bar.Left, b.Left), min(bar.Right, b.Right)
		spots, free := []scene.Spot{{Point: scene.Pt(bar.Left+pad, y)}}, between(spans, s, axis)
		room, width := bar.Width()-2*pad, st.Measure(text)
		narrow := room < 5*st.Size
		switch {
		case width <= room:
		case s.brief != "" && st.Measure(prefix+s.brief) <= room:
			text = prefix + s.brief
		case s.brief != "" && r.name == record.Acting && st.Measure(s.brief) <= room: // its neighbours name the lane
			text = s.brief
		case s.mood == amiss && width <= free.Right-bar.Right-2*pad && (narrow || free.Right == axis.Right):
			spots[0].X = bar.Right + pad
		case s.mood == amiss && width <= bar.Left-free.Left-2*pad && (narrow || free.Left == axis.Left):
			spots[0] = scene.Spot{Point: scene.Pt(bar.Left-pad, y), Align: scene.Right}
		case !narrow:
			text = st.Fit(text, room)
		default:
			continue
		}
		own := st
		if s.mood == amiss {
			own.Color = f.ink.Alarm
		}
		pen.From(s.From).Named("standing").Place(own, text, b.Grow(6), spots)
	}
}

// between returns how far the words of a span may reach to either side, short of the next that is not fine or is a copy's shift.
func between(spans []span, s span, axis *scene.Axis) scene.Box {
	free := scene.Box{Left: axis.Left, Right: axis.Right}
	for _, other := range spans {
		if taken := other.mood != fine || other.alone > 0; taken && other.From >= s.To {
			free.Right = min(free.Right, axis.X(other.From))
		} else if taken && other.To <= s.From {
			free.Left = max(free.Left, axis.X(other.To))
		}
	}
	return free
}

// standing draws a ribbon as a row of a timeline.
func (t *tracks) standing(r ribbon, b scene.Box) {
	pen, st := t.penFor(r.lane), t.plain(min(bodySize, 0.78*b.Height()), t.ink.Muted)
	t.rowName(pen, st, b.Centre().Y, r.name)
	t.drawSpans(r, t.axis, inset(b), "")
	if r.alert && r.spans == nil {
		st = t.plain(min(smallSize, 0.62*b.Height()), t.faint(0.45))
		pen.From(record.Never).Place(st, "silent", t.room, []scene.Spot{{Point: scene.Pt(b.Left+16, b.Centre().Y)}})
	}
}

// mostRibbons is how many a lane of a timeline has room for.
func (f *figure) mostRibbons() int { return max(6/len(f.lanes), 1) }

func (c *cluster) standingTracks() (all []track) {
	for _, r := range mostTroubled(c.ribbons(c.lane), c.mostRibbons()) {
		wanted := handy
		if r.isTroubled() {
			wanted = essential
		}
		all = append(all, track{28, 44, wanted, func(b scene.Box) { c.standing(r, b) }})
	}
	return all
}

// drawTroubles takes a strip from the top of a panel for each topic that was ever bad in
// one of its lanes, and marks when. If there is too little room, a lane's share one.
func (p *panel) drawTroubles() {
	const least, most = 26, 38
	var troubles, byLane []ribbon
	for _, s := range p.strands {
		own := ribbon{lane: s.Lane}
		for _, r := range p.ribbons(s.Lane) {
			if r.name == record.Acting && !r.alert && p.hasCopies() {
				if r = r.shifts(); len(r.spans) == 1 && r.spans[0].mood == fine && len(s.Loop.Copies) == 0 {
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
					r.spans[i].brief = r.counted(r.spans[i].text)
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
