package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// runDefaults holds the options that only a run can give.
type runDefaults struct {
	// only names the lanes to show, and metrics the metrics to compare. Nil leaves the choice to the figure.
	only, metrics []string
	cropping      cropping
}

// withScenarioFigure fills in the options that are not set from the scenario's own figure, as far as that suits the
// options that are set. The HTML player ignores the scenario's figure.
func (o Options) withScenarioFigure(r *record.Recording, timesGiven bool) (Options, error) {
	if o.Format == HTML {
		o.Kind = Response
		return o, nil
	}
	own, ownKind := r.Figure, cmp.Or(Kind(r.Figure.Kind), Response)
	if o.Kind == "" {
		o.Kind = ownKind
		if !o.suitsKind(r) {
			o.Kind = Response
		}
	}
	if !timesGiven && len(o.Signals) == 0 && (o.isCroppable() || o.Kind == ownKind && o.timed() && o.At == record.Never) && (own.From != 0 || own.To != 0) {
		o.From, o.To, o.cropping = own.From, cmp.Or(own.To, record.Never), croppedByScenario
	}
	if o.Kind == Response && len(o.Signals) == 0 {
		o.Signals = own.Signals[:min(len(own.Signals), maxSignals)]
	}
	if o.Kind == Response && o.Layout == Auto {
		o.Layout = cmp.Or(Layout(own.Layout), Auto)
	}
	o.metrics = own.Metrics
	isAbsent := func(name string) bool { return laneNamed(r, name) == nil }
	if len(o.Highlight) == 0 {
		o.Highlight = slices.DeleteFunc(slices.Clone(own.Highlight), func(name string) bool { return name != AllLanes && isAbsent(name) })
	}
	var err error
	o.Highlight, err = highlightNames(r, o.Highlight)
	if len(own.Lanes) > 0 && own.LaneCount == len(r.Lanes) && !o.EachLane && !slices.ContainsFunc(own.Lanes, isAbsent) {
		o.only = slices.Concat(own.Lanes, o.Highlight)
		o.EachLane = o.Kind == ownKind
	}
	return o, err
}

// suitsKind reports whether the other options can be drawn as o.Kind.
func (o *Options) suitsKind(r *record.Recording) bool {
	needsTime := o.Format == GIF || o.Until != record.Never
	return o.Check() == nil && checkKind(r, o.Kind) == nil && (o.timed() || !needsTime) && (o.Kind != Cluster || o.Until == record.Never)
}

// highlightNames returns the names of the lanes to highlight, as the run spells them.
func highlightNames(r *record.Recording, typed []string) (names []string, err error) {
	for _, name := range typed {
		switch l := laneNamed(r, name); {
		case l != nil:
			names = append(names, l.Name)
		case strings.EqualFold(name, AllLanes):
			names = append(names, AllLanes)
		default:
			return nil, fmt.Errorf("this run of %s has no lane %q to highlight: use %s or %s", r.Name, name, strings.Join(namesOf(allLanes(r)), ", "), AllLanes)
		}
	}
	return names, nil
}

// laneNamed returns the lane with a name, in any case, or nil.
func laneNamed(r *record.Recording, name string) *record.Lane {
	i := slices.IndexFunc(r.Lanes, func(l record.Lane) bool { return strings.EqualFold(l.Name, name) })
	if i < 0 {
		return nil
	}
	return &r.Lanes[i]
}

func namesOf(lanes []*record.Lane) []string {
	names := make([]string, len(lanes))
	for i, l := range lanes {
		names[i] = l.Name
	}
	return names
}

// narrow returns the run with only the lanes that the scenario's figure shows.
func (o *Options) narrow(r *record.Recording) *record.Recording {
	if o.only == nil {
		return r
	}
	narrowed := *r
	narrowed.Lanes = slices.DeleteFunc(slices.Clone(r.Lanes), func(l record.Lane) bool { return !slices.Contains(o.only, l.Name) })
	return &narrowed
}
