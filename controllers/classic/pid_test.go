package classic

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/loopsim/loopsim/controllers/internal/controllertest"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// scriptedProcess plays back measurements, and records the controls that it is given.
type scriptedProcess struct {
	measurements []api.Measurement
	controls     []float64
}

func (p *scriptedProcess) Sense(*client.Context) (api.Measurement, error) {
	return p.measurements[len(p.controls)], nil
}

func (p *scriptedProcess) Drive(_ *client.Context, control float64) error {
	p.controls = append(p.controls, control)
	return nil
}

func (*scriptedProcess) Reach() api.Limits { return api.Unlimited }

func (*scriptedProcess) Load() float64 { return 0 }

func targets(values ...float64) (m []api.Measurement) {
	for _, v := range values {
		m = append(m, api.Measurement{Target: v})
	}
	return m
}

// The expected controls are worked out by hand from u = kp·e + ki·∫e dt − kd·dy/dt, with a
// period of 1 s.
func TestPIDControls(t *testing.T) {
	integrator := func(mode antiWindup) func(*PID) {
		return func(d *PID) { d.Ki, d.Limits.Max, d.antiWindup, d.tracking = 1, 2, mode, 2*time.Second }
	}
	ramp := []api.Measurement{{Value: 0}, {Value: 1}, {Value: 2}, {Value: 3}}
	for _, c := range []struct {
		name         string
		set          func(*PID)
		measurements []api.Measurement
		want         []float64
	}{
		{"proportional", func(d *PID) { d.Kp = 2 }, targets(1, -3), []float64{2, -6}},
		{"integral", func(d *PID) { d.Ki = 0.5 }, targets(2, 2, 0, -4), []float64{1, 2, 2, 0}},
		{"the integral scales with the period", func(d *PID) { d.Ki, d.Period = 0.5, 4*time.Second }, targets(1, 1), []float64{2, 4}},
		{"derivative", func(d *PID) { d.Kd = 3 }, ramp, []float64{0, -3, -3, -3}},
		{"filtered derivative", func(d *PID) { d.Kd, d.filter = 8, time.Second }, ramp, []float64{0, -4, -6, -7}},
		{"a step in the target causes no derivative kick", func(d *PID) { d.Kd = 3 }, targets(0, 5), []float64{0, 0}},
		{"bumpless start", func(d *PID) { d.Kp, d.Ki = 1, 1 }, []api.Measurement{{Control: 7}}, []float64{7}},
		{"deadband", func(d *PID) { d.Kp, d.Deadband = 1, 0.5 }, targets(0.5, 0.75), []float64{0, 0.75}},
		{"windup holds the limit after the error reverses", integrator(noAntiWindup), targets(3, 3, -2), []float64{2, 2, 2}},
		{"clamping leaves the limit at once", integrator(clamping), targets(3, 3, -2), []float64{2, 2, 0}},
		// The integral is 3 − 1/2 = 2.5, and then 5.5 − 3.5/2 = 3.75.
		{"back-calculation removes half of the excess", integrator(backCalculation), targets(3, 3, -2), []float64{2, 2, 1.75}},
	} {
		d, process := NewPID(), &scriptedProcess{measurements: c.measurements}
		c.set(d)
		play(t, d.build(process), len(c.want))
		if !slices.EqualFunc(process.controls, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
			t.Errorf("%s: got %v, want %v", c.name, process.controls, c.want)
		}
	}
}

func TestOnOffSwitchesOnlyBeyondItsHysteresis(t *testing.T) {
	process := &scriptedProcess{measurements: []api.Measurement{
		{Target: 20, Value: 19.5}, {Target: 20, Value: 18.5}, {Target: 20, Value: 20.5, Control: 1}, {Target: 20, Value: 21.5, Control: 1},
	}}
	play(t, &onOff{process: process, limits: api.Limits{Max: 1}, hysteresis: 1}, 4)
	if want := []float64{0, 1, 1, 0}; !slices.Equal(process.controls, want) {
		t.Errorf("got %v, want %v", process.controls, want)
	}
}

func play(t *testing.T, r manager.Reconciler, ticks int) {
	t.Helper()
	controllertest.Run(t, func(ctx *client.Context) {
		for range ticks {
			_, err := r.Reconcile(ctx, kube.Key{})
			if err != nil {
				t.Error(err)
			}
		}
	})
}
