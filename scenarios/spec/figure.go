package spec

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	figureKey = "figure"
	// A figure has room for this many signals and metrics.
	maxFigureSignals, maxFigureMetrics = 4, 10
	// allLanes, as the highlight, gives each lane its own colour.
	allLanes = "all"
)

// figureEntry is the key figure as a file gives it.
type figureEntry struct {
	kind, layout                       string
	signals, metrics, lanes, highlight []string
	from, to                           time.Duration
}

func (e *figureEntry) declare(c *clock) decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Option("kind", decl.Word(&e.kind, record.FigureKinds...), "", "The kind of figure. By default it is response."),
			decl.Option("signal", decl.List(&e.signals, decl.Text), "", "The signals of a response figure, at most 4. By default it shows the scenario's signal."),
			decl.Option("metrics", decl.List(&e.metrics, decl.Text), "", "The metrics of a compare figure, at most 10. By default it shows those in which the lanes differ."),
			decl.Option("layout", decl.Word(&e.layout, record.FigureLayouts...), "", "How a response figure arranges its lanes."),
			decl.Option("lanes", decl.List(&e.lanes, decl.Text), "", "The lanes to show. By default all are shown."),
			decl.Option("highlight", decl.List(&e.highlight, decl.Text), "", "The lanes to pick out in colour, or all for a colour each. By default it is the lane that did worst."),
			decl.Option("from", c.instant(&e.from), "", "When the figure begins. Without from and to, it shows the part of the run in which things happen."),
			decl.Option("to", c.instant(&e.to), "", "When the figure ends."),
		}
	})
}

// figure checks the key figure, and stores what still applies of it in s.Figure.
func (d *decoder) figure(root *tree.Node, s *Scenario, o Options) {
	n := root.Get(figureKey)
	if n == nil || d.failures > 0 || s.Focus != "" {
		return
	}
	e, lanes := s.figure.applicable(s, o), laneNames(s.Lanes)
	e.prune(n)
	s.Figure = record.Figure{
		Kind: e.kind, Layout: e.layout, From: record.Time(e.from), To: record.Time(e.to),
		Signals:   d.figureNames(n.Get("signal"), "signal", e.signals, decl.SignalNames(s.Signals), maxFigureSignals),
		Metrics:   d.figureNames(n.Get("metrics"), "metric", e.metrics, decl.MetricNames(s.Metrics()), maxFigureMetrics),
		Lanes:     d.figureNames(n.Get("lanes"), "lane", e.lanes, lanes, len(lanes)),
		Highlight: d.figureNames(n.Get("highlight"), "lane", e.highlight, append(slices.Clip(lanes), allLanes), len(lanes)+1),
	}
	if s.Figure.Lanes != nil {
		s.Figure.LaneCount = len(lanes)
	}
	switch end := d.clock.format(s.Duration); {
	case e.to > s.Duration:
		d.fail(n.Get("to").Place, "the figure ends after the run does", "make to at most "+end)
	case e.from >= s.Duration:
		d.fail(n.Get("from").Place, "the figure begins when the run is over", "make from earlier than "+end)
	case e.to != 0 && e.to <= e.from:
		d.fail(n.Get("to").Place, "the figure's time range is empty", "make to later than from")
	}
	if s.Standalone != nil && slices.Contains([]string{"sequence", "timeline", "cluster"}, e.kind) {
		d.fail(n.Get("kind").Place, fmt.Sprintf("this plant is %s, and has no %s figure", s.Shape, e.kind), "use response, loop or compare")
	}
}

// applicable returns the entry without the choices that the options have made unreliable. The file's times and lanes
// were chosen for the run that the file gives, and could hide the effect of a change to it.
func (e figureEntry) applicable(s *Scenario, o Options) figureEntry {
	changed, set := len(o.With) > 0 || len(o.entries) > 0, map[string]bool{}
	for _, setting := range o.Set {
		path, _, _ := strings.Cut(decl.Fold(setting), "=")
		section, _, _ := strings.Cut(path, ".")
		set[path] = true
		changed = changed || section != figureKey
	}
	inherited := func(key string) bool { return !set[figureKey] && !set[figureKey+"."+key] }
	if (changed || o.Seed != "") && inherited("from") {
		e.from = 0
	}
	if (changed || o.Seed != "") && inherited("to") {
		e.to = 0
	}
	if changed && inherited("lanes") {
		e.lanes = nil
	}
	if changed && inherited("highlight") && !slices.Equal(e.highlight, []string{allLanes}) {
		e.highlight = nil
	}
	isLacking := func(known []string) func(string) bool {
		return func(name string) bool { return changed && decl.Index(known, name) < 0 }
	}
	if inherited("signal") && (set["signal"] || slices.ContainsFunc(e.signals, isLacking(decl.SignalNames(s.Signals)))) {
		e.signals = nil
	}
	if inherited("metrics") && slices.ContainsFunc(e.metrics, isLacking(decl.MetricNames(s.Metrics()))) {
		e.metrics = nil
	}
	if inherited("kind") && set["signal"] {
		e.kind = ""
	}
	return e
}

// prune removes the keys that the entry no longer has, so that the resolved scenario gives the same figure again.
func (e figureEntry) prune(n *tree.Node) {
	isEmpty := map[string]bool{
		"kind": e.kind == "", "signal": e.signals == nil, "metrics": e.metrics == nil,
		"lanes": e.lanes == nil, "highlight": e.highlight == nil, "from": e.from == 0, "to": e.to == 0,
	}
	n.Pairs = slices.DeleteFunc(n.Pairs, func(p tree.Pair) bool { return isEmpty[p.Key] })
}

// figureNames returns the typed names in their declared spelling, each once. It reports any that is not known.
func (d *decoder) figureNames(n *tree.Node, noun string, typed, known []string, most int) (names []string) {
	for _, name := range typed {
		i := decl.Index(known, name)
		if i < 0 {
			d.fail(n.Place, fmt.Sprintf("this scenario has no %s %q", noun, name), decl.SuggestOr(name, known, "use one such as "+decl.Or(known[:min(len(known), 8)])))
		} else if !slices.Contains(names, known[i]) {
			names = append(names, known[i])
		}
	}
	if len(names) > most {
		d.fail(n.Place, fmt.Sprintf("a figure has room for %d %ss, and this has %d", most, noun, len(names)), "leave some out")
	}
	return names
}
