package study

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/loopsim/loopsim/controllers/classic"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// The names of the methods, and so of their lanes.
const (
	ZieglerNichols = "ziegler-nichols"
	SIMC           = "simc"
	Optimized      = "optimized"
)

// Tuning is PID gains for one lane's plant by several methods, side by side.
type Tuning struct {
	// Lane is the one whose world and options the gains are for.
	Lane string
	// Goal has the defaults filled in, and Met means that the search kept its bound and that on the sensitivity peak.
	Goal
	Met bool
	// Ultimate and Lags are what the rules made of the plant, or nil.
	Ultimate *analysis.Ultimate
	Lags     *analysis.Lags
	// SIMCDelays is the closed loop's time constant that SIMC was given, in dead times.
	SIMCDelays float64
	// Run has a lane for each of the Proposals, of which the first may be the file's.
	Run       *record.Recording
	Proposals []Proposal
	// Skipped are the methods that do not apply.
	Skipped []Skip
}

// Proposal is one method's gains.
type Proposal struct {
	analysis.Gains
	analysis.Finding
	// YAML is the lane, to paste. It is empty for the file's own.
	YAML string
}

// Robust reports whether the gains leave enough margin to be recommended.
func (p *Proposal) Robust() bool {
	return p.Spectrum != nil && p.Sensitivity < analysis.MaxSensitivity
}

// Skip is a method that does not apply, and why.
type Skip struct{ Name, Reason string }

// Tune finds gains for the scenario's first PID lane or, if it has none, for a
// PID controller in the place of its first that says how much.
func Tune(s *spec.Scenario, goal Goal) (*Tuning, error) {
	s, err := stirred(s)
	if err != nil {
		return nil, err
	}
	given, err := subject(s)
	if err != nil {
		return nil, err
	}
	original := given.run()
	t := &Tuning{Lane: given.lane.Name}
	if t.Goal, err = goal.settle(given); err != nil {
		return nil, err
	}
	b, options := asPID(given)
	plant, sign, err := identify(b)
	if err != nil {
		return nil, fmt.Errorf("the plant of %s cannot be measured: %w", t.Lane, err)
	}
	if d := given.pid(); d != nil {
		t.propose(t.Lane, d.Gains)
	}
	t.applyRules(b, plant, sign)
	best := optimize(b, t.Goal, t.starts(plant, sign), timeScale(plant))
	t.Met = best.cost < overBound
	t.propose(Optimized, best.gains)

	t.compare(b)
	for i := range t.Proposals {
		if p := &t.Proposals[i]; i > 0 || given.pid() == nil {
			keys := []string{"name", p.Name, "type", "pid", "kp", exact(p.Kp), "ki", exact(p.Ki), "kd", exact(p.Kd)}
			if p.YAML, err = spec.LaneLike(original, &original.Lanes[0], append(keys, options...)...); err != nil {
				return nil, err
			}
		}
	}
	return t, nil
}

func exact(x float64) string { return record.Value(x).Exact(decl.NoUnit) }

// stirred gives a linear plant that nothing moves a unit step.
func stirred(s *spec.Scenario) (*spec.Scenario, error) {
	if !s.Has(api.LinearPart) || slices.ContainsFunc(s.Timeline, func(e spec.Entry) bool { return e.Action != nil }) {
		return s, nil
	}
	text, err := spec.Revise(lab.Run(s, record.Off), spec.Revision{Action: "set", Options: "{target: 1}"})
	if err != nil {
		return nil, err
	}
	stepped, err := spec.Parse(s.Name, []byte(text), spec.Options{Sealed: true})
	if err == nil {
		stepped.Name, stepped.Changes = s.Name, s.Changes
	}
	return stepped, err
}

func subject(s *spec.Scenario) (bench, error) {
	i := slices.IndexFunc(s.Lanes, func(l spec.Lane) bool { _, ok := l.Design.(*classic.PID); return ok })
	if i < 0 {
		i = slices.IndexFunc(s.Lanes, func(l spec.Lane) bool { return scales(&l.Controller) || s.Has(api.LinearPart) })
	}
	if i < 0 {
		return bench{}, errors.New("no lane here says how much, so there is nothing to tune: give it a linear plant as in `loopsim show thermostat`, or traffic and a pid or hpa")
	}
	return newBench(s, &s.Lanes[i]), nil
}

// asPID puts a PID controller in the place of one of another type, with the same
// period, aim and bounds. It returns those as keys and values.
func asPID(b bench) (bench, []string) {
	if b.pid() != nil {
		return b, nil
	}
	d := classic.NewPID()
	d.Period = cmp.Or(b.lane.Design.Loop().Period, d.Period)
	options := []string{"period", decl.FormatDuration(d.Period)}
	if aim := b.lane.Aim; b.lane.Steers {
		d.Target, d.Deadband, d.Limits = aim.Utilization, 0.5, api.Limits{Min: float64(aim.Least), Max: float64(aim.Most)}
		b.lane.Aim = *d.Role().Aim
		options = append(options, "target", exact(record.Tidy(100*d.Target))+"%", "deadband", "0.5", "limits", fmt.Sprintf("{min: %d, max: %d}", aim.Least, aim.Most))
	}
	b.lane.Type = "pid"
	return b.with(d), options
}

