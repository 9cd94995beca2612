package player

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// gauge is one of the large numbers at the top of a card.
type gauge struct {
	Name    string         `json:"name"`
	Reading track[reading] `json:"reading"`
}

type reading struct {
	Value string `json:"value"`
	Aside string `json:"aside,omitempty"`
	Tone  tone   `json:"tone,omitempty"`
}

// gaugeSpec says what a gauge shows: a signal, or the controller's belief about it.
type gaugeSpec struct {
	signal record.Signal
	belief bool
	// compared is true if the setpoint has its own gauge, and believed is true if the belief has its own gauge.
	compared, believed bool
}

// gaugeChoice lists the signals on every card of a run: those shown as large numbers, and those shown as rows of
// text.
type gaugeChoice struct {
	large []gaugeSpec
	small []record.Signal
}

// usualGauges is how many gauges a card has, if there are enough signals.
const usualGauges = 3

// chooseGauges takes the signals that sum up a fleet, or else the output beside its setpoint, with the
// loop's dials or the belief. Any room that is left goes to the signals of the worst findings.
func chooseGauges(r *record.Recording, lanes []*laneData) (c gaugeChoice) {
	add := func(s record.Signal) {
		if s.Name != "" && !slices.ContainsFunc(c.large, func(g gaugeSpec) bool { return g.signal.Name == s.Name }) {
			c.large = append(c.large, gaugeSpec{signal: s})
		}
	}
	if fleet := r.FleetSignals(); r.IsFleet() && len(fleet) > 0 {
		n := min(len(fleet), usualGauges)
		for _, s := range fleet[:n] {
			add(s)
		}
		c.small = fleet[n:]
		return c
	}

	output, dials := r.Signal(r.Output), r.Dials()
	before := slices.IndexFunc(dials, func(s record.Signal) bool { return s.Name == output.Setpoint }) + 1
	for _, s := range dials[:before] {
		add(s)
	}
	add(r.Signal(output.Setpoint))
	believed := len(dials) == 0 && slices.ContainsFunc(lanes, func(l *laneData) bool { return l.belief(r.Output) != nil })
	c.large = append(c.large, gaugeSpec{signal: output, compared: output.Setpoint != "", believed: believed})
	if believed {
		c.large = append(c.large, gaugeSpec{signal: output, belief: true})
	}
	for _, s := range dials[before:] {
		add(s)
	}

	for _, degree := range []record.Severity{record.Failing, record.Degrading, record.Info} {
		for _, l := range lanes {
			for _, f := range l.diagnosis.Findings {
				if len(c.large) < usualGauges && f.Severity == degree && !f.Aside {
					add(r.Signal(f.Signal))
				}
			}
		}
	}
	return c
}

func (g gaugeSpec) gauge(l *laneData, in instants) gauge {
	if g.belief {
		return gauge{"believes", sample(in, func(t record.Time) reading { return l.beliefReading(g.signal, t) })}
	}
	return gauge{g.signal.Title(), sample(in, func(t record.Time) reading { return l.reading(g, t) })}
}

// value returns a signal's value at a time, or at the lane's end if that is sooner.
func (l *laneData) value(signal string, t record.Time) float64 {
	return l.run.Series(l.Lane, signal).At(min(t, l.End))
}

func (l *laneData) reading(g gaugeSpec, t record.Time) reading {
	s := g.signal
	value, setpoint := l.value(s.Name, t), l.value(s.Setpoint, t)
	if math.Abs(value) >= record.Diverged && s.Smooth {
		return reading{Value: "off scale", Tone: bad}
	}
	shown := reading{Value: format(s, value), Aside: s.Phrase}
	switch aim, hasAim := l.Aim(s.Name); {
	case g.compared && s.Unit.IsCount() && value != setpoint:
		shown.Aside, shown.Tone = gap(value-setpoint, "short", "over"), unusual
	case s.Setpoint != "" && !g.compared:
		shown.Aside = strings.TrimSpace("of " + format(s, setpoint) + " " + s.Phrase)
	case s.Unit.IsFleetMembers() && l.IsFleet():
		shown.Aside = strings.TrimSpace(fmt.Sprintf("of %d %s", l.Fleet.Clusters, s.Phrase))
	case hasAim:
		shown.Aside = "aims at " + format(s, aim)
	}
	if belief := l.belief(s.Name); belief != nil && belief.Sampled && !g.believed {
		believed := belief.At(record.EndOf(min(t, l.End)))
		if believed.Wrong(value, tolerance(s, cmp.Or(setpoint, value))) {
			shown.Aside = "measured " + format(s, believed.Value)
		}
	}
	for _, guide := range l.Guides(s.Name) {
		if !guide.Aim && value == guide.Value && value != 0 {
			shown.Aside, shown.Tone = "at its "+guide.Label, warning
		}
	}
	if state, unhealthy := l.matchingEntity(s, t); unhealthy {
		shown.Aside, shown.Tone = cmp.Or(state.Short, state.State), toneOf(state.Health)
	}
	if name := l.trouble(s, t); name != "" {
		shown.Aside, shown.Tone = name, bad
	}
	return shown
}

