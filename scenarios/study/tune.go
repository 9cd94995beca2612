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
	// Lane names the lane whose plant and options the gains are for.
	Lane string
	// Goal has its defaults filled in. Met means that the search stayed within the bounds on
	// overshoot and on the sensitivity peak.
	Goal
	Met bool
	// Ultimate and Lags are the models of the plant that the tuning rules used, or nil.
	Ultimate *analysis.Ultimate
	Lags     *analysis.Lags
	// SIMCDelays is the closed loop's time constant that SIMC was given, in dead times.
	SIMCDelays float64
	// Run has a lane for each of the Proposals. The first may have the scenario's own gains.
	Run       *record.Recording
	Proposals []Proposal
	// Skipped are the methods that do not apply.
	Skipped []Skip
}

// Proposal is one method's gains.
type Proposal struct {
	analysis.Gains
	analysis.Finding
	// YAML is the lane's text, to paste into a scenario. It is empty for the scenario's own gains.
	YAML string
	// Robust means that the gains keep the sensitivity peak under the goal's bound, and so can be recommended.
	Robust bool
}

// Skip is a method that does not apply, and why.
type Skip struct{ Name, Reason string }

// Tune finds gains for the scenario's first PID lane. If there is none, it finds gains for a
// PID controller that replaces the first autoscaler, or the first controller of a linear
// plant.
func Tune(s *spec.Scenario, goal Goal) (*Tuning, error) {
	s, err := withStep(s)
	if err != nil {
		return nil, err
	}
	given, err := laneToTune(s)
	if err != nil {
		return nil, err
	}
	original := given.run()
	t := &Tuning{Lane: given.lane.Name}
	t.Goal, err = goal.resolve(given)
	if err != nil {
		return nil, err
	}
	x, options := asPID(given)
	var structure analysis.Finding
	addStructure(&x, &structure)
	if structure.Unstabilizable {
		return nil, fmt.Errorf("%s is %s", t.Lane, structure.Verdict)
	}
	if !s.Has(api.LinearPart) {
		x.pods, _ = measurePods(x.withoutPrediction()) // identify reports an error
	}
	plant, sign, err := identify(x)
	if err != nil {
		return nil, fmt.Errorf("the plant of %s cannot be measured: %w", t.Lane, err)
	}
	if _, err := measure(x.withGains(analysis.Gains{Kp: 1})); err != nil {
		return nil, fmt.Errorf("the margins of %s cannot be measured, because %w", t.Lane, err)
	}
	if d := given.pid(); d != nil {
		t.propose(t.Lane, d.Gains)
	}
	t.applyRules(x, plant, sign)
	best := optimize(x, t.Goal, t.starts(plant, sign), timeScale(plant))
	t.Met = best.cost < overBound
	t.propose(Optimized, best.gains)

	t.compare(x)
	for i := range t.Proposals {
		if p := &t.Proposals[i]; i > 0 || given.pid() == nil {
			keys := []string{"name", p.Name, "type", "pid", "kp", exact(p.Kp), "ki", exact(p.Ki), "kd", exact(p.Kd)}
			p.YAML, err = spec.LaneLike(original, &original.Lanes[0], append(keys, options...)...)
			if err != nil {
				return nil, err
			}
		}
	}
	return t, nil
}

func exact(x float64) string { return record.Value(x).Exact(decl.NoUnit) }

