package player

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/sim/record"
)

// What a page may hold, over all its lanes.
const (
	maxFrames = 4000
	maxRows   = 4000
	maxSteps  = 500
	maxCues   = 200
	// minShare is the least that a lane gets, however many share a limit.
	minShare = 50
)

// show is all that the page's script is told.
type show struct {
	About string      `json:"about"`
	From  record.Time `json:"from"`
	To    record.Time `json:"to"`
	Clock *clock      `json:"clock,omitempty"`
	// Truth names the signal that the cards set beside the belief.
	Truth string `json:"truth"`
	// Dials names those that the cards have in place of the counts. The lanes then
	// have frames only at the Samples, among which are the steps.
	Dials   []string      `json:"dials,omitempty"`
	Samples []record.Time `json:"samples,omitempty"`
	// Steps rise from From to To.
	Steps []record.Time `json:"steps"`
	// Coarse means that the lanes have frames only at the steps.
	Coarse bool `json:"coarse,omitempty"`
	// Thinned tells the reader what was left out.
	Thinned    string `json:"thinned,omitempty"`
	Ticks      []tick `json:"ticks"`
	ChartTicks []tick `json:"chartTicks"`
	Axes       []axis `json:"axes"`
	Cues       []cue  `json:"cues,omitempty"`
	Lanes      []lane `json:"lanes"`
}

// clock lets the script write an instant as [record.Clock] does.
type clock struct {
	// Start is the reading at time zero, in seconds since 1970 as if it were UTC.
	Start float64 `json:"start"`
	// Dated means that a later day has a date, and not only a number.
	Dated bool `json:"dated,omitempty"`
	// Changes are those for daylight saving within the run.
	Changes []clockChange `json:"changes,omitempty"`
}

// clockChange says that from a time on, the clock is ahead of its first offset by so many seconds.
type clockChange struct {
	At float64 `json:"at"`
	By int     `json:"by"`
}

func clockChanges(c record.Clock, duration record.Time) (changes []clockChange) {
	if c.Zone == nil {
		return nil
	}
	start := c.Start.In(c.Zone.Location)
	_, first := start.Zone()
	for _, at := start.ZoneBounds(); !at.IsZero() && record.Time(at.Sub(start)) <= duration; _, at = at.AddDate(0, 0, 2).ZoneBounds() {
		_, offset := at.Zone()
		changes = append(changes, clockChange{at.Sub(start).Seconds(), offset - first})
	}
	return changes
}

func newClock(c record.Clock, duration record.Time) *clock {
	if c.Start == nil {
		return nil
	}
	_, offset := c.Start.Zone()
	start := c.Start.Unix() + int64(offset)
	if c.Start.Year() == 0 { // a number as large as that year's would lose the milliseconds
		const day = 24 * 60 * 60
		start = (start%day + day) % day
	}
	return &clock{Start: float64(start) + float64(c.Start.Nanosecond())/1e9, Dated: c.Start.Year() != 0, Changes: clockChanges(c, duration)}
}

type lane struct {
	Name   string       `json:"name"`
	Type   string       `json:"type"`
	Color  string       `json:"color"`
	Marker theme.Marker `json:"marker"`
	Dash   []float64    `json:"dash,omitempty"`
	// Frames start at the show's From.
	Frames []frame `json:"frames"`
	// Charts are parallel to the show's Axes.
	Charts []chart `json:"charts"`
	Rows   []row   `json:"rows,omitempty"`
	// Omitted counts the salient events that have no row.
	Omitted      int                `json:"omitted,omitempty"`
	Disturbances []record.Time      `json:"disturbances,omitempty"`
	Violations   []record.Violation `json:"violations,omitempty"`
	// Outages, Overloads and Partitions are bands on its charts.
	Overloads  []band `json:"overloads,omitempty"`
	Outages    []band `json:"outages,omitempty"`
	Partitions []band `json:"partitions,omitempty"`
	// Summary is shown from End on.
	End     record.Time `json:"end"`
	Summary string      `json:"summary,omitempty"`
	Failed  bool        `json:"failed,omitempty"`
}

