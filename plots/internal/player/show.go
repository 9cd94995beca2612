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
	maxInstants = 2400
	maxEvents   = 2400
	// maxRound is how many round times the cursor can rest on, so that it glides between steps.
	maxRound = 400
	// minShare is the least that a lane gets, however many share a limit.
	minShare = 50
)

// burst is how long a run of moments may last and be one step. It holds a reconcile
// and its writes, which a presenter would not want to click through one by one.
const burst = record.Time(50 * time.Millisecond)

// show is all that the page's script is told. show.d.ts declares it for the script.
type show struct {
	About string `json:"about"`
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
}

// source is a lane, with what is worked out from it once.
type source struct {
	*record.Lane
	run     *record.Recording
	facts   *diagnosis.Diagnosis
	spans   []record.Span
	named   map[string]*record.Entity
	beliefs map[string]*record.Belief
}

func newSource(r *record.Recording, l *record.Lane) *source {
	s := &source{Lane: l, run: r, facts: diagnosis.Of(r, l), spans: r.Spans(l), named: map[string]*record.Entity{}, beliefs: map[string]*record.Belief{}}
	for i := range l.Entities {
		s.named[l.Entities[i].Name] = &l.Entities[i]
	}
	return s
}

// belief returns the controller's belief about a signal, or nil.
func (l *source) belief(signal string) *record.Belief {
	b, known := l.beliefs[signal]
	if !known {
		b = l.run.Belief(l.Lane, signal)
		l.beliefs[signal] = b
	}
	return b
}

func newShow(r *record.Recording, o Options) show {
	s := show{About: about(r, o), Ticks: timeTicks(r.Clock, o, 7), ChartTicks: timeTicks(r.Clock, o, 4)}
	if r.Start != nil { // a time of day is twice as long as 30s
		s.Ticks, s.ChartTicks = timeTicks(r.Clock, o, 4), timeTicks(r.Clock, o, 3)
	}
	var lanes []*record.Lane
	var sources []*source
	var moments [][]diagnosis.Moment
	for i := range r.Lanes {
		l := newSource(r, &r.Lanes[i])
		lanes, sources, moments = append(lanes, l.Lane), append(sources, l), append(moments, l.facts.Moments())
		s.Lanes = append(s.Lanes, newCard(l, moments[i], o))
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
	gauges, entities := chooseGauges(r, sources), newEntityViews(sources, s.Seconds)
	for i, l := range sources {
		c := &s.Lanes[i]
		c.fill(l, s.Seconds, gauges, entities[i])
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

// chooseInstants lets the cursor rest on every step, on round times, and on as many as fit of the
// listed events, the firings and the stages of spans.
func (s *show) chooseInstants(lanes []*source, o Options, stops []diagnosis.Stop, firings []signal.Firing) {
	r := lanes[0].run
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
	limit := share(maxInstants, r)
	others = choose(sortedSet(others), limit, func(record.Time) int { return 0 })
	s.Seconds = sortedSet(slices.Concat(steps, others, r.Ticks(o.From, o.To, min(maxRound, limit))))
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
