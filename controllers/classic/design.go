package classic

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// PID is the design of the three-term controller.
type PID struct {
	analysis.Gains
	wiring
	Deadband         float64
	filter, tracking time.Duration
	antiWindup       antiWindup
	setpointWeight   float64
	Smith            SmithModel
	FeedForward      FeedForward
	// Tap, if set, wraps the process and its predictor, so that a caller can inject and record signals.
	Tap func(api.Process) api.Process
}

// NewPID returns a PID design with the default options.
func NewPID() *PID {
	d := new(PID)
	decl.SetDefaults(d.Fields())
	return d
}

const auto = -1

// Fields declares the options.
func (d *PID) Fields() []decl.Field {
	gain := func(p *float64) decl.Type { return decl.Number(p, -api.MaxLevel, api.MaxLevel) }
	orAuto := func(p *time.Duration) decl.Type { return decl.Duration(p).OrWord("auto", func() { *p = auto }) }
	return append([]decl.Field{
		decl.Option("kp", gain(&d.Kp), "0", "The proportional gain: control output for each unit of error. On Pods, the error is the number of extra Pods that would bring the CPU to its target."),
		decl.Option("ki", gain(&d.Ki), "0", "The integral gain, per second. It is kp divided by the integral time."),
		decl.Option("kd", gain(&d.Kd), "0", "The derivative gain, in seconds. It is kp times the derivative time, and acts on the measurement."),
		decl.Option("filter", orAuto(&d.filter), "auto", "The time constant of the derivative's filter. With auto, it is a tenth of kd divided by kp."),
		decl.Option("deadband", decl.Number(&d.Deadband, 0, api.MaxLevel), "0", "An error up to this size is treated as zero. On Pods, 0.5 stops the hunting between two counts."),
		decl.Option("antiWindup", decl.Word(&d.antiWindup, noAntiWindup, clamping, backCalculation), "clamping",
			"What the integral does while the control output is at the controller's or the plant's limit: it continues, stops, or is gradually reduced."),
		decl.Option("tracking", orAuto(&d.tracking), "auto", "How fast back-calculation reduces the integral. With auto, it is the integral time, or its geometric mean with the derivative time."),
		decl.Option("setpointWeight", decl.Number(&d.setpointWeight, 0, 10), "1",
			"The share of the target that the proportional term sees. Below 1, a step in the target overshoots less, and disturbances are handled as before. It has no effect on Pods, whose target never changes."),
		decl.Option("smith", d.Smith.declare(), "", "A Smith predictor: a model of the plant, with which the controller counts the effect that is still in flight."),
		decl.Option("feedForward", d.FeedForward.declare(), "", "Control that is added before any error shows, from a measured disturbance or a schedule."),
	}, d.fields("The minimum and maximum control output. On Pods these are replica counts, and the minimum is at least 1.")...)
}

// Setup runs the controller on a timer.
func (d *PID) Setup(m *manager.Manager, sensors api.Sensors) { d.run(m, sensors, d.build) }

func (d *PID) build(p api.Process) manager.Reconciler {
	p = d.Smith.around(p, &d.FeedForward)
	if d.Tap != nil {
		p = d.Tap(p)
	}
	c := &pid{process: p, Gains: d.Gains, setpointWeight: d.setpointWeight, feedForward: &d.FeedForward, period: d.Period.Seconds(), filter: d.filterTime(), deadband: d.Deadband, limits: d.Limits}
	if d.Ki != 0 { // otherwise there is no integral to wind up
		c.antiWindup, c.trackingShare = d.antiWindup, min(c.period/d.trackingTime(), 1)
	}
	return c
}

func (d *PID) filterTime() float64 {
	if d.filter == auto {
		return d.derivativeTime() / 10
	}
	return d.filter.Seconds()
}

// Poles returns the poles of the integral and of the derivative's filter, in rad/s.
func (d *PID) Poles() (poles []complex128) {
	if d.Ki != 0 {
		poles = append(poles, 0)
	}
	if period := d.Period.Seconds(); d.Kd != 0 && d.filterTime() > 0 {
		poles = append(poles, complex(-math.Log1p(period/d.filterTime())/period, 0))
	}
	return poles
}

