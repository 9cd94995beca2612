package player

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/loopsim/loopsim/sim/record"
)

// subject is what a run is about, as far as its text, findings, invariants and expectations show.
type subject struct {
	run *record.Recording
	// named holds the metrics and signals that the lesson's text names, in its order.
	named []string
	// weights says how strongly each signal is pointed at.
	weights map[string]int
}

// What each sort of evidence adds to a signal's weight.
const (
	weightOfFinding  = 1
	weightOfExpected = 2
	weightOfHarm     = 3
	weightOfNamed    = 4
)

func newSubject(r *record.Recording) *subject {
	s := &subject{run: r, named: namedIn(r), weights: map[string]int{}}
	type evidence struct {
		signal string
		weight int
	}
	counted := map[evidence]bool{}
	add := func(signal string, weight int) {
		if e := (evidence{signal, weight}); signal != "" && !counted[e] {
			counted[e] = true
			s.weights[signal] += weight
		}
	}
	for _, name := range s.named {
		add(s.signalOf(name), weightOfNamed)
	}
	for _, bound := range r.Bounds {
		add(bound.Signal, weightOfHarm)
	}
	for i := range r.Lanes {
		for _, e := range r.Lanes[i].Expectations {
			add(s.signalOf(e.Metric), weightOfExpected)
		}
		for n := range r.Lanes[i].Findings {
			switch f := &r.Lanes[i].Findings[n]; {
			case f.Aside:
			case f.Code == record.Objective && len(f.Metrics) > 0:
				add(s.signalOf(f.Metrics[0]), weightOfHarm)
			case f.Severity != record.Info:
				add(f.Signal, weightOfHarm)
			default:
				add(f.Signal, weightOfFinding)
			}
		}
	}
	return s
}

// namedIn returns the metrics and signals that a run's lesson names. A name that is also an ordinary word counts only
// as code, and only if no lane or alert has it.
func namedIn(r *record.Recording) (names []string) {
	separates := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '.' && c != '-' }
	isCode := true
	for piece := range strings.SplitSeq(r.Lesson, "`") {
		isCode = !isCode
		for word := range strings.FieldsFuncSeq(piece, separates) {
			word = strings.TrimRight(word, ".")
			isMention := isCode && word == piece || len(word) > 1 && strings.ContainsFunc(word[1:], unicode.IsUpper)
			if !isMention || r.MetricIndex(word) < 0 && r.SignalIndex(word) < 0 || slices.Contains(names, word) {
				continue
			}
			isLane := slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return l.Name == word })
			if !isLane && !slices.ContainsFunc(r.Alerts, func(a record.Alert) bool { return a.Name == word }) {
				names = append(names, word)
			}
		}
	}
	return names
}

// signalOf returns the signal that a name stands for: its own, the one that a metric sums up, or the one that shows the
// findings which affect the metric.
func (s *subject) signalOf(name string) string {
	r := s.run
	i := r.MetricIndex(name)
	switch {
	case i < 0 && r.SignalIndex(name) >= 0:
		return name
	case i < 0:
		return ""
	case r.Metrics[i].Signal != "":
		return r.Metrics[i].Signal
	}
	for lane := range r.Lanes {
		for n := range r.Lanes[lane].Findings {
			if f := &r.Lanes[lane].Findings[n]; f.Signal != "" && !f.Aside && slices.Contains(f.Metrics, name) {
				return f.Signal
			}
		}
	}
	return ""
}

// ranked returns signals with the weightiest first.
func (s *subject) ranked(signals []record.Signal) []record.Signal {
	signals = slices.Clone(signals)
	slices.SortStableFunc(signals, func(a, b record.Signal) int { return cmp.Compare(s.weights[b.Name], s.weights[a.Name]) })
	return signals
}

// metrics returns the indexes of the metrics to compare the lanes by: those that the text names, the objectives that
// a lane missed, and then those in which the lanes differ, the expected ones first. The first few are the essential ones.
func (s *subject) metrics() (indexes []int, essential int) {
	r := s.run
	add := func(i int) {
		if i >= 0 && !slices.Contains(indexes, i) {
			indexes = append(indexes, i)
		}
	}
	for _, name := range s.named {
		add(r.MetricIndex(name))
	}
	for i := range r.Lanes {
		for n := range r.Lanes[i].Findings {
			if f := &r.Lanes[i].Findings[n]; f.Code == record.Objective && len(f.Metrics) > 0 {
				add(r.MetricIndex(f.Metrics[0]))
			}
		}
	}
	essential = len(indexes)
	differing, _ := r.DifferingMetrics()
	for i := range r.Lanes {
		for _, e := range r.Lanes[i].Expectations {
			if m := r.MetricIndex(e.Metric); slices.Contains(differing, m) {
				add(m)
			}
		}
	}
	for _, m := range differing {
		add(m)
	}
	return indexes, essential
}

// metric is a number by which the lanes are compared. Each card has its value over the whole run.
type metric struct {
	Name string `json:"name"`
	Doc  string `json:"doc"`
	// OnCard is false if only the table of results has room for it.
	OnCard bool `json:"onCard,omitempty"`
}

// The limits on the number of metrics.
const (
	usualOnCard = 2
	maxOnCard   = 4
	maxInTable  = 6
)

// addMetrics adds the metrics to the page, and their values to its cards.
func (s *pageData) addMetrics(about *subject) {
	r := about.run
	indexes, essential := about.metrics()
	for place, i := range indexes[:min(len(indexes), max(essential, maxInTable))] {
		m := r.Metrics[i]
		s.Metrics = append(s.Metrics, metric{m.Name, m.Doc, place < min(max(essential, usualOnCard), maxOnCard)})
		for lane := range s.Lanes {
			s.Lanes[lane].Values = append(s.Lanes[lane].Values, r.Lanes[lane].Values[i].Format(m.Unit))
		}
	}
}
