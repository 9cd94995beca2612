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
		if b := newBench(s, lane); b.pid() != nil {
			analyzeLinear(b, &f)
		} else {
			nonLinear(b, &f)
		}
		study.Lanes[i] = f
	})
	return study
}

func analyzeLinear(b bench, f *analysis.Finding) {
	response, err := measure(b)
	if err != nil {
		byTrial(b, f, "no margins, as "+err.Error())
		return
	}
	f.Spectrum = response.Spectrum()
	f.Margins = f.Spectrum.Margins()
	f.Verdict = tellMargins(f.Margins)
	f.Rough = response.Rough
	if f.Rough {
		f.Verdict += ". That is only a guide: a Pod takes " + seconds(response.RiseLag) + " longer to come than to go, so the loop is not linear"
	}
	// What the measurement lifted may keep up a cycle of its own, or bound one that would grow.
	d := b.pid()
	if b.scenario.Has(api.LinearPart) && d.Limits == api.Unlimited && b.transferFunction().Limits == api.Unlimited && d.Deadband == 0 {
		return
	}
	if m := leftAlone(b.quiet()); m.Behaviour == analysis.Cycling && (m.Regular || !f.Stable || !b.scenario.Has(api.LinearPart)) {
		f.Cycle, f.Verdict = &m, f.Verdict+tellLimited(b, f.Stable, &m)
	}
}

func nonLinear(b bench, f *analysis.Finding) {
	design := b.regulator().Design
	if design.Loop().Feedback == api.NoFeedback {
		f.Stable, f.Verdict = true, "no feedback, so no margins"
		return
	}
	if b.scenario.Has(api.ScalingPart) && !b.lane.Steers {
		f.Stable, f.Verdict = true, "it does not follow the load, so it has no margins"
		return
	}
	because := "too non-linear for margins"
	if design.Loop().Script != "" { // which may well be linear
		because = "a script's margins are not measured"
	}
	byTrial(b, f, because)
	if _, isOnOff := design.(*classic.OnOff); b.lane.Steers && !isOnOff && f.Stable {
		overcorrection(b.quiet(), f)
	}
}

// byTrial says what the loop does when it is left alone.
func byTrial(b bench, f *analysis.Finding, because string) {
	m := leftAlone(b.quiet())
	f.Stable = !restless(m)
	if m.Behaviour == analysis.Cycling {
		f.Cycle = &m
	}
	f.Verdict = because + "; " + tellMotion(&m)
	if f.Stable && plant.OptionsOf[traffic.Options](&b.lane.Plant).CPU.Noise != 0 {
		if noisy := leftAlone(b); restless(noisy) {
			f.Verdict = because + "; " + tellNoise(&noisy)
		}
	}
}

func restless(m analysis.Motion) bool { return m.Behaviour == analysis.Cycling || m.Unstable() }

// leftAlone runs the scenario, and then on with nothing more to disturb it.
func leftAlone(b bench) analysis.Motion {
	sensor, more := b.sensor(), 4*b.scenario.Duration
	if !b.scenario.Has(api.LinearPart) {
		more = min(more, time.Hour)
	}
	if b.lane.Steers {
		more = max(more, 30*(sensor.Window+mean(sensor.Delay)+time.Minute))
	}
	return lab.LeftAlone(b.alone(), more)
}
