package record

import (
	"cmp"
	"slices"
)

// Guide is a labelled level of a signal, which a chart draws as a horizontal line.
type Guide struct {
	Signal string  `json:"signal"`
	Value  float64 `json:"value"`
	// Label goes before the value: "target", "limit".
	Label string `json:"label"`
	// Aim marks the level at which the controller would hold the signal, so that it stands in for a
	// setpoint. Any other guide is a limit that the signal cannot pass.
	Aim bool `json:"aim,omitempty"`
}

// Guides returns the lane's guides for a signal.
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

// InnerLoop is a second loop that acts as the first loop's actuator. For example,
// the controller that creates Pods is the actuator of an autoscaler.
type InnerLoop struct {
	// Setpoint names the signal that the outer loop writes. Output names the signal
	// that the inner loop keeps at that setpoint. Effective names the signal that
	// counts what has taken effect.
	Setpoint  string `json:"setpoint"`
	Output    string `json:"output"`
	Effective string `json:"effective"`
	// Outer is a label for the outer controller. Acts says what the inner controller
	// does, and Sensor says what it measures.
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

// Signal returns the declaration of a signal, or the zero Signal if the name is
// unknown.
func (r *Recording) Signal(name string) Signal {
	if i := r.SignalIndex(name); i >= 0 {
		return r.Signals[i]
	}
	return Signal{}
}

// Dials returns the signals around a continuous control loop, in order. A loop
// that only creates or deletes objects has none. For such a loop, show its output,
// setpoint and belief.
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
		total := ""
		if m.Summed && l.IsFleet() {
			total = " in total"
		}
		switch v := l.Values[i]; {
		case m.Caption == "":
		case m.Whole:
			captions = append(captions, Plural(int(v), m.Caption)+total)
		case !m.Unit.IsTime():
			captions = append(captions, v.Format(m.Unit)+" "+m.Caption+total)
		case v > 0:
			captions = append(captions, m.Caption+" "+v.Format(m.Unit)+total)
		case slices.ContainsFunc(r.Lanes, func(other Lane) bool { return other.Values[i] > 0 }):
			captions = append(captions, "never "+m.Caption)
		}
	}
	return captions
}

// CacheAge returns the lag of the lane's caches over time, or nil if there is no
// such signal.
func (r *Recording) CacheAge(l *Lane) Series {
	if i := slices.IndexFunc(r.Signals, func(s Signal) bool { return s.CacheAge }); i >= 0 {
		return l.Series[i]
	}
	return nil
}

// Reconciles returns the number of reconciles of the lane's controller, including
// those whose events were omitted.
func (r *Recording) Reconciles(l *Lane) int {
	if i := slices.IndexFunc(r.Metrics, func(m Metric) bool { return m.Reconciles }); i >= 0 {
		return int(l.Values[i])
	}
	return 0
}
