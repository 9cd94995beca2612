package player

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// What a page may hold. The limits on instants and events are over all its lanes.
const (
	maxSteps    = 60
	maxFirings  = 200
	maxInstants = 1200
	maxEvents   = 2400
	// maxRound is how many round times the cursor can stop at, so that it moves smoothly between steps.
	maxRound = 250
	// minShare is the smallest share of a limit that a lane gets, however many lanes there are.
	minShare = 50
	// maxListed is how many events one lane lists, and recentEvents how many it lists if only one moment is shown.
	maxListed    = 300
	recentEvents = 20
)

// burst is the longest time that several moments may span and still be one step. It covers a reconcile and its
// writes, which a presenter would not want to click through one by one.
const burst = record.Time(50 * time.Millisecond)

// pageData is all the data that the page's script receives. data.d.ts declares its types for the script.
type pageData struct {
	Title string `json:"title"`
	About string `json:"about"`
	// Lesson is the lesson as HTML. The data in a page leaves it out, because the page has it already.
	Lesson *string `json:"lesson,omitempty"`
	// From and To are the ends of the time axis.
	From record.Time `json:"from"`
	To   record.Time `json:"to"`
	// Partial means that the data is of one moment, and has the pictures of only some lanes.
	Partial bool `json:"partial,omitempty"`
	// Seconds are the instants at which the cursor can rest, and Times their readings on the clock.
	Seconds instants `json:"seconds"`
	Times   []string `json:"times"`
	// Steps are indexes of instants. They rise from the first to the last.
	Steps      []int         `json:"steps"`
	Cue        track[cue]    `json:"cue"`
	Marks      []mark        `json:"marks,omitempty"`
	Ticks      []tick        `json:"ticks"`
	ChartTicks []tick        `json:"chartTicks"`
	Axes       []axis        `json:"axes"`
	Legend     []legendEntry `json:"legend"`
	Lanes      []card        `json:"lanes"`
	Metrics    []metric      `json:"metrics,omitempty"`
	Atlas      *atlas        `json:"atlas"`
}

// laneData is a lane, with the data that is computed from it once.
type laneData struct {
	*record.Lane
	run       *record.Recording
	diagnosis *diagnosis.Diagnosis
	spans     []record.Span
	named     map[string]*record.Entity
	beliefs   map[string]*record.Belief
	// schedule is set once the instants of the page are chosen.
	schedule schedule
}

func newLaneData(r *record.Recording, l *record.Lane) *laneData {
	s := &laneData{Lane: l, run: r, diagnosis: diagnosis.Of(r, l), spans: r.Spans(l), named: map[string]*record.Entity{}, beliefs: map[string]*record.Belief{}}
	for i := range l.Entities {
		s.named[l.Entities[i].Name] = &l.Entities[i]
	}
	return s
}

// belief returns the controller's belief about a signal, or nil.
func (l *laneData) belief(signal string) *record.Belief {
	b, known := l.beliefs[signal]
	if !known {
		b = l.run.Belief(l.Lane, signal)
		l.beliefs[signal] = b
	}
	return b
}

