package linear

import (
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// SensorName is the name of the output's sensor.
const SensorName = "output"

// Wiring is a plant's sensor and actuator. It is an [api.Linear].
type Wiring struct {
	plant         *Plant
	config        sensor.Config
	probe         Probe
	delays, noise *rand.Rand
	// filter is nil if a controller reads the latest sample.
	filter filter
	// knownInput is what the filter was last told of the plant's input, and knownLoad is the last result of Load.
	knownInput, knownLoad float64

	latest   sample
	inFlight sim.FIFO[sample]
	outUntil sim.Time
	outCause sim.Cause
}

type sample struct {
	value      float64
	number     int64
	taken, due sim.Time
}

// Wire gives a plant its sensor. A sensor with no period must have a fixed delay.
func Wire(p *Plant, o *Options) *Wiring {
	k, config := p.kernel, o.Output
	w := &Wiring{plant: p, config: config, probe: o.Probe, filter: o.newFilter(p), delays: k.Stream("sensor/output/delay"), noise: k.Stream("sensor/output/noise")}
	p.past.Length = config.Window
	if config.Period == 0 {
		p.past.Length += config.Delay.Min
		return w
	}
	k.Every(config.Period, func() {
		w.collect()
		if k.Now() >= w.outUntil {
			w.inFlight.Push(sample{value: w.measure(0), taken: k.Now(), due: k.Later(config.Delay.Draw(w.delays))})
		}
	})
	return w
}

// Fail makes the sensor keep its last reading for d.
func (w *Wiring) Fail(d time.Duration) {
	w.collect()
	w.outUntil = max(w.outUntil, w.plant.kernel.Later(d))
	w.outCause = w.plant.kernel.Cause()
}

// Outage returns a hold while the sensor has failed, and otherwise the zero value.
func (w *Wiring) Outage() record.Hold {
	if w.plant.kernel.Now() >= w.outUntil {
		return record.Hold{}
	}
	return record.Hold{Code: "sensor-outage", Holder: record.Sensor, Trouble: true, Cause: w.outCause, Text: "the sensor had failed, and kept its last value"}
}

func (w *Wiring) measure(ago time.Duration) float64 {
	if w.probe.Unplugged {
		return 0
	}
	value := w.plant.measuredAt(ago, w.config.Window)
	if w.config.Noise > 0 && !w.probe.Noiseless {
		value += float64(distuv.Normal{Sigma: w.config.Noise, Src: w.noise}.Rand())
	}
	return value
}

// collect receives the samples that have arrived, in the order in which they were taken.
func (w *Wiring) collect() {
	for now := w.plant.kernel.Now(); now >= w.outUntil && w.inFlight.Len() > 0 && w.inFlight.All()[0].due <= now; {
		number := w.latest.number + 1
		w.latest = w.inFlight.Pop()
		w.latest.number = number
		if w.filter != nil {
			w.filter.receive(w.latest)
		}
	}
}

// Sense reads the sensor, and takes no time.
func (w *Wiring) Sense(ctx *client.Context) (api.Measurement, error) {
	p, now := w.plant, ctx.Now()
	if delay := w.config.Delay.Min; w.config.Period == 0 && now >= w.outUntil {
		w.latest = sample{value: w.measure(delay), number: w.latest.number + 1, taken: now - delay}
	} else {
		w.collect()
		p.Show()
	}
	p.Seen = w.latest.value
	of := w.latest.taken
	if w.filter != nil {
		p.Seen, of = w.filter.estimate()
		p.Seen = bounded(p.Seen, p.Output)
	}
	ctx.Gauged(SensorName, "output", record.Reading{Value: p.Seen, Truth: p.Output, Age: record.Time(now - of), Estimated: w.filter != nil})
	p.follower()
	return api.Measurement{Target: p.Target, Value: p.Seen, Control: p.Control, Sample: w.latest.number}, nil
}

// Drive moves the actuator, and takes no time.
func (w *Wiring) Drive(_ *client.Context, control float64) error {
	control = w.Reach().Clamp(control)
	if input := control - w.knownLoad; w.filter != nil && input != w.knownInput {
		w.knownInput = input
		w.filter.drive(input)
	}
	w.plant.drive(control)
	return nil
}

// Load returns the control that would cancel the disturbance. A filter then knows of the disturbance too.
func (w *Wiring) Load() float64 {
	w.knownLoad = -w.plant.disturbance
	return w.knownLoad
}

// Reach returns the actuator's limits.
func (w *Wiring) Reach() api.Limits {
	limits := w.plant.config.Limits
	return api.Limits{Min: max(limits.Min, -Bound), Max: min(limits.Max, Bound)}
}

// Target returns the setpoint.
func (w *Wiring) Target() float64 { return w.plant.Target }

// Edits calls wake whenever the setpoint changes, until stop is called.
func (w *Wiring) Edits(wake func(kube.Key)) (stop func()) {
	p := w.plant
	p.targetListeners = append(p.targetListeners, &wake)
	return func() {
		p.targetListeners = slices.DeleteFunc(p.targetListeners, func(other *func(kube.Key)) bool { return other == &wake })
	}
}
