package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// ribbon is the status of a topic or an alert over time.
type ribbon struct {
	lane  *record.Lane
	name  string
	alert bool
	// roster is true if the ribbon lists the active processes.
	roster bool
	// overflows lets the label of any segment go beside it. Otherwise only the label of a bad segment may.
	overflows bool
	segments  []segment
}

// segment is an interval in which a topic had one status.
type segment struct {
	stretch
	text     string
	severity severity
	// brief, if not empty, is used when text does not fit.
	brief string
	// soleCopy is the number, from 1, of the only active process, or 0.
	soleCopy int
	// idle is true if no process was active.
	idle bool
}

type severity int

const (
	severityNormal severity = iota
	severityWarning
	severityBad
)

// ribbons returns a ribbon for each of a lane's topics and alerts, in the time range shown.
func (f *figure) ribbons(l *record.Lane) (all []ribbon) {
	add := func(r *ribbon, from, to record.Time, text string, m severity) {
		if s := within(l, from, to); s.To > s.From && f.shows(s.From, s.To) {
			r.segments = append(r.segments, segment{stretch: s, text: text, severity: m})
		}
	}
	for _, topic := range l.Topics() {
		r := ribbon{lane: l, name: topic.Name(), roster: f.run.Signal(topic.Name()).Roster}
		for i, s := range topic {
			to, m := record.Never, severityNormal
			if i+1 < len(topic) {
				to = topic[i+1].At
			}
			if s.Bad {
				m = severityBad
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
			add(&r, s.From, min(s.Fired, s.To), "pending", severityWarning)
			add(&r, s.Fired, s.To, "fired at "+f.run.When(s.Fired), severityBad)
		}
		all = append(all, r)
	}
	return all
}

func (r ribbon) isTroubled() bool {
	return slices.ContainsFunc(r.segments, func(s segment) bool { return s.severity == severityBad })
}

// drawStatusRow draws a ribbon as a row of a timeline.
func (t *tracks) drawStatusRow(r ribbon, b scene.Box) {
	pen, st := t.penFor(r.lane), t.plain(min(bodySize, 0.78*b.Height()), t.ink.Muted)
	t.rowName(pen, st, b.Centre().Y, r.name)
	t.drawSegments(r, t.axis, inset(b), "")
	if r.alert && r.segments == nil {
		st = t.plain(min(smallSize, 0.62*b.Height()), t.faint(0.45))
		pen.From(record.Never).Place(st, "silent", t.room, []scene.Spot{scene.Left.At(b.Left+16, b.Centre().Y)})
	}
}

// mostRibbons returns how many ribbons one lane of a timeline has room for.
func (f *figure) mostRibbons() int { return max(6/len(f.lanes), 1) }

// troubles returns a ribbon for each of a lane's topics that was ever bad, with only its bad intervals. A ribbon of
// several copies of the controller is kept whole.
func (f *figure) troubles(l *record.Lane) (troubles []ribbon) {
	for _, r := range f.ribbons(l) {
		if r.roster && f.hasCopies() {
			r = r.activeCopies()
			if len(r.segments) != 1 || r.segments[0].severity != severityNormal || len(l.Loop.Copies) > 0 { // unless its only copy acted throughout
				troubles = append(troubles, r)
			}
			continue
		}
		r.segments = r.badSegments()
		for i := range r.segments {
			if s := &r.segments[i]; r.alert {
				s.brief, s.text = r.name+" "+s.text, "alert “"+r.name+"” "+s.text
			} else {
				s.brief, s.text = s.text, r.name+": "+s.text
			}
		}
		if len(r.segments) > 0 {
			troubles = append(troubles, r)
		}
	}
	return troubles
}

func (r ribbon) badSegments() []segment {
	return slices.DeleteFunc(slices.Clone(r.segments), func(s segment) bool { return s.severity != severityBad })
}

// drawTroubles takes a strip from the top of a panel for each of its lanes' troubles. A grey lane has only
// its alerts and its copies. If there is too little room, each lane's topics share one strip.
func (p *panel) drawTroubles() {
	const least, most = 26, 38
	var troubles, byLane []ribbon
	for _, l := range p.unlike {
		own := ribbon{lane: l}
		for _, r := range p.troubles(l) {
			if !r.alert && !r.roster && !p.isHighlighted(l) {
				continue
			}
			troubles, own.segments = append(troubles, r), append(own.segments, r.badSegments()...)
		}
		if len(own.segments) > 0 {
			byLane = append(byLane, own.withoutOverlap())
		}
	}
	room := max(int(0.36*p.box.Height()/least), 1)
	if len(troubles) > room {
		troubles = byLane[:min(len(byLane), room)]
	}
	height := min(max(0.3*p.box.Height()/float64(len(troubles)), least), most)
	for _, r := range troubles {
		prefix := ""
		if len(p.unlike) > 1 {
			prefix = r.lane.Name + ", "
		}
		if !r.alert && !r.roster {
			r.segments = p.joinNarrow(r.segments)
		}
		p.drawSegments(r, p.axis, scene.Box{Left: p.box.Left, Top: p.box.Top, Right: p.box.Right, Bottom: p.box.Top + height - 3}, prefix)
		p.box.Top += height
	}
}

// joinNarrow joins a row of touching segments that have no room for their words to the segment that ends the row, so
// that no empty cells are drawn. The label says by when its words were true.
func (p *panel) joinNarrow(segments []segment) (joined []segment) {
	st := p.plain(leastSize, p.ink.Ink)
	width := func(from, to record.Time) float64 { return p.axis.X(min(to, p.To)) - p.axis.X(max(from, p.From)) }
	first := 0
	for i, s := range segments {
		touches := i+1 < len(segments) && segments[i+1].From == s.To
		if touches && width(s.From, s.To) < st.Measure(cmp.Or(s.brief, s.text))+2*segmentPad {
			continue
		}
		if i-first < 2 || width(segments[first].From, s.From) < 5*st.Size {
			joined = append(joined, segments[first:i+1]...)
		} else {
			by := " by " + p.run.When(s.From)
			s.From, s.text, s.brief = segments[first].From, s.text+by, cmp.Or(s.brief, s.text)+by
			joined = append(joined, s)
		}
		first = i + 1
	}
	return joined
}

// withoutOverlap sorts the segments of several topics, and ends each segment where the next begins.
func (r ribbon) withoutOverlap() ribbon {
	r.segments = slices.SortedStableFunc(slices.Values(r.segments), func(a, b segment) int { return cmp.Compare(a.From, b.From) })
	for i := 1; i < len(r.segments); i++ {
		if before := &r.segments[i-1]; before.To > r.segments[i].From {
			before.To, r.segments[i].To = r.segments[i].From, max(before.To, r.segments[i].To)
		}
	}
	return r
}

func (c *laneTracks) statusTracks() (all []track) {
	for _, r := range keep(c.ribbons(c.lane), c.mostRibbons(), ribbon.isTroubled) {
		wanted := priorityLow
		if r.isTroubled() {
			wanted = priorityHigh
		}
		all = append(all, track{28, 44, wanted, func(b scene.Box) { c.drawStatusRow(r, b) }})
	}
	return all
}
