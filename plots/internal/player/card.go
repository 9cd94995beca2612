package player

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// card is one lane on the page.
type card struct {
	Name   string       `json:"name"`
	Type   string       `json:"type"`
	Color  string       `json:"color"`
	Marker theme.Marker `json:"marker"`
	Dash   []float64    `json:"dash,omitempty"`

	Gauges []gauge `json:"gauges"`
	// Decision is the text of the controller's latest calculation, if it records any.
	Decision  track[string] `json:"decision,omitempty"`
	Standings []statusRow   `json:"standings,omitempty"`
	Flags     track[[]flag] `json:"flags"`

	Picture *picture `json:"picture,omitempty"`
	// Values are parallel to the page's Metrics.
	Values []string `json:"values,omitempty"`

	// Charts are parallel to the page's Axes.
	Charts []chart `json:"charts"`
	Bands  []band  `json:"bands,omitempty"`
	Marks  []mark  `json:"marks,omitempty"`

	Caption track[caption] `json:"caption"`
	Summary summary        `json:"summary"`
	Events  []event        `json:"events,omitempty"`
	// Omitted tells the reader what the list of events lacks.
	Omitted string `json:"omitted,omitempty"`
}

// summary is the lane's verdict and sentence, which are shown from its end on.
type summary struct {
	From    int            `json:"from"`
	Verdict record.Verdict `json:"verdict"`
	Mark    string         `json:"mark"`
	Text    string         `json:"text"`
	at      record.Time
}

// caption is what happened in a lane at the latest step, if anything did.
type caption struct {
	Time string `json:"time,omitempty"`
	Text string `json:"text,omitempty"`
}

// statusRow is a row that shows a topic's status in a few words.
type statusRow struct {
	Topic  string        `json:"topic"`
	Phrase track[phrase] `json:"phrase"`
}

type phrase struct {
	Text string `json:"text"`
	Tone tone   `json:"tone,omitempty"`
}

// flag is something that is wrong at the moment.
type flag struct {
	Text   string `json:"text"`
	Detail string `json:"detail,omitempty"`
	Tone   tone   `json:"tone"`
}

// newCard returns a card with the fields that do not depend on the page's instants.
func newCard(l *laneData, moments []diagnosis.Moment, o Options) card {
	look := o.Theme.Lane(l.Position)
	c := card{Name: l.Name, Type: l.Type, Color: theme.Hex(look.Color), Marker: look.Marker, Dash: look.Dash}

	c.Summary = summary{Verdict: l.Summary.Verdict, at: max(min(l.End, o.To), o.From)}
	text := cmp.Or(l.Summary.String(), l.Stopped)
	if o.To < min(l.End, l.run.Horizon()) {
		text = "over the whole run: " + text
	}
	c.Summary.Mark, c.Summary.Text = l.Summary.Verdict.Mark(), text+"."

	var total int
	c.Events, total = listEvents(l.Lane, moments, o, min(share(maxEvents, l.run), maxListed))
	listed := len(c.Events)
	switch {
	case total == 0:
		c.Omitted = "No events."
	case l.AbridgedFrom != 0 && l.AbridgedFrom < o.To:
		c.Omitted = fmt.Sprintf("Lists %d events. From %s on, only the causes of findings were recorded.", listed, l.run.When(l.AbridgedFrom))
	case listed < total:
		c.Omitted = fmt.Sprintf("Lists %d of %d events.", listed, total)
	}
	if o.Moment != nil {
		past := sort.Search(listed, func(i int) bool { return c.Events[i].at > o.Moment.At })
		c.Events = c.Events[max(past-recentEvents, 0):min(past+recentEvents, listed)]
	}
	for i := range c.Events {
		c.Events[i].describe(l)
	}
	return c
}

// fill reads the lane at every instant.
func (c *card) fill(l *laneData, gauges gaugeChoice) {
	in := l.schedule.in
	// A time after the last instant gets an index that the cursor never reaches.
	c.Summary.From, _ = slices.BinarySearch(in, c.Summary.at)
	for i := range c.Events {
		c.Events[i].From, _ = slices.BinarySearch(in, c.Events[i].at)
	}
	for _, g := range gauges.large {
		c.Gauges = append(c.Gauges, g.gauge(l))
	}
	for _, s := range gauges.small {
		c.Standings = append(c.Standings, statusRow{s.Title(), sample(l.schedule, func(t record.Time) phrase { return l.signalPhrase(s, t) })})
	}
	if l.run.IsFleet() {
		c.Standings = append(c.Standings, statusRow{"slowest", sample(l.schedule, l.slowest)})
	}
	c.Decision = decisions(l)
	c.Standings = append(c.Standings, statusRows(l)...)
	c.Flags = sampleFunc(l.schedule, slices.Equal, func(t record.Time) []flag {
		return slices.Concat(l.obstacles(t), l.unrecorded(t), l.staleSetpoint(t), l.violations(t))
	})
}

