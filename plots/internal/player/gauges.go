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

// A card has usualGauges if there are enough signals to show, and maxGauges if the run is about that many.
const (
	usualGauges = 3
	maxGauges   = 4
)

func (c *gaugeChoice) has(s record.Signal) bool {
	return slices.ContainsFunc(c.large, func(g gaugeSpec) bool { return g.signal.Title() == s.Title() })
}

func (c *gaugeChoice) add(signals ...record.Signal) {
	for _, s := range signals {
		if s.Name != "" && !c.has(s) {
			c.large = append(c.large, gaugeSpec{signal: s})
		}
	}
}

// chooseFleetGauges takes the output and the signals that sum a fleet up.
func chooseFleetGauges(about *subject) (c gaugeChoice) {
	r := about.run
	if output := r.Signal(r.Output); about.weights[output.Name] > 0 {
		c.add(output)
	}
	for _, s := range about.ranked(r.FleetSignals()) {
		if len(c.large) < usualGauges {
			c.add(s)
		} else if !c.has(s) {
			c.small = append(c.small, s)
		}
	}
	return c
}

// chooseGauges takes the output with the loop's dials or the belief, and then the signals that the run is most about.
func chooseGauges(about *subject, lanes []*laneData) (c gaugeChoice) {
	r := about.run
	if r.IsFleet() && len(r.FleetSignals()) > 0 {
		return chooseFleetGauges(about)
	}
	output := r.Signal(r.Output)

	// others are the signals that something points at, if they say more than the output does. One that never moves
	// only fills spare room.
	others := slices.DeleteFunc(about.ranked(r.Signals), func(s record.Signal) bool {
		return about.weights[s.Name] == 0 || s.Dial != 0 || s.Name == output.Setpoint || isSame(r, s.Name, output.Name)
	})
	matters := func(s record.Signal) bool { return about.weights[s.Name] > weightOfFinding && !isConstant(r, s.Name) }
	dials := r.Dials()
	before := slices.IndexFunc(dials, func(s record.Signal) bool { return s.Name == output.Setpoint }) + 1
	c.add(dials[:before]...)
	// A setpoint that never moves gives up its gauge to a signal that matters, and goes beneath the output.
	if !slices.ContainsFunc(others, matters) || !isConstant(r, output.Setpoint) {
		c.add(r.Signal(output.Setpoint))
	}
	believed := len(dials) == 0 && slices.ContainsFunc(lanes, func(l *laneData) bool { return l.belief(r.Output) != nil })
	c.large = append(c.large, gaugeSpec{signal: output, compared: c.has(r.Signal(output.Setpoint)), believed: believed})
	if believed {
		c.large = append(c.large, gaugeSpec{signal: output, belief: true})
	}
	c.add(dials[before:]...)

	for _, s := range others {
		switch {
		case c.has(s) || !matters(s):
		case len(c.large) < usualGauges || len(c.large) < maxGauges && !believed:
			c.add(s)
		case len(c.small) < usualGauges && !believed:
			c.small = append(c.small, s)
		}
	}
	for _, s := range others {
		if len(c.large) < usualGauges {
			c.add(s)
		}
	}
	return c
}

// isConstant reports whether a signal has one value in all lanes throughout.
func isConstant(r *record.Recording, signal string) bool {
	first := r.Series(&r.Lanes[0], signal).At(0)
	for i := range r.Lanes {
		if slices.ContainsFunc(r.Series(&r.Lanes[i], signal), func(p record.Point) bool { return p.Value != first || p.Slope != 0 }) {
			return false
		}
	}
	return true
}

// isSame reports whether two signals are equal in all lanes throughout.
func isSame(r *record.Recording, a, b string) bool {
	equal := func(p, q record.Point) bool { return p.At == q.At && p.Value == q.Value && p.Slope == q.Slope }
	for i := range r.Lanes {
		if !slices.EqualFunc(r.Series(&r.Lanes[i], a), r.Series(&r.Lanes[i], b), equal) {
			return false
		}
	}
	return true
}

func (g gaugeSpec) gauge(l *laneData) gauge {
	if g.belief {
		return gauge{"believes", sample(l.schedule, func(t record.Time) reading { return l.beliefReading(g.signal, t) })}
	}
	return gauge{g.signal.Title(), sample(l.schedule, func(t record.Time) reading { return l.reading(g, t) })}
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
	if concern := l.concern(s, t); shown.Tone == "" || concern == warning {
		shown.Tone = concern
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

// concern returns the tone of the findings that a signal shows at a time. One that counts against the lane is a
// warning, once it has lasted longer than is normal.
func (l *laneData) concern(s record.Signal, t record.Time) (worst tone) {
	t = min(t, l.End)
	for _, f := range l.diagnosis.Findings {
		if f.Signal != s.Name || f.Aside {
			continue
		}
		// Some findings are made only at the end, though the signal has long shown them.
		if f.From == l.End && f.Severity != record.Info && l.value(s.Name, t) == l.value(s.Name, l.End) && l.value(s.Name, t) != l.value(s.Name, 0) {
			return warning
		}
		if t < f.From || t >= f.To {
			continue
		}
		if f.Severity != record.Info && t-f.From > f.Normal {
			return warning
		}
		worst = unusual
	}
	return worst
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
