package study

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/loopsim/loopsim/controllers/classic"
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/traffic"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
)

// Analyze finds how near each lane of a scenario is to oscillating.
func Analyze(s *spec.Scenario) *analysis.Study {
	study := &analysis.Study{Name: s.Name, Title: s.Title, Seed: s.Seed, Changes: s.Changes, Lanes: make([]analysis.Finding, len(s.Lanes))}
	lab.InParallel(context.Background(), len(s.Lanes), func(i int) { study.Lanes[i] = analyzeLane(s, &s.Lanes[i]) })
	return study
}

func analyzeLane(s *spec.Scenario, lane *spec.Lane) analysis.Finding {
	f := analysis.Finding{Name: lane.Name, Type: lane.Type, Position: lane.Position}
	x := newExperiment(s, lane)
	if x.mayBeLinear() {
		analyzeLinear(x, &f)
	} else {
		analyzeNonLinear(x, &f)
	}
	addStructure(&x, &f)
	return f
}

// mayBeLinear reports whether the lane is of a kind whose margins are measured.
func (x *experiment) mayBeLinear() bool {
	return x.pid() != nil || x.scenario.Has(api.LinearPart) && x.regulator().Design.Loop().Script != ""
}

// ForSweep returns how a sweep should analyze each lane, or nil if it need not. A run can end before an instability
// shows, so a map of a linear plant gets Nyquist's verdict even if no margin is asked for.
func ForSweep(g *spec.Grid) lab.Analyzer {
	if slices.ContainsFunc(g.Metrics, func(m decl.Metric) bool { return analysis.MeasureNamed(m.Name) != nil }) {
		return analyzeLane
	}
	if len(g.Parameters) < 2 || !g.First.Has(api.LinearPart) {
		return nil
	}
	return func(s *spec.Scenario, lane *spec.Lane) (f analysis.Finding) {
		x := newExperiment(s, lane)
		if x.mayBeLinear() {
			if response, err := measure(x); err == nil {
				f.Spectrum = response.Spectrum()
				f.Stable = f.Spectrum.Stable(1, 0)
			}
		}
		addStructure(&x, &f)
		return f
	}
}

func analyzeLinear(x experiment, f *analysis.Finding) {
	response, err := measure(x)
	if errors.Is(err, errStopped) {
		f.Verdict = "no margins, because " + err.Error()
		return
	} else if err != nil {
		analyzeByRunning(x, f, "no margins, because "+err.Error())
		return
	}
	f.Spectrum = response.Spectrum()
	f.Margins = f.Spectrum.Margins()
	f.Verdict = describeMargins(f.Margins)
	switch {
	case response.Whole == nil:
	case f.Stable:
		f.Verdict = describePredicted(f.Margins, response.Whole.Spectrum().Margins())
	default: // the remedy is in the controller's gains, so the margins are given for those
		f.Spectrum = response.Whole.Spectrum()
		f.Margins = f.Spectrum.Margins()
		f.Verdict = describeMargins(f.Margins)
	}
	f.Rough = response.Rough
	if f.Rough {
		f.Verdict += ". That is only an estimate: a Pod takes " + seconds(response.RiseLag) + " longer to start than to stop, so the loop is not linear"
	}
	// The measurement removed the limits and the deadband. They may cause a limit cycle, or bound
	// an oscillation that would otherwise grow.
	if d := x.pid(); d != nil && x.scenario.Has(api.LinearPart) && d.Limits == api.Unlimited && x.linear().Limits == api.Unlimited && d.Deadband == 0 && !x.linear().InStateSpace() {
		return
	}
	switch m := leftAlone(x.withoutNoise()); {
	case m.Unstable() && f.Stable && x.scenario.Has(api.LinearPart):
		f.Stable, f.Verdict = false, "it diverges in this scenario, although for small errors it is "+f.Verdict
	case m.Behaviour == analysis.Cycling && (m.Regular || !f.Stable || !x.scenario.Has(api.LinearPart)):
		f.Cycle, f.Verdict = &m, f.Verdict+describeLimitCycle(x, f.Stable, &m)
	}
}

func analyzeNonLinear(x experiment, f *analysis.Finding) {
	design := x.regulator().Design
	if design.Loop().Feedback == api.NoFeedback {
		f.Stable, f.Verdict = true, "no feedback, so no margins"
		return
	}
	if x.scenario.Has(api.ScalingPart) && !x.lane.Steers {
		f.Stable, f.Verdict = true, "it does not follow the load, so it has no margins"
		return
	}
	because := "too non-linear for margins"
	if design.Loop().Script != "" {
		because = "a script's margins are measured only on a linear plant"
	}
	analyzeByRunning(x, f, because)
	if _, isOnOff := design.(*classic.OnOff); x.lane.Steers && !isOnOff && f.Stable {
		overcorrection(x.withoutNoise(), f)
	}
}

// analyzeByRunning reports what the loop does when nothing disturbs it.
func analyzeByRunning(x experiment, f *analysis.Finding, because string) {
	m := leftAlone(x.withoutNoise())
	f.Stable = !m.NeverSettles()
	if m.Behaviour == analysis.Cycling {
		f.Cycle = &m
	}
	f.Verdict = because + "; " + describeMotion(&m)
	if f.Stable && plant.OptionsOf[traffic.Options](&x.lane.Plant).CPU.Noise != 0 {
		if noisy := leftAlone(x); noisy.NeverSettles() {
			f.Verdict = because + "; " + describeNoise(&noisy)
		}
	}
}

// leftAlone runs the scenario, and then keeps running with no further disturbances.
func leftAlone(x experiment) analysis.Motion {
	if d := x.pid(); d != nil { // a schedule that repeats would look like a limit cycle
		quiet := *d
		quiet.FeedForward = classic.FeedForward{}
		x = x.with(&quiet)
	}
	sensor, more := x.sensor(), 4*x.scenario.Duration
	if !x.scenario.Has(api.LinearPart) {
		more = min(more, time.Hour)
	}
	if x.lane.Steers {
		more = max(more, 30*(sensor.Window+mean(sensor.Delay)+time.Minute))
	}
	return lab.LeftAlone(x.singleLane(), more)
}