func newPageData(r *record.Recording, o Options) pageData {
	s := pageData{Title: o.Title, From: o.From, To: o.To, Partial: o.Moment != nil, Atlas: newAtlas(), About: about(r, o), Ticks: timeTicks(r.Clock, o, 7), ChartTicks: timeTicks(r.Clock, o, 4)}
	if r.Start != nil { // a time of day is twice as long as 30s
		s.Ticks, s.ChartTicks = timeTicks(r.Clock, o, 4), timeTicks(r.Clock, o, 3)
	}
	var lanes []*record.Lane
	var sources []*laneData
	var moments [][]diagnosis.Moment
	for i := range r.Lanes {
		l := newLaneData(r, &r.Lanes[i])
		all := l.diagnosis.Moments()
		lanes, sources, moments = append(lanes, l.Lane), append(sources, l), append(moments, withoutRepeats(l, all))
		s.Lanes = append(s.Lanes, newCard(l, all, o))
	}
	stops := diagnosis.Stops(lanes, moments, diagnosis.Pace{From: o.From, To: o.To, Most: maxSteps, Burst: min(burst, (o.To-o.From)/100), Exact: true})
	timeline := newTimeline(r, lanes)
	firings := timeline.shown(o, maxFirings)
	s.chooseInstants(sources, o, stops, firings)
	s.Cue = timeline.cues(s.Seconds)

	for _, name := range o.Signals {
		s.Axes = append(s.Axes, newAxis(r, lanes, name, o))
	}
	s.Marks = timeline.marks(firings, o, "")
	subject := newSubject(r)
	s.addMetrics(subject)
	gauges := chooseGauges(subject, sources)
	for i, l := range sources {
		c := &s.Lanes[i]
		l.schedule = newSchedule(l, s.Seconds)
		c.fill(l, gauges)
		if o.Moment == nil || slices.Contains(o.Moment.Lanes, l.Name) {
			c.Picture = newPicture(l, s.Atlas)
		}
		c.Caption = captions(r, stops, i, s.Seconds)
		for _, a := range s.Axes {
			c.Charts = append(c.Charts, a.chart(l, o))
		}
		violations := violationMarks(l, o)
		c.Bands, c.Marks = bands(l, o), append(timeline.marks(firings, o, l.Name), violations...)
		s.Marks = append(s.Marks, violations...)
	}
	s.Legend = s.legend(r)
	return s
}

// chooseInstants chooses the cursor's possible positions: every step, round times, and as many of the listed events,
// firings and span stages as fit.
func (s *pageData) chooseInstants(lanes []*laneData, o Options, stops []diagnosis.Stop, firings []signal.Firing) {
	r := lanes[0].run
	if o.Moment != nil {
		at := min(max(o.Moment.At, o.From), o.To)
		s.Seconds, s.Times, s.Steps = instants{at}, []string{r.Stamp(at)}, []int{0}
		return
	}
	steps := []record.Time{o.From, o.To}
	for _, stop := range stops {
		steps = append(steps, stop.At)
	}
	var others []record.Time
	for _, c := range s.Lanes {
		steps = append(steps, c.Summary.at)
		for _, e := range c.Events {
			others = append(others, e.at)
		}
	}
	for _, f := range firings {
		others = append(others, f.At)
	}
	for _, l := range lanes {
		for _, span := range l.spans {
			others = append(others, span.From, span.To)
			for _, stage := range span.Stages {
				others = append(others, stage.From)
			}
		}
	}
	others = slices.DeleteFunc(others, func(t record.Time) bool { return t < o.From || t > o.To })
	limit := min(share(maxInstants, r), maxListed)
	others = choose(sortedSet(others), limit, func(record.Time) int { return 0 })
	asked := slices.DeleteFunc(slices.Clone(o.Times), func(t record.Time) bool { return t < o.From || t > o.To })
	s.Seconds = sortedSet(slices.Concat(steps, others, asked, r.Ticks(o.From, o.To, min(maxRound, limit))))
	for _, t := range s.Seconds {
		s.Times = append(s.Times, r.Stamp(t))
	}
	for _, t := range sortedSet(steps) {
		s.Steps = append(s.Steps, s.Seconds.index(t))
	}
}

func sortedSet(times []record.Time) []record.Time {
	slices.Sort(times)
	return slices.Compact(times)
}

func about(r *record.Recording, o Options) string {
	span := r.Duration.Exact()
	if o.From > 0 || o.To < r.Duration {
		span = fmt.Sprintf("%s to %s of %s", r.Tick(o.From), r.Tick(o.To), span)
	} else if r.Start != nil {
		span += " from " + r.Tick(0)
	}
	return strings.Join(append([]string{r.Name, span, fmt.Sprintf("seed %d", r.Seed)}, r.Changes...), ", ")
}

func share(limit int, r *record.Recording) int { return max(limit/max(len(r.Lanes), 1), minShare) }