// withGains returns a bench whose PID controller has other gains.
func (b bench) withGains(g analysis.Gains) bench {
	d := *b.pid()
	d.Gains = g
	return b.with(&d)
}

// identify returns all of the loop but the controller, times the sign that makes
// more control give more output.
func identify(b bench) (plant *analysis.Spectrum, sign float64, err error) {
	response, err := measure(b.withGains(analysis.Gains{Kp: 1}))
	if err != nil {
		return nil, 0, err
	}
	sign = response.Spectrum().Sign()
	return response.Scaled(sign).Spectrum(), sign, nil
}

func (t *Tuning) propose(name string, g analysis.Gains) {
	if len(t.Proposals) > 0 && name == t.Proposals[0].Name {
		t.Proposals[0].Name += "-before"
	}
	t.Proposals = append(t.Proposals, Proposal{Gains: g, Finding: analysis.Finding{Name: name}})
}

func (t *Tuning) applyRules(b bench, plant *analysis.Spectrum, sign float64) {
	if u, ok := plant.Ultimate(); ok {
		u.Gain *= sign
		t.Ultimate = &u
		t.propose(ZieglerNichols, rounded(u.ZieglerNichols()))
	} else {
		t.Skipped = append(t.Skipped, Skip{ZieglerNichols, "no proportional gain takes this plant from stable to oscillating"})
	}
	if l, ok := plant.Lags(); ok {
		t.SIMCDelays = robustSIMC(b, l, sign)
		t.propose(SIMC, rounded(l.SIMC(t.SIMCDelays).Times(sign)))
		l.Gain *= sign
		t.Lags = &l
	} else {
		t.Skipped = append(t.Skipped, Skip{SIMC, "this plant is not like one or two lags with dead time"})
	}
}

// robustSIMC returns the shortest time constant, in dead times, at which SIMC's gains are robust, or 1
// if none is. The rule's own choice of 1 fails where the derivative's filter is slower than the dead time.
func robustSIMC(b bench, l analysis.Lags, sign float64) float64 {
	for delays := 1.0; delays < 1e6; delays = math.Ceil(1.4 * delays) {
		if sensitivity(b.withGains(rounded(l.SIMC(delays).Times(sign)))) <= sensitivityLimit {
			return delays
		}
	}
	return 1
}

// rounded keeps three figures, so that the gains which are printed are those that were tried.
func rounded(g analysis.Gains) analysis.Gains {
	for _, p := range []*float64{&g.Kp, &g.Ki, &g.Kd} {
		*p, _ = strconv.ParseFloat(strconv.FormatFloat(min(max(*p, -api.MaxLevel), api.MaxLevel)+0, 'g', 3, 64), 64) // what was just formatted parses
	}
	return g
}

// timeScale returns about how fast a loop around a plant could be, in seconds.
func timeScale(plant *analysis.Spectrum) float64 {
	if t, found := plant.Lagging(-180); found {
		return 1 / t.Frequency
	}
	return 0.1 / math.Sqrt(plant.Lowest()*plant.Highest())
}

// starts returns gains to search from: those proposed so far and, for a plant
// that defeats the rules, some that cross over at a range of speeds.
func (t *Tuning) starts(plant *analysis.Spectrum, sign float64) (starts []analysis.Gains) {
	for _, p := range t.Proposals {
		starts = append(starts, p.Gains)
	}
	for w := 1 / timeScale(plant); len(starts) < 15; w /= 2 {
		kp := sign / max(plant.At(w).Gain, 1/api.MaxLevel)
		starts = append(starts, analysis.Gains{Kp: kp / 2, Ki: kp * w / 20, Kd: kp / w / 1.2}, analysis.Gains{Kp: kp / 5, Ki: kp * w})
	}
	return starts
}

// compare runs the proposals as the lanes of one scenario, and measures each.
func (t *Tuning) compare(b bench) {
	s := b.scenario
	s.Timeline = slices.DeleteFunc(slices.Clone(s.Timeline), func(e spec.Entry) bool { return !e.In(t.Lane) })
	for i := range s.Timeline {
		s.Timeline[i].Lanes = nil
	}
	s.Title, s.Lanes = "Gains for the plant of "+s.Name, make([]spec.Lane, len(t.Proposals))
	for i, p := range t.Proposals {
		s.Lanes[i] = b.withGains(p.Gains).lane
		s.Lanes[i].Name, s.Lanes[i].Position = p.Name, i
	}
	t.Run = lab.Run(&s, record.Brief)
	for i, f := range Analyze(&s).Lanes {
		t.Proposals[i].Finding = f
	}
}