func (d *PID) derivativeTime() float64 {
	if d.Kp == 0 {
		return 0
	}
	return math.Abs(d.Kd / d.Kp)
}

// trackingTime follows Åström and Hägglund's rule.
func (d *PID) trackingTime() float64 {
	switch integral := math.Abs(d.Kp / d.Ki); {
	case d.tracking != auto:
		return d.tracking.Seconds()
	case d.Kd == 0:
		return integral
	default:
		return math.Sqrt(integral * d.derivativeTime())
	}
}

// Role says what the controller needs and what it looks after.
func (d *PID) Role() api.Role { return d.role(d.Limits, d.Deadband) }

// Loop describes the controller.
func (d *PID) Loop() controllers.Loop {
	loop := d.loop(describe(d.Gains), "classic/pid.go")
	if d.Smith.Delay > 0 {
		loop.Decides, loop.Files = loop.Decides+", predicts "+decl.FormatDuration(d.Smith.Delay)+" ahead", append(loop.Files, "classic/smith.go")
	}
	if d.FeedForward.isOn() {
		loop.Decides, loop.Files = loop.Decides+", feed-forward", append(loop.Files, "classic/feedforward.go")
	}
	if d.Kp != 0 {
		loop.Tuning = []record.Option{{Path: "kp", Try: record.Number(d.Kp / 2)}, {Path: "kp", Try: record.Number(2 * d.Kp)}}
	}
	return onPods(loop)
}

func describe(g analysis.Gains) string {
	terms := []string{"kp " + record.Number(g.Kp)}
	if g.Ki != 0 {
		terms = append(terms, "ki "+record.Number(g.Ki))
	}
	if g.Kd != 0 {
		terms = append(terms, "kd "+record.Number(g.Kd))
	}
	return strings.Join(terms, ", ")
}

// wiring holds the options that say what a controller is connected to.
type wiring struct {
	Period time.Duration
	Limits api.Limits
	// Target is the CPU that each Pod should use, as a share of its request.
	Target float64
}

func (w *wiring) fields(limitsDoc string) []decl.Field {
	return []decl.Field{
		decl.Option("period", decl.Period(&w.Period), "1s", "The time between reconciles. The control output is constant between them."),
		decl.Section("limits", w.Limits.Type(), limitsDoc),
		decl.Option("target", decl.Percentage(&w.Target, 1, 10_000), "80%", "On Pods, the CPU that each should use, in percent of its request. A linear plant's target is set in the timeline."),
	}
}

// run builds a controller for the linear plant, or one for each cluster, and runs it on a
// timer.
func (w *wiring) run(m *manager.Manager, sensors api.Sensors, build func(api.Process) manager.Reconciler) {
	if plant := sensors.Linear(); plant != nil {
		m.Reconcile(build(plant), manager.Options{}).Poll(w.Period)
	} else {
		m.Reconcile(newLoops(m, sensors.CPU(), w.Target, build), manager.Options{}).Poll(w.Period)
	}
}

// role allows the count to be off by at least one Pod, because a whole number of Pods cannot
// meet a target exactly.
func (w *wiring) role(limits api.Limits, slack float64) api.Role {
	aim := api.Aim{Utilization: w.Target, Slack: max(int(math.Ceil(slack)), 1), Least: int(podLimits.Clamp(limits.Min)), Most: int(podLimits.Clamp(limits.Max))}
	return api.Role{LooksAfter: []api.Part{api.ScalingPart, api.LinearPart}, Aim: &aim}
}

func (w *wiring) loop(decides, file string) controllers.Loop {
	return controllers.Loop{Wakes: "every " + decl.FormatDuration(w.Period), Decides: decides, Feedback: api.ByOutput, Period: w.Period, Files: []string{file}}
}

// onPods returns the loop on Pods, given the loop on a transfer function.
func onPods(loop controllers.Loop) controllers.Loop {
	loop.On = map[api.Part]controllers.Loop{api.LinearPart: loop}
	loop.Feedback, loop.Files = api.ByCPU, append(slices.Clip(loop.Files), "classic/replicas.go")
	return loop
}

// formatRounded formats a number for a log. It rounds away the tiny remainder of a settled
// error.
func formatRounded(x float64) string { return record.Number(math.Round(x*1e6) / 1e6) }