func captions(r *record.Recording, stops []diagnosis.Stop, lane int, in instants) track[caption] {
	var latest caption
	next := 0
	return sample(everyInstant(in), func(t record.Time) caption {
		for ; next < len(stops) && stops[next].At <= t; next++ {
			latest = caption{}
			if m := stops[next].Captions[lane]; m.Text != "" {
				latest = caption{Time: r.Stamp(m.At), Text: m.Text}
			}
		}
		return latest
	})
}

// decisions returns the text of the controller's latest decision at each instant, or nil if its decisions have no
// terms.
func decisions(l *laneData) track[string] {
	var all []*record.Event
	for i := range l.Events {
		if e := &l.Events[i]; e.Type == record.Decide && e.DecisionTerms != nil && l.Owns(e.Actor) {
			all = append(all, e)
		}
	}
	if all == nil {
		return nil
	}
	return sample(l.schedule, func(t record.Time) string {
		t = min(t, l.End)
		n := sort.Search(len(all), func(i int) bool { return all[i].At > t })
		// A long lane leaves decisions out, so an old one need not be the latest.
		if n == 0 || l.Loop.Period > 0 && t-all[n-1].At > 2*l.Loop.Period {
			return ""
		}
		return all[n-1].Text
	})
}

// statusRows returns a row for every topic of the run, even those that the lane lacks, so that the cards line up.
func statusRows(l *laneData) (rows []statusRow) {
	topics := l.Topics()
	for _, name := range l.run.TopicNames() {
		i := slices.IndexFunc(topics, func(t record.Topic) bool { return t.Name() == name })
		rows = append(rows, statusRow{name, sample(l.schedule, func(t record.Time) phrase {
			if i < 0 {
				return phrase{}
			}
			now, stands := topics[i].At(t, record.EndOf(t).After)
			switch {
			case !stands:
				return phrase{}
			case now.Bad:
				return phrase{now.Text, bad}
			default:
				return phrase{Text: now.Text}
			}
		})})
	}
	return rows
}

// slowest describes the progress of a fleet's slowest cluster.
func (l *laneData) slowest(t record.Time) phrase {
	if l.Fleet == nil || l.Fleet.Slowest == nil || t < l.Fleet.Slowest.From {
		return phrase{}
	}
	s := l.Fleet.Slowest
	if t >= s.To {
		return phrase{Text: s.Cluster + " took " + (s.To - s.From).String()}
	}
	return phrase{s.Cluster + " is off its spec", warning}
}

// obstacles returns a flag for each active span that has a text.
func (l *laneData) obstacles(t record.Time) (flags []flag) {
	for i := range l.spans {
		if s := &l.spans[i]; s.Text != "" && s.Holds(record.EndOf(min(t, l.End))) {
			flags = append(flags, flag{Text: s.Text, Tone: toneOf(s.Health)})
		}
	}
	return flags
}

// unrecorded returns a flag once the recording has no more room for entities.
func (l *laneData) unrecorded(t record.Time) []flag {
	if min(t, l.End) <= l.EntitiesEnd() {
		return nil
	}
	return []flag{{Text: "only signals were recorded after " + l.run.When(l.EntitiesEnd()), Tone: warning}}
}

// staleSetpoint returns a flag if the controller's belief about its setpoint is wrong.
func (l *laneData) staleSetpoint(t record.Time) []flag {
	name := l.Loop.Setpoint
	belief := l.belief(name)
	if belief == nil {
		return nil
	}
	believed := belief.At(record.EndOf(t))
	if !believed.Wrong(l.value(name, t), 0) {
		return nil
	}
	return []flag{{Text: fmt.Sprintf("believes %s is %s", name, format(l.run.Signal(name), believed.Value)), Tone: bad}}
}

func (l *laneData) violations(t record.Time) (flags []flag) {
	for _, v := range l.Violations {
		if v.At <= t {
			flags = append(flags, flag{"✕ " + v.Invariant, v.Detail, bad})
		}
	}
	return flags
}

func toneOf(h record.Health) tone {
	switch h {
	case record.Critical:
		return bad
	case record.Warning:
		return warning
	default:
		return ""
	}
}
