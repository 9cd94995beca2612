package sensor

import (
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// Config describes a sensor's imperfections. The zero value is a perfect sensor.
type Config struct {
	Period time.Duration
	Delay  sim.Delay
	Noise  float64
	Window time.Duration
}

// Fields declares a sensor's options.
func (c *Config) Fields() []decl.Field {
	return []decl.Field{
		decl.Option("period", decl.Duration(&c.Period), "0s", "The time between samples. With 0s, every read takes a new sample."),
		decl.Option("delay", decl.Delay(&c.Delay), "0s", "How long a sample takes to reach the controller."),
		decl.Option("noise", decl.Number(&c.Noise, 0, 1000), "0", "The standard deviation of the Gaussian noise on each sample."),
		decl.Option("window", decl.Duration(&c.Window), "0s", "Each sample is the mean over this period."),
	}
}

// Sensor measures one value of each cluster.
type Sensor struct {
	name          string
	config        Config
	kernel        *sim.Kernel
	recorder      *record.Recorder
	delays, noise *rand.Rand

	probes    []*probe
	byCluster map[kube.UID]*probe
	inFlight  sim.FIFO[message]
	arrival   *sim.Timer
	listeners []*func(kube.Key)
	// outUntil is when an outage ends. Nothing arrives before then.
	outUntil sim.Time
}

// probe is the sensor's state for one cluster.
type probe struct {
	cluster kube.Key
	truth   float64
	// past is the history of the true value. Without a period, it is the history of the delayed value.
	past   window
	latest api.Reading
	taken  sim.Time
	lag    time.Duration // of the last change to arrive, without a period
}

// message is a sample in transit. Without a period, it is a change of the value.
type message struct {
	probe     *probe
	value     float64
	sent, due sim.Time
	cause     sim.Cause
}

// New returns a sensor that starts sampling now.
func New(k *sim.Kernel, r *record.Recorder, name string, config Config) *Sensor {
	s := &Sensor{
		name: name, config: config, kernel: k, recorder: r, byCluster: map[kube.UID]*probe{},
		delays: k.Stream("sensor/" + name + "/delay"), noise: k.Stream("sensor/" + name + "/noise"),
	}
	s.arrival = k.NewTimer(s.arrive)
	if config.Period > 0 {
		k.Every(config.Period, s.sample)
	}
	return s
}

// Set sets the true value for a cluster. The first value is assumed to have held since before the run.
func (s *Sensor) Set(cluster kube.Key, uid kube.UID, value float64) {
	p := s.byCluster[uid]
	switch {
	case p == nil:
		p = &probe{cluster: cluster, truth: value, latest: api.Reading{Value: value, Sample: 1}, taken: s.kernel.Now()}
		p.past = window{width: s.config.Window, before: value}
		s.probes, s.byCluster[uid] = append(s.probes, p), p
	case p.truth == value:
	case s.config.Period > 0:
		p.truth = value
		p.past.set(s.kernel.Now(), value)
	default:
		p.truth = value
		s.send(p, value)
	}
}

// Fail makes the sensor keep its last reading for d.
func (s *Sensor) Fail(d time.Duration) { s.outUntil = max(s.outUntil, s.kernel.Later(d)) }

func (s *Sensor) sample() {
	if s.kernel.Now() < s.outUntil {
		return
	}
	s.kernel.Scanned(len(s.probes))
	for _, p := range s.probes {
		s.send(p, s.measure(p))
	}
}

func (s *Sensor) measure(p *probe) float64 {
	value := p.past.mean(s.kernel.Now())
	if s.config.Noise > 0 {
		value += float64(distuv.Normal{Sigma: s.config.Noise, Src: s.noise}.Rand())
	}
	return value
}

// send queues a value for delivery. Values arrive in order, whatever their delays.
func (s *Sensor) send(p *probe, value float64) {
	m := message{p, value, s.kernel.Now(), s.kernel.Later(s.config.Delay.Draw(s.delays)), s.kernel.Cause()}
	s.inFlight.Push(m)
	if s.inFlight.Len() == 1 {
		s.arrival.At(m.due)
	}
}

func (s *Sensor) arrive() {
	now := s.kernel.Now()
	if now < s.outUntil {
		s.arrival.At(s.outUntil)
		return
	}
	m := s.inFlight.Pop()
	p := m.probe
	if s.config.Period > 0 {
		p.latest, p.taken = api.Reading{Value: m.value, Sample: p.latest.Sample + 1}, m.sent
	} else {
		p.past.set(now, m.value)
		p.lag = now - m.sent
	}
	s.kernel.SetCause(m.cause)
	if s.recorder.On() && !s.recorder.Hides(p.cluster.Name) {
		reading := &record.Reading{Value: m.value, Truth: p.truth, Stale: m.value != p.truth, Age: record.Time(now - m.sent)}
		s.recorder.EmitCause(record.Event{Type: record.Sample, Actor: record.Sensor, Name: s.name, Read: reading})
	}
	for _, wake := range s.listeners {
		(*wake)(p.cluster)
	}
	if s.inFlight.Len() > 0 {
		s.arrival.At(s.inFlight.All()[0].due)
	}
}

// Read returns the latest sample. Without a period, it takes a new sample.
func (s *Sensor) Read(ctx *client.Context, cluster kube.UID) api.Reading {
	p := s.byCluster[cluster]
	if p == nil {
		return api.Reading{}
	}
	age := ctx.Now() - p.taken
	if s.config.Period == 0 {
		p.latest = api.Reading{Value: s.measure(p), Sample: p.latest.Sample + 1}
		age = max(p.lag, s.config.Delay.Min)
	}
	ctx.Sensed(s.name, cluster, p.latest.Value, p.truth, age)
	return p.latest
}

// Samples calls wake when a sample arrives. Without a period, it calls wake when a change arrives.
func (s *Sensor) Samples(wake func(kube.Key)) (stop func()) {
	s.listeners = append(s.listeners, &wake)
	return func() {
		s.listeners = slices.DeleteFunc(s.listeners, func(l *func(kube.Key)) bool { return l == &wake })
	}
}

// Describe says how often and how late a sensor measures, for a block diagram.
func (c Config) Describe() string {
	words := "on demand"
	if c.Period > 0 {
		words = "every " + decl.FormatDuration(c.Period)
	}
	if c.Window > 0 {
		words += ", mean of " + decl.FormatDuration(c.Window)
	}
	if c.Delay != (sim.Delay{}) {
		words += ", " + decl.FormatDelay(c.Delay) + " late"
	}
	return words
}
