package linear

import (
	"fmt"
	"math"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// watcher observes a linear plant.
type watcher struct {
	*Plant
	wiring      *Wiring
	options     *Options
	lane        *plant.Observer
	finalTarget float64
	curve       analysis.Curve
	tracking    analysis.Tracking
	// swings tracks the output's oscillation since the last action, and furthest is the largest error in that time.
	swings   analysis.Swings
	furthest float64
	// saturated means that the control has reached Bound, which only keeps the numbers finite and is not a limit of the
	// actuator.
	saturated bool

	response plant.Response
	motion   analysis.Motion
	responses
	levels levels
}

func observe(o *plant.Observer) any {
	wiring := wiringOf(o.Plant)
	a := &watcher{Plant: wiring.plant, wiring: wiring, options: plant.OptionsOf[Options](o.Plant.Config), lane: o, finalTarget: o.FinalTarget}
	o.Smooth(output, plant.Curve{Peek: a.Peek, Response: &a.response})
	for s, value := range []float64{target: 0, output: record.Tidy(a.Output), control: 0, seenOutput: 0} {
		o.Plot(plant.Signal(s), value, 0)
	}
	a.curve.Join(0, a.Output)
	a.Follow(a.follow)
	o.Restart, o.Finish = a.restart, a.finish
	o.Acted = func() {
		a.acted()
		a.noteAction()
	}
	return a
}

func (a *watcher) restart() {
	a.Show()
	a.curve.Restart(a.lane.Kernel.Now(), a.finalTarget, a.Target != a.finalTarget)
	a.tracking.Restart(a.lane.Kernel.Now())
	a.acted()
}

func (a *watcher) acted() {
	a.Show()
	a.swings.Grain, a.furthest = a.curve.Grain(), 0
	a.swings.Restart(a.lane.Kernel.Now(), a.Output)
}

func (a *watcher) follow() {
	o, now := a.lane, a.lane.Kernel.Now()
	a.saturated = a.saturated || math.Abs(a.Control) >= Bound
	a.tracking.Join(now, a.Output)
	a.tracking.SetSetpoint(now, a.Target)
	a.levels.add(a.Control)
	a.followResponse()
	o.Hold(target, a.Target)
	o.Hold(control, record.Tidy(a.Control))
	o.Hold(seenOutput, record.Tidy(a.Seen))

	next := record.Point{At: record.Time(now), Value: record.Tidy(a.Output)}
	if next == o.Last(output) {
		return
	}
	a.curve.Join(now, a.Output)
	a.swings.Add(now, a.Output)
	a.furthest = max(a.furthest, math.Abs(a.Output-a.Target))
	o.Join(output, next)
}

func (a *watcher) finish(lane *record.Lane) (string, sim.Cause) {
	a.Show()
	a.response.Summary, a.response.Step = a.curve.Finish()
	a.response.Step = a.tracking.Correct(a.response.Step, a.lane.Kernel.Now())
	a.motion = a.swings.Motion(a.lane.Kernel.Now())
	if a.saturated || math.Abs(a.Output) >= Bound || !a.motion.Unstable() && a.isRunningAway() {
		a.motion.Behaviour = analysis.Runaway
	}
	if a.oscillatesOutOfBand() {
		a.response.SettlingTime = math.Inf(1) // though it may be passing through the band
	}
	a.finishResponse()
	lane.Motion = &a.motion
	return a.unmet(), 0
}

// isRunningAway reports whether the output is running away: it is far from its target, has never been further, and is
// moving no slower than its average speed.
func (a *watcher) isRunningAway() bool {
	off, since := math.Abs(a.Output-a.Target), a.lane.Kernel.Now()-a.lane.LastAction
	away := math.Copysign(1, a.Output-a.Target) * a.Velocity()
	return off >= a.furthest && off > 100*a.curve.Band() && away*since.Seconds() > 0.9*off
}

// oscillatesOutOfBand reports whether the output will keep leaving its settling band.
func (a *watcher) oscillatesOutOfBand() bool {
	m := a.motion
	return m.Unstable() || m.Behaviour == analysis.Cycling && max(m.High-a.Target, a.Target-m.Low) >= a.curve.Band()
}

// isNoiseOnAnOffset reports whether the output's swings are small beside its distance from the target. Noise can look
// like a regular cycle for a few swings, so a tiny cycle counts too.
func (a *watcher) isNoiseOnAnOffset() bool {
	m := a.motion
	return !m.Regular && m.High-m.Low < math.Abs(a.Output-a.Target)/2 || m.High-m.Low < math.Abs(a.Output-a.Target)/20
}

func (a *watcher) unmet() string {
	m, number := a.motion, record.Number
	switch {
	case m.Behaviour == analysis.Runaway:
		return "unstable: the output diverges"
	case m.Behaviour == analysis.Growing:
		return fmt.Sprintf("unstable: each swing is %s times the last", number(m.Growth))
	case a.oscillatesOutOfBand() && !a.isNoiseOnAnOffset():
		return fmt.Sprintf("the output cycles between %s and %s, for a target of %s", number(m.Low), number(m.High), number(a.Target))
	case math.IsInf(a.response.SettlingTime, 1):
		return fmt.Sprintf("the output is %s, for a target of %s", number(record.Tidy(a.Output)), number(a.Target))
	default:
		return ""
	}
}
