package decl

import "cmp"

// Unit is what a signal or metric is measured in.
type Unit string

// The units. A plain count has none.
const (
	NoUnit      Unit = ""
	Pods        Unit = "Pods"
	Keys        Unit = "keys"
	Objects     Unit = "objects"
	Seconds     Unit = "seconds"
	Percent     Unit = "percent"
	PodSeconds  Unit = "Pod-seconds"
	Bytes       Unit = "bytes"
	Connections Unit = "connections"
	Resources   Unit = "resources"
	Clusters    Unit = "clusters"
	PerSecond   Unit = "a second"
	// Share runs from 0 to 1.
	Share Unit = "share"

	// These are the units of a loop's margins.
	Factor           Unit = "times"
	Ratio            Unit = "ratio"
	Degrees          Unit = "degrees"
	AngularFrequency Unit = "rad/s"
)

// Suffix returns what follows a number in this unit, if the unit is not time or size.
func (u Unit) Suffix() string {
	switch u {
	case Percent:
		return "%"
	case PerSecond:
		return "/s"
	case Factor:
		return "×"
	case Degrees:
		return "°"
	case AngularFrequency:
		return " rad/s"
	default:
		return ""
	}
}

// Infinity returns the word for +Inf: a time that never came, or a margin that a loop does not have.
func (u Unit) Infinity() string {
	if u == Factor || u == Ratio || u == Degrees || u == AngularFrequency {
		return "none"
	}
	return "never"
}

// IsCount reports whether a signal in this unit takes only whole values.
func (u Unit) IsCount() bool {
	return u == Pods || u == Keys || u == Clusters || u == Objects || u == Connections || u == Resources
}

// IsFleetMembers reports whether the unit counts what a fleet is made of.
func (u Unit) IsFleetMembers() bool { return u == Clusters }

// IsQueued reports whether the unit counts the keys in a work queue.
func (u Unit) IsQueued() bool { return u == Keys }

// IsCached reports whether the unit counts the objects in a cache.
func (u Unit) IsCached() bool { return u == Objects }

// IsRate reports whether the unit counts per second.
func (u Unit) IsRate() bool { return u == PerSecond }

// IsSize reports whether the unit is bytes.
func (u Unit) IsSize() bool { return u == Bytes }

// IsPercent reports whether the unit is percent.
func (u Unit) IsPercent() bool { return u == Percent }

// IsShare reports whether the unit runs from 0 to 1.
func (u Unit) IsShare() bool { return u == Share }

// IsTime reports whether the unit is of time.
func (u Unit) IsTime() bool { return u == Seconds }

// Signal declares a quantity that varies over a run.
type Signal struct {
	Name string `json:"name"`
	Unit Unit   `json:"unit"`
	Doc  string `json:"doc"`
	// Setpoint names the signal that this one should follow, if any.
	Setpoint string `json:"setpoint,omitempty"`
	// Belief names the signal that is a controller's measurement of this one, if any.
	Belief string `json:"belief,omitempty"`

	// The remaining fields are hints that let a viewer draw a signal without knowing
	// what it is.

	// TakenFrom names the signal that a controller reads in place of this one, which
	// it cannot read.
	TakenFrom string `json:"takenFrom,omitempty"`
	// Ceiling names the signal that this signal cannot exceed. Control names the
	// signal that a controller adjusts to steer this one.
	Ceiling string `json:"ceiling,omitempty"`
	Control string `json:"control,omitempty"`
	// Heading names the signal in plain words, for a figure: "measured CPU". It is empty if the words of the name will do.
	Heading string `json:"heading,omitempty"`
	// Label is a short title for the signal's row, if its name is too long or unclear:
	// "CPU".
	Label string `json:"label,omitempty"`
	// Phrase follows a value, in place of the unit: "calls a second".
	Phrase string `json:"phrase,omitempty"`
	// Trouble, if not empty, says what is wrong while the signal is above zero:
	// "overloaded". Charts shade those times.
	Trouble string `json:"trouble,omitempty"`
	// Smooth means that the signal changes continuously, so it is drawn as a curve and
	// not as steps.
	Smooth bool `json:"smooth,omitempty"`
	// Demand marks a setpoint that follows the load. Nobody sets it, and the output may rest a little off it.
	Demand bool `json:"demand,omitempty"`
	// Charted means that the signal gets a chart, even if it is not the output.
	Charted bool `json:"charted,omitempty"`
	// CacheAge marks the signal that says how far behind the controller's caches are.
	CacheAge bool `json:"cacheAge,omitempty"`
	// Roster marks the signal that counts the controller's active processes. A status
	// row with the same name lists them.
	Roster bool `json:"roster,omitempty"`
	// Summed marks a value that each cluster has, and that a fleet's signal adds up.
	Summed bool `json:"summed,omitempty"`
	// Dial and Fleet, if not zero, are the signal's position in the summary of a
	// continuous control loop and in the summary of a fleet.
	Dial  int `json:"dial,omitempty"`
	Fleet int `json:"fleet,omitempty"`
}

// Title returns the word for a signal's row.
func (s Signal) Title() string { return cmp.Or(s.Label, s.Name) }

// Metric declares one number that sums up a run.
type Metric struct {
	Name string `json:"name"`
	Unit Unit   `json:"unit,omitempty"`
	Doc  string `json:"doc"`
	// Signal names the signal that the metric sums up; a counter has none.
	Signal string `json:"signal,omitempty"`
	// Heading names the metric in plain words, for a figure: "median time to converge". It is empty if the words of the
	// name will do. It leaves out the Signal.
	Heading string `json:"heading,omitempty"`
	// Whole marks a count, which is never a fraction or negative.
	Whole bool `json:"whole,omitempty"`
	// Headline marks the metrics that a comparison of lanes leads with.
	Headline bool `json:"headline,omitempty"`
	// Summed marks a value that is added up over all clusters. In a fleet, such a
	// duration can be longer than the run.
	Summed bool `json:"summed,omitempty"`
	// Reconciles marks the count of the controller's reconciles, which may be more than a recording keeps.
	Reconciles bool `json:"reconciles,omitempty"`
	// Effort marks a count of the controller's work, which says nothing about the
	// quality of the result.
	Effort bool `json:"effort,omitempty"`
	// Caption, if not empty, shows the metric under a lane's name in a figure. It is a
	// noun for a count or an amount, and an adjective for a time: "rescale",
	// "overloaded".
	Caption string `json:"caption,omitempty"`
}

// SignalNames returns the name of each signal.
func SignalNames(signals []Signal) []string {
	return Names(signals, func(s Signal) string { return s.Name })
}

// MetricNames returns the name of each metric.
func MetricNames(metrics []Metric) []string {
	return Names(metrics, func(m Metric) string { return m.Name })
}

// Invariant declares something that should hold in every run.
type Invariant struct {
	Name string
	Doc  string
}