// withStep adds a unit step to a scenario with a linear plant and no actions.
func withStep(s *spec.Scenario) (*spec.Scenario, error) {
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

func laneToTune(s *spec.Scenario) (experiment, error) {
	i := slices.IndexFunc(s.Lanes, func(l spec.Lane) bool { _, ok := l.Design.(*classic.PID); return ok })
	if i < 0 {
		i = slices.IndexFunc(s.Lanes, func(l spec.Lane) bool { return isAutoscaler(&l.Controller) || s.Has(api.LinearPart) })
	}
	if i < 0 {
		return experiment{}, errors.New("no lane has a controller with gains, so there is nothing to tune: use a linear plant as in `loopsim show thermostat`, or traffic and a pid or hpa")
	}
	return newExperiment(s, &s.Lanes[i]), nil
}

// asPID replaces a controller of another type with a PID controller that has the same period,
// target and bounds. It also returns those options, as alternating keys and values.
func asPID(x experiment) (experiment, []string) {
	if x.pid() != nil {
		return x, nil
	}
	d := classic.NewPID()
	d.Period = cmp.Or(x.lane.Design.Loop().Period, d.Period)
	options := []string{"period", decl.FormatDuration(d.Period)}
	if aim := x.lane.Aim; x.lane.Steers {
		d.Target, d.Deadband, d.Limits = aim.Utilization, 0.5, api.Limits{Min: float64(aim.Least), Max: float64(aim.Most)}
		x.lane.Aim = *d.Role().Aim
		options = append(options, "target", exact(record.Tidy(100*d.Target))+"%", "deadband", "0.5", "limits", fmt.Sprintf("{min: %d, max: %d}", aim.Least, aim.Most))
	}
	x.lane.Type = "pid"
	return x.with(d), options
}

// withGains returns an experiment whose PID controller has other gains.
func (x experiment) withGains(g analysis.Gains) experiment {
	d := *x.pid()
	d.Gains = g
	return x.with(&d)
}

// identify returns the frequency response of the loop without its controller. The response is
// multiplied by sign, so that more control gives more output.
func identify(x experiment) (plant *analysis.Spectrum, sign float64, err error) {
	response, err := measure(x.withGains(analysis.Gains{Kp: 1}).withoutPrediction())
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

func (t *Tuning) applyRules(x experiment, plant *analysis.Spectrum, sign float64) {
	if u, ok := plant.Ultimate(); ok {
		u.Gain *= sign
		t.Ultimate = &u
		t.propose(ZieglerNichols, rounded(u.ZieglerNichols()))
	} else {
		t.Skipped = append(t.Skipped, Skip{ZieglerNichols, "no proportional gain takes this plant from stable to oscillating"})
	}
	if l, ok := plant.Lags(); ok {
		t.SIMCDelays = robustSIMC(x, l, sign, t.sensitivityLimit())
		t.propose(SIMC, rounded(l.SIMC(t.SIMCDelays).Times(sign)))
		l.Gain *= sign
		t.Lags = &l
	} else {
		t.Skipped = append(t.Skipped, Skip{SIMC, "this plant is not like one or two lags with dead time"})
	}
}

// robustSIMC returns the shortest time constant, in dead times, at which SIMC's gains are robust, or 1
// if none is. The rule's own choice of 1 fails where the derivative's filter is slower than the dead time.
func robustSIMC(x experiment, l analysis.Lags, sign, sensitivityLimit float64) float64 {
	for delays := 1.0; delays < 1e6; delays = math.Ceil(1.4 * delays) {
		if sensitivity(x.withGains(rounded(l.SIMC(delays).Times(sign)))) <= sensitivityLimit {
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

// starts returns the gains to search from: those proposed so far and, in case the rules do not
// suit the plant, gains for a range of crossover frequencies.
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
func (t *Tuning) compare(x experiment) {
	s := x.scenario
	s.Timeline = slices.DeleteFunc(slices.Clone(s.Timeline), func(e spec.Entry) bool { return !e.In(t.Lane) })
	for i := range s.Timeline {
		s.Timeline[i].Lanes = nil
	}
	s.Title, s.Lanes = "Gains for the plant of "+s.Name, make([]spec.Lane, len(t.Proposals))
	for i, p := range t.Proposals {
		s.Lanes[i] = x.withGains(p.Gains).lane
		s.Lanes[i].Name, s.Lanes[i].Position = p.Name, i
	}
	t.Run = lab.Run(&s, record.Brief)
	for i, f := range Analyze(&s).Lanes {
		p := &t.Proposals[i]
		p.Finding, p.Robust = f, f.Spectrum != nil && f.Sensitivity < t.MaxSensitivity
		if p.Stable && p.Spectrum != nil && !p.Robust {
			p.Verdict = fmt.Sprintf("not robust, with a sensitivity peak of %s; it is %s", record.Number(p.Sensitivity), p.Verdict)
		}
	}
}