// matchingEntity returns the state of the entity whose name is a signal's title, and reports whether it is unhealthy. The
// entity and the signal share a gauge.
func (l *laneData) matchingEntity(s record.Signal, t record.Time) (record.EntityState, bool) {
	entity := l.named[s.Title()]
	if entity == nil || min(t, l.End) > l.EntitiesEnd() {
		return record.EntityState{}, false
	}
	state := entity.At(record.EndOf(t))
	return state, state.Health != record.Healthy
}

// trouble names the harm that a signal shows at a time, or returns "". Being off the setpoint is not itself a harm.
func (l *laneData) trouble(s record.Signal, t record.Time) string {
	now := record.EndOf(min(t, l.End))
	for i := range l.spans {
		if span := &l.spans[i]; span.Topic == s.Title() && !span.Obstacle && span.Holds(now) {
			return cmp.Or(span.StageAt(now.At), span.Name)
		}
	}
	for _, f := range l.diagnosis.Findings {
		harmful := f.Harm == record.Hazard || f.Harm == record.Unavailable || f.Harm == record.DataLoss
		if harmful && f.Signal == s.Name && f.From <= now.At && now.At < f.To {
			return f.Name
		}
	}
	return ""
}

func (l *laneData) beliefReading(s record.Signal, t record.Time) reading {
	belief := l.belief(s.Name)
	if belief == nil {
		return reading{Value: "–", Aside: "never reads it"}
	}
	believed, truth := belief.At(record.EndOf(min(t, l.End))), l.value(belief.Of, t)
	shown := reading{Value: format(s, believed.Value)}
	switch {
	case !believed.Known:
		shown.Value = "–"
	case believed.Wrong(truth, tolerance(s, truth)):
		shown.Aside, shown.Tone = gap(believed.Value-truth, "too few", "too many"), bad
	case believed.Live() && believed.Value != truth:
		shown.Aside = "at its last read"
	case belief.Of != s.Name && believed.Value != l.value(s.Name, t):
		shown.Aside = "counts " + l.run.Signal(belief.Of).Title()
	}
	return shown
}

// signalPhrase formats a signal for a row, as in "12 calls a second".
func (l *laneData) signalPhrase(s record.Signal, t record.Time) phrase {
	now := l.reading(gaugeSpec{signal: s}, t)
	if now.Aside == "" {
		return phrase{now.Value, now.Tone}
	}
	return phrase{now.Value + " " + now.Aside, now.Tone}
}

// tolerance returns how far a measurement may be from a signal of the given size before the difference is shown.
func tolerance(s record.Signal, size float64) float64 {
	if s.Unit.IsCount() {
		return 0
	}
	return analysis.SettlingBand * analysis.Scale(0, size)
}

func gap(difference float64, under, over string) string {
	if difference < 0 {
		return record.Number(-difference) + " " + under
	}
	return record.Number(difference) + " " + over
}

// format writes a signal's value in few characters.
func format(s record.Signal, v float64) string {
	switch size := math.Abs(v); {
	case s.Unit.IsShare():
		return record.Number(math.Round(100*v)) + "%"
	case s.Unit.IsPercent():
		return record.Number(math.Round(v)) + "%"
	case s.Unit.IsSize() || s.Unit.IsTime():
		return record.Value(v).Format(s.Unit)
	case size >= 1e6:
		return fmt.Sprintf("%.1e", v)
	case size < 1e-6: // what is left of a settled error
		return "0"
	case s.Phrase != "": // the phrase replaces the unit
		return record.Number(v)
	default:
		return record.Value(v).Format(s.Unit)
	}
}
