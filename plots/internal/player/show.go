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
	// Truth names the signal that the cards set beside the belief.
	Truth string `json:"truth"`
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
	// Summary is shown from End on.
	End     record.Time `json:"end"`
	Summary string      `json:"summary,omitempty"`
	Failed  bool        `json:"failed,omitempty"`
}

func newShow(r *record.Recording, o Options) show {
	s := show{
		About: about(r, o), From: o.From, To: o.To, Truth: truthSignal(r),
		Ticks: timeTicks(o, 7), ChartTicks: timeTicks(o, 4),
	}
	for _, name := range o.Signals {
		s.Axes = append(s.Axes, newAxis(r, name, o))
	}
	var fewerCues bool
	s.Cues, fewerCues = cues(r, o)
	frameCount := 0
	for i := range r.Lanes {
		s.Lanes = append(s.Lanes, s.newLane(r, &r.Lanes[i], o))
		frameCount += len(s.Lanes[i].Frames)
	}
	limit := maxSteps
	if s.Coarse = frameCount > maxFrames; s.Coarse {
		limit = min(limit, share(maxFrames, r))
	}
	var fewerSteps bool
	s.Steps, fewerSteps = s.steps(limit)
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
		Frames: frames(r, l, o), End: max(min(l.End, o.To), o.From),
		Summary: l.Summary.String(), Failed: l.Summary.Failed || l.Stopped != "",
	}
	switch {
	case v.Summary == "":
		v.Summary = l.Stopped
	case o.To < l.End:
		v.Summary = "over the whole run: " + v.Summary
	}
	for _, a := range s.Axes {
		v.Charts = append(v.Charts, a.chart(r, l, o))
	}
	v.Rows, v.Omitted = rows(l, o, share(maxRows, r))
	for _, c := range s.Cues {
		if c.What != "" && c.At >= o.From && slices.Contains(c.lanes, l.Name) {
			v.Disturbances = append(v.Disturbances, c.At)
		}
	}
	v.Disturbances = slices.Compact(v.Disturbances)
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
		span = fmt.Sprintf("%s to %s of %s", o.From.Exact(), o.To.Exact(), span)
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
