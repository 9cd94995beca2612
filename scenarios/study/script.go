package study

import (
	"errors"
	"fmt"
	"math"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/loopsim/loopsim/controllers/classic"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/linear"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/kube/client"
)

var (
	errStopped    = errors.New("the lane was stopped")
	errNotLinear  = errors.New("the script's response to a small error is not linear")
	errTooComplex = errors.New("the script has more than six modes, or remembers an error for over 256 reconciles")
)

// measureScript measures the loop of a script around a linear plant. Nothing is known of a script's limits or poles,
// so it is first identified by itself. Its linear equivalent then takes its place in the usual measurement.
func measureScript(x experiment) (*analysis.Response, error) {
	period := x.regulator().Design.Loop().Period
	if float64(period)*scriptTicks > float64(sim.MaxDuration) {
		return nil, errTooLong
	}
	r := x.run()
	if stopped := r.Lanes[0].Stopped; stopped != "" {
		return nil, fmt.Errorf("%w: it %s", errStopped, stopped)
	}
	target, _ := r.Value(&r.Lanes[0], linear.TargetSignal+".final")
	law, err := identifyScript(x, scriptTap{period: period, target: float64(target)})
	if err != nil {
		return nil, err
	}
	carrier := classic.NewPID() // it passes the error on unchanged
	carrier.Kp, carrier.Period = 1, period
	return measureByPulse(x.with(carrier), controlLaw{
		poles: law.Poles(period.Seconds()), memory: time.Duration(law.Head) * period,
		wrap: func(p api.Process) api.Process { return &convolution{Process: p, law: law} },
	})
}

// scriptTicks is how many reconciles of a script's response are recorded.
const scriptTicks = 1000

// identifyScript returns the script's response to a pulse of error near its last target, if that is linear.
//
// The pulse rides on a small constant error, which keeps the script off a limit at zero. The right size and sign of that
// error depend on the script's gain and limits, so several are tried. A response counts as linear if it is the same with
// twice the constant error, and a later pulse of the opposite sign.
func identifyScript(x experiment, tap scriptTap) (*analysis.Recurrence, error) {
	for _, offset := range []float64{1e-3, -1e-3, 1e-6, -1e-6, 1e-9, -1e-9} {
		first := scriptResponse(x, tap, offset, offset/1000, 20)
		size := floats.Norm(first, math.Inf(1))
		if size == 0 {
			continue
		}
		second := scriptResponse(x, tap, 2*offset, -offset/500, 27)
		if floats.Distance(first, second, math.Inf(1)) >= 1e-5*size {
			continue
		}
		law, found := analysis.FitRecurrence(first)
		if !found {
			return nil, errTooComplex
		}
		return law, nil
	}
	return nil, errNotLinear
}

// scriptResponse returns the difference that a pulse at some tick makes to the script's control, per unit of error.
func scriptResponse(x experiment, base scriptTap, offset, pulse float64, tick int) []float64 {
	controls := func(pulse float64) []float64 {
		tap := &scriptTap{offset: offset, pulse: pulse, when: tick, period: base.period, target: base.target, controls: make([]float64, tick+scriptTicks)}
		trial := x.undisturbed(time.Duration(len(tap.controls)-1)*tap.period + tap.period/2)
		trial.linear().Tap = func(p api.Process) api.Process { tap.Process = p; return tap }
		if trial.run().Lanes[0].Stopped != "" {
			clear(tap.controls)
		}
		return tap.controls[tick:]
	}
	response := controls(pulse)
	floats.Sub(response, controls(0))
	floats.Scale(1/pulse, response)
	return response
}

// scriptTap stands in for the plant. It shows a script an error, and records the control at each tick.
type scriptTap struct {
	api.Process
	target, offset, pulse float64
	when                  int
	period                time.Duration

	control  float64
	controls []float64
}

func (t *scriptTap) Sense(ctx *client.Context) (api.Measurement, error) {
	tick := int(ctx.Now() / t.period)
	m := api.Measurement{Target: t.target, Value: t.target - t.offset, Control: t.control, Sample: int64(tick + 1)}
	if tick == t.when {
		m.Value -= t.pulse
	}
	t.controls[tick] = t.control // unless the script drives
	return m, nil
}

func (t *scriptTap) Drive(ctx *client.Context, control float64) error {
	t.control, t.controls[ctx.Now()/t.period] = control, control
	return nil
}

// convolution is a linear controller, given by its response to a pulse. It is driven with the error.
type convolution struct {
	api.Process
	law  *analysis.Recurrence
	tick int
	// errors holds the errors that were not zero, which are few.
	errors []timedError
}

type timedError struct {
	tick  int
	value float64
}

func (c *convolution) Drive(ctx *client.Context, e float64) error {
	if e != 0 {
		c.errors = append(c.errors, timedError{c.tick, e})
	}
	control := 0.0
	for _, past := range c.errors {
		control += past.value * c.law.At(c.tick-past.tick)
	}
	c.tick++
	return c.Process.Drive(ctx, control)
}
