package classic

import (
	"fmt"
	"math"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// pid answers the error's present, its past and its future:
//
//	u = kp·e + ki·∫e dt − kd·s/(filter·s + 1)·y
//
// The derivative is of the measurement y, so a step in the target gives no kick,
// and is filtered, so noise gives none either. Times are in seconds.
type pid struct {
	process api.Process
	analysis.Gains
	period, filter, deadband float64
	limits                   api.Limits
	unwind                   antiWindup

	running                    bool
	integral, derivative, last float64
}

func (c *pid) Reconcile(ctx *client.Context, _ kube.Key) (manager.Result, error) {
	m, err := c.process.Sense(ctx)
	if err != nil {
		return manager.Result{}, manager.Terminal(err) // the next tick is the retry
	}
	if !c.running { // it takes over from where the actuator stands, or each restart would be a jolt
		c.running, c.integral, c.last = true, m.Control, m.Value
	}
	e := m.Target - m.Value
	if math.Abs(e) <= c.deadband {
		e = 0
		ctx.HoldBack(c.withinDeadband(m.Target - m.Value))
	}
	growth := c.Ki * e * c.period
	c.derivative = (c.filter*c.derivative - c.Kd*(m.Value-c.last)) / (c.filter + c.period)
	c.last = m.Value
	p, i, d := c.Kp*e, c.integral+growth, c.derivative
	wanted := p + i + d
	control := c.process.Reach().Clamp(c.limits.Clamp(wanted))
	c.log(ctx, record.DecisionTerms{Error: e, P: p, I: i, D: d, Wanted: wanted}, control)

	err = c.process.Drive(ctx, control)
	if err == nil {
		c.integral += c.unwind(growth, control-wanted)
	}
	return manager.Result{}, manager.Terminal(err)
}

// antiWindup says how much the integral grows, given how much it would, and how
// far a limit moved the control from what was wanted.
type antiWindup func(growth, cut float64) float64

// windUp goes on integrating an error that the actuator can do nothing about,
// and must later integrate as much again of the opposite sign.
func windUp(growth, _ float64) float64 { return growth }

// clamping stops integrating while that would push further into a limit.
func clamping(growth, cut float64) float64 {
	if growth*cut < 0 {
		return math.Copysign(max(math.Abs(growth)-math.Abs(cut), 0), growth)
	}
	return growth
}

// backCalculation bleeds the integral off, by a share of the excess each pass.
func backCalculation(share float64) antiWindup {
	return func(growth, cut float64) float64 { return growth + share*cut }
}

func (c *pid) log(ctx *client.Context, w record.DecisionTerms, control float64) {
	var restraint record.Reason
	if control != w.Wanted {
		restraint = record.Saturated
		ctx.HoldBack(&atLimit)
	}
	ctx.Log(restraint, w, func() string {
		var terms []string
		for i, term := range []float64{w.P, w.I, w.D} {
			if term != 0 || []float64{c.Kp, c.Ki, c.Kd}[i] != 0 {
				terms = append(terms, "PID"[i:i+1]+" "+short(term))
			}
		}
		text := fmt.Sprintf("finds an error of %s: %s make %s", short(w.Error), strings.Join(terms, ", "), short(w.Wanted))
		if len(terms) < 2 {
			text = fmt.Sprintf("finds an error of %s, and asks for %s", short(w.Error), short(w.Wanted))
		}
		if restraint != "" {
			text += ", limited to " + short(control)
		}
		return text
	})
}

var (
	atLimit    = record.Hold{Code: "saturated", Text: "was at a limit of its control"}
	inDeadband = record.Hold{Code: "deadband", Text: "took the error for none, as it was within its deadband", Option: manager.Own(record.Option{Path: "deadband", Try: "0"})}
)

func (c *pid) withinDeadband(e float64) *record.Hold {
	if e == 0 {
		return nil
	}
	return &inDeadband
}
