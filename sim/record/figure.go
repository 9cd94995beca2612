package record

import (
	"errors"
	"slices"
)

// The kinds and layouts that a scenario can choose for its figure.
var (
	FigureKinds   = []string{"response", "sequence", "timeline", "loop", "compare", "cluster"}
	FigureLayouts = []string{"auto", "overlay", "panels"}
)

// Figure holds a scenario's defaults for its figures. A zero field leaves the choice to the viewer.
type Figure struct {
	Kind   string `json:"kind,omitempty"`
	Layout string `json:"layout,omitempty"`
	// Signals are those of a response figure, and Metrics those of a compare figure.
	Signals []string `json:"signals,omitempty"`
	Metrics []string `json:"metrics,omitempty"`
	// Lanes are the lanes to show, of the LaneCount that the scenario has. If a run has fewer than LaneCount, its
	// user has already chosen the lanes.
	Lanes     []string `json:"lanes,omitempty"`
	LaneCount int      `json:"laneCount,omitempty"`
	// Highlight names the lanes to pick out in colour.
	Highlight []string `json:"highlight,omitempty"`
	From      Time     `json:"from,omitempty"`
	To        Time     `json:"to,omitempty"`
}

func (r *Recording) checkFigure() error {
	f := &r.Figure
	switch {
	case f.Kind != "" && !slices.Contains(FigureKinds, f.Kind), f.Layout != "" && !slices.Contains(FigureLayouts, f.Layout):
		return errors.New("its figure has an unknown kind or layout")
	case slices.ContainsFunc(f.Signals, func(name string) bool { return r.SignalIndex(name) < 0 }),
		slices.ContainsFunc(f.Metrics, func(name string) bool { return r.MetricIndex(name) < 0 }):
		return errors.New("its figure names a signal or a metric that it lacks")
	case f.From < 0 || f.From >= r.Duration || f.To > r.Duration || f.To != 0 && f.To <= f.From:
		return errors.New("its figure's times are out of range")
	}
	return nil
}
