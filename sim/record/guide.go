package record

import (
	"cmp"
	"slices"
)

// Guide is a labelled level on a signal, for a chart to rule across.
type Guide struct {
	Signal string  `json:"signal"`
	Value  float64 `json:"value"`
	// Label goes before the value: "target", "limit".
	Label string `json:"label"`
	// Aim marks the level at which the controller would hold the signal, so that it stands in for a
	// setpoint. Any other guide is a limit that the signal cannot pass.
	Aim bool `json:"aim,omitempty"`
}

// Guides returns the lane's on a signal.
func (l *Lane) Guides(signal string) []Guide {
	return slices.DeleteFunc(slices.Clone(l.Loop.Guides), func(g Guide) bool { return g.Signal != signal })
}

// Aim returns the level at which the lane's controller would hold a signal that has no setpoint, if there is one.
func (l *Lane) Aim(signal string) (float64, bool) {
	for _, g := range l.Loop.Guides {
		if g.Aim && g.Signal == signal {
			return g.Value, true
		}
	}
	return 0, false
}

// InnerLoop is a second loop that is the first one's actuator, as a controller that makes Pods is an autoscaler's.
type InnerLoop struct {
	// Setpoint names the signal that the outer loop writes, Output the one that the inner loop
	// holds to it, and Effective the one that counts what has then taken effect.
	Setpoint  string `json:"setpoint"`
	Output    string `json:"output"`
	Effective string `json:"effective"`
	// Outer is a word for the outer controller, Acts says what the inner one does, and Sensor what that measures.
	Outer  string `json:"outer"`
	Acts   string `json:"acts"`
	Sensor string `json:"sensor"`
	// Stage is what lies between the inner controller and the plant, and StageActs what it does.
	Stage     string `json:"stage"`
	StageActs string `json:"stageActs"`
}

// Fraction is a transfer function in words, without brackets.
type Fraction struct {
	Numerator string `json:"numerator"`
	// Denominator is empty if it is 1.
	Denominator string `json:"denominator,omitempty"`
}

// Signal returns the declaration of a signal, or the zero one if there is none of that name.
func (r *Recording) Signal(name string) Signal {
	if i := r.SignalIndex(name); i >= 0 {
		return r.Signals[i]
	}
	return Signal{}
}

// Dials returns, in order, the signals that go once round a loop which answers "how much". A
// loop that only makes or removes things has none: show its output, setpoint and belief.
func (r *Recording) Dials() []Signal {
	return r.ranked(func(s Signal) int { return s.Dial })
}

// Charted returns the signals that are worth a chart, the output first.
func (r *Recording) Charted() []Signal {
	others := slices.DeleteFunc(slices.Clone(r.Signals), func(s Signal) bool { return !s.Charted || s.Name == r.Output })
	return append([]Signal{r.Signal(r.Output)}, others...)
}

// FleetSignals returns, in order, the signals that sum up a fleet.
func (r *Recording) FleetSignals() []Signal {
	return r.ranked(func(s Signal) int { return s.Fleet })
}

func (r *Recording) ranked(rank func(Signal) int) []Signal {
	signals := slices.DeleteFunc(slices.Clone(r.Signals), func(s Signal) bool { return rank(s) == 0 })
	slices.SortStableFunc(signals, func(a, b Signal) int { return cmp.Compare(rank(a), rank(b)) })
	return signals
}

// Captions returns what a lane cost, from the metrics that have a Caption: "overloaded 2m", "12
// replica-hours", "3 rescales". A time that is zero in every lane is left out.
func (r *Recording) Captions(l *Lane) (captions []string) {
	for i, m := range r.Metrics {
		switch v := l.Values[i]; {
		case m.Caption == "":
		case m.Whole:
			captions = append(captions, Plural(int(v), m.Caption))
		case !m.Unit.IsTime():
			captions = append(captions, v.Format(m.Unit)+" "+m.Caption)
		case v > 0 && m.Summed && l.IsFleet():
			captions = append(captions, m.Caption+" "+v.Format(m.Unit)+" over all clusters")
		case v > 0:
			captions = append(captions, m.Caption+" "+v.Format(m.Unit))
		case slices.ContainsFunc(r.Lanes, func(other Lane) bool { return other.Values[i] > 0 }):
			captions = append(captions, "never "+m.Caption)
		}
	}
	return captions
}

// CacheAge returns the course of how far behind the lane's caches are, or nil if it has none.
func (r *Recording) CacheAge(l *Lane) Series {
	if i := slices.IndexFunc(r.Signals, func(s Signal) bool { return s.CacheAge }); i >= 0 {
		return l.Series[i]
	}
	return nil
}

// Reconciles returns how many the lane's controller made, with those whose events were left out.
func (r *Recording) Reconciles(l *Lane) int {
	if i := slices.IndexFunc(r.Metrics, func(m Metric) bool { return m.Reconciles }); i >= 0 {
		return int(l.Values[i])
	}
	return 0
}
