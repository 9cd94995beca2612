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

// pid responds to the error, its integral and its rate of change:
//
//	u = kp·(setpointWeight·r − y) + ki·∫e dt − kd·s/(filter·s + 1)·y + feedForward
//
// The error e is the target r minus y. The derivative acts on the measurement y, so a step in the target causes no spike. It is
// also filtered, so noise causes none either. Times are in seconds.
type pid struct {
	process api.Process
	analysis.Gains
	period, filter, deadband float64
	setpointWeight           float64
	feedForward              *FeedForward
	limits                   api.Limits
	antiWindup               antiWindup
	// trackingShare is the period divided by the tracking time, for back-calculation.
	trackingShare float64

	running                    bool
	integral, derivative, last float64
}

func (c *pid) Reconcile(ctx *client.Context, _ kube.Key) (manager.Result, error) {
	m, err := c.process.Sense(ctx)
	if err != nil {
		return manager.Result{}, manager.Terminal(err) // the next tick is the retry
	}
	e := m.Target - m.Value
	if math.Abs(e) <= c.deadband {
		e = 0
		ctx.HoldBack(c.withinDeadband(m.Target - m.Value))
	}
	forward, unweighted := c.feedForward.at(ctx.Now(), c.process), c.Kp*(1-c.setpointWeight)*(m.Value+e)
	if !c.running {
		c.running, c.last = true, m.Value
		if m.Control != 0 { // bumpless start: continue from the actuator's current position
			c.integral = m.Control - c.feedForward.alreadyApplied(ctx.Now(), c.process) + unweighted
		}
	}
	growth := c.Ki * e * c.period
	c.derivative = (c.filter*c.derivative - c.Kd*(m.Value-c.last)) / (c.filter + c.period)
	c.last = m.Value
	p, i, d := c.Kp*e-unweighted, c.integral+growth, c.derivative
	wanted := p + i + d + forward
	control := c.process.Reach().Clamp(c.limits.Clamp(wanted))
	c.log(ctx, record.DecisionTerms{Error: e, P: p, I: i, D: d, Forward: forward, Wanted: wanted}, control)

	err = c.process.Drive(ctx, control)
	if err == nil {
		c.integral += c.integralStep(growth, control-wanted)
	}
	return manager.Result{}, manager.Terminal(err)
}

// antiWindup says what the integral does while the control is at a limit.
type antiWindup string

const (
	// noAntiWindup keeps integrating an error that the actuator can do nothing about. The loop
	// must later integrate just as much error of the opposite sign.
	noAntiWindup antiWindup = "none"
	// clamping stops integrating while that would push the control further past a limit.
	clamping antiWindup = "clamping"
	// backCalculation takes a share of the excess off the integral in each period.
	backCalculation antiWindup = "back-calculation"
)

// integralStep returns how much the integral changes. growth is the change without anti-windup,
// and cut is the control that was applied minus the control that was wanted.
func (c *pid) integralStep(growth, cut float64) float64 {
	switch {
	case c.antiWindup == clamping && growth*cut < 0:
		return math.Copysign(max(math.Abs(growth)-math.Abs(cut), 0), growth)
	case c.antiWindup == backCalculation:
		return growth + c.trackingShare*cut
	default:
		return growth
	}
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
				terms = append(terms, "PID"[i:i+1]+" "+formatRounded(term))
			}
		}
		if w.Forward != 0 {
			terms = append(terms, "feed-forward "+formatRounded(w.Forward))
		}
		seen := "measures an error of " + formatRounded(w.Error)
		if p, ok := c.process.(*smithPredictor); ok && math.Abs(p.inFlight) > max(math.Abs(w.Error)/100, 1e-6) {
			seen = fmt.Sprintf("counts %s as still in flight, and predicts an error of %s", formatRounded(p.inFlight), formatRounded(w.Error))
		}
		text := fmt.Sprintf("%s: %s make %s", seen, strings.Join(terms, ", "), formatRounded(w.Wanted))
		if len(terms) < 2 {
			text = fmt.Sprintf("%s, and asks for %s", seen, formatRounded(w.Wanted))
		}
		if restraint != "" {
			text += ", limited to " + formatRounded(control)
		}
		return text
	})
}

var (
	atLimit    = record.Hold{Code: "saturated", Text: "was at a limit of its control output"}
	inDeadband = record.Hold{Code: "deadband", Text: "ignored the error, because it was within its deadband", Option: manager.Own(record.Option{Path: "deadband", Try: "0"})}
)

func (c *pid) withinDeadband(e float64) *record.Hold {
	if e == 0 {
		return nil
	}
	return &inDeadband
}
