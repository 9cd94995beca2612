package study

import (
	"context"
	"time"

	"github.com/loopsim/loopsim/controllers/classic"
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/traffic"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/analysis"
)

// Analyze finds how near each lane of a scenario is to oscillating.
func Analyze(s *spec.Scenario) *analysis.Study {
	study := &analysis.Study{Name: s.Name, Title: s.Title, Seed: s.Seed, Changes: s.Changes, Lanes: make([]analysis.Finding, len(s.Lanes))}
	lab.InParallel(context.Background(), len(s.Lanes), func(i int) {
		lane := &s.Lanes[i]
		f := analysis.Finding{Name: lane.Name, Type: lane.Type, Position: lane.Position}
		if x := newExperiment(s, lane); x.pid() != nil {
			analyzeLinear(x, &f)
		} else {
			analyzeNonLinear(x, &f)
		}
		study.Lanes[i] = f
	})
	return study
}

func analyzeLinear(x experiment, f *analysis.Finding) {
	response, err := measure(x)
	if err != nil {
		analyzeByRunning(x, f, "no margins, because "+err.Error())
		return
	}
	f.Spectrum = response.Spectrum()
	f.Margins = f.Spectrum.Margins()
	f.Verdict = describeMargins(f.Margins)
	f.Rough = response.Rough
	if f.Rough {
		f.Verdict += ". That is only an estimate: a Pod takes " + seconds(response.RiseLag) + " longer to start than to stop, so the loop is not linear"
	}
	// The measurement removed the limits and the deadband. They may cause a limit cycle, or bound
	// an oscillation that would otherwise grow.
	d := x.pid()
	if x.scenario.Has(api.LinearPart) && d.Limits == api.Unlimited && x.transferFunction().Limits == api.Unlimited && d.Deadband == 0 {
		return
	}
	if m := leftAlone(x.withoutNoise()); m.Behaviour == analysis.Cycling && (m.Regular || !f.Stable || !x.scenario.Has(api.LinearPart)) {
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
	if design.Loop().Script != "" { // a script may be linear, but that cannot be assumed
		because = "a script's margins are not measured"
	}
	analyzeByRunning(x, f, because)
	if _, isOnOff := design.(*classic.OnOff); x.lane.Steers && !isOnOff && f.Stable {
		overcorrection(x.withoutNoise(), f)
	}
}

// analyzeByRunning reports what the loop does when nothing disturbs it.
func analyzeByRunning(x experiment, f *analysis.Finding, because string) {
	m := leftAlone(x.withoutNoise())
	f.Stable = !neverSettles(m)
	if m.Behaviour == analysis.Cycling {
		f.Cycle = &m
	}
	f.Verdict = because + "; " + describeMotion(&m)
	if f.Stable && plant.OptionsOf[traffic.Options](&x.lane.Plant).CPU.Noise != 0 {
		if noisy := leftAlone(x); neverSettles(noisy) {
			f.Verdict = because + "; " + describeNoise(&noisy)
		}
	}
}

func neverSettles(m analysis.Motion) bool { return m.Behaviour == analysis.Cycling || m.Unstable() }

// leftAlone runs the scenario, and then keeps running with no further disturbances.
func leftAlone(x experiment) analysis.Motion {
	sensor, more := x.sensor(), 4*x.scenario.Duration
	if !x.scenario.Has(api.LinearPart) {
		more = min(more, time.Hour)
	}
	if x.lane.Steers {
		more = max(more, 30*(sensor.Window+mean(sensor.Delay)+time.Minute))
	}
	return lab.LeftAlone(x.singleLane(), more)
}