func newShow(r *record.Recording, o Options) show {
	s := show{
		About: about(r, o), From: o.From, To: o.To, Truth: truthSignal(r), Dials: dialNames(r),
		Clock: newClock(r.Clock, r.Duration), Ticks: timeTicks(r.Clock, o, 7), ChartTicks: timeTicks(r.Clock, o, 4),
	}
	if s.Clock != nil { // a time of day is twice as long as 30s
		s.Ticks, s.ChartTicks = timeTicks(r.Clock, o, 4), timeTicks(r.Clock, o, 3)
	}
	for _, name := range o.Signals {
		s.Axes = append(s.Axes, newAxis(r, name, o))
	}
	if r.IsFleet() {
		s.Dials = nil
	}
	var fewerCues bool
	s.Cues, fewerCues = cues(r, o)
	cost, dearest := 0, 1
	for i := range r.Lanes {
		s.Lanes = append(s.Lanes, s.newLane(r, &r.Lanes[i], o))
		for _, f := range s.Lanes[i].Frames {
			cost, dearest = cost+f.cost(), max(dearest, f.cost())
		}
	}
	limit := maxSteps
	if s.Coarse = cost > maxFrames; s.Coarse {
		limit = min(limit, share(maxFrames/dearest, r))
	}
	if s.Dials != nil { // each step costs every lane a frame
		limit = min(limit, share(maxFrames/2, r))
	}
	var fewerSteps bool
	if s.Steps, fewerSteps = s.steps(limit); s.Dials != nil {
		s.sample(r, o)
		for i := range s.Lanes {
			rows := newStandings(r, &r.Lanes[i])
			for j := range s.Lanes[i].Frames {
				s.Lanes[i].Frames[j].Standings = rows.at(s.Lanes[i].Frames[j].At)
			}
		}
	}
	if s.Coarse {
		for i := range s.Lanes {
			s.Lanes[i].Frames = framesAt(s.Lanes[i].Frames, s.Steps)
		}
	}
	if s.Coarse || fewerSteps || fewerCues {
		s.Thinned = "This run is long, so only some of its moments are kept. Export a shorter part to see them all."
	}
	return s
}

func (s *show) newLane(r *record.Recording, l *record.Lane, o Options) lane {
	look := o.Theme.Lane(l.Position)
	v := lane{
		Name: l.Name, Type: l.Type, Color: theme.Hex(look.Color), Marker: look.Marker, Dash: look.Dash,
		End:     max(min(l.End, o.To), o.From),
		Summary: l.Summary.String(), Failed: l.Summary.Verdict == record.Failed,
	}
	switch {
	case v.Summary == "":
		v.Summary = l.Stopped
	case o.To < min(l.End, r.Horizon()):
		v.Summary = "over the whole run: " + v.Summary
	}
	for _, a := range s.Axes {
		v.Charts = append(v.Charts, a.chart(r, l, o))
	}
	if s.Dials != nil {
		v.Rows, v.Omitted = digestRows(r, l, o, share(maxRows, r))
	} else {
		v.Frames = frames(r, l, o)
		v.Rows, v.Omitted = rows(l, o, share(maxRows, r))
	}
	for _, c := range s.Cues {
		if c.What != "" && c.At >= o.From && slices.Contains(c.lanes, l.Name) {
			v.Disturbances = append(v.Disturbances, c.At)
		}
	}
	v.Disturbances = slices.Compact(v.Disturbances)
	v.Outages, v.Overloads, v.Partitions = bands(r, l, o)
	for _, breach := range l.Violations {
		if breach.At <= o.To {
			v.Violations = append(v.Violations, breach)
		}
	}
	return v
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

// choose keeps at most limit items, in their order. Lower ranks are served
// first, and the rank that does not fit is sampled evenly.
func choose[T comparable](items []T, limit int, rank func(T) int) []T {
	if len(items) <= limit {
		return items
	}
	var byRank [][]int
	for i, item := range items {
		r := rank(item)
		for len(byRank) <= r {
			byRank = append(byRank, nil)
		}
		byRank[r] = append(byRank[r], i)
	}
	var places []int
	for _, group := range byRank {
		n := min(len(group), limit-len(places))
		for k := range n {
			places = append(places, group[k*len(group)/n])
		}
	}
	slices.Sort(places)
	kept := make([]T, len(places))
	for i, place := range places {
		kept[i] = items[place]
	}
	return kept
}
