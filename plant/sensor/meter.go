package sensor

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// minContainerAge is how long a container must have run before metrics-server has a rate for it.
const minContainerAge = 10 * time.Second

var errNoMetrics = errors.New("the metrics API does not answer")

// Meter is the metrics pipeline. It samples each Pod's CPU, as a share of its request.
type Meter struct {
	kernel        *sim.Kernel
	config        Config
	delays, noise *rand.Rand

	pods     []*metered
	byUID    map[kube.UID]*metered
	latest   batch
	inFlight sim.FIFO[batch]
	outUntil sim.Time
}

type metered struct {
	name    string
	started sim.Time
	past    window
}

// batch is one sample of all the Pods.
type batch struct {
	api.Usage
	due sim.Time
}

// NewMeter returns a meter of one cluster that starts sampling now.
func NewMeter(k *sim.Kernel, config Config, delays, noise *rand.Rand) *Meter {
	m := &Meter{kernel: k, config: config, delays: delays, noise: noise, byUID: map[kube.UID]*metered{}}
	m.latest.Usage = api.Usage{Window: config.Window, Millicores: map[string]int64{}}
	k.Every(config.Period, m.sample)
	return m
}

// Seed adds a Pod that has had a constant CPU usage since before the run, and includes it in the first sample.
func (m *Meter) Seed(uid kube.UID, name string, cpu float64) {
	m.Start(uid, name)
	p := m.byUID[uid]
	p.started, p.past.before = -sim.MaxDuration, cpu
	m.latest.add(name, cpu)
}

// Start adds a Pod whose container starts now.
func (m *Meter) Start(uid kube.UID, name string) {
	p := &metered{name: name, started: m.kernel.Now(), past: window{width: m.config.Window}}
	m.pods, m.byUID[uid] = append(m.pods, p), p
}

// Set sets the CPU that a Pod uses from now on.
func (m *Meter) Set(uid kube.UID, cpu float64) { m.byUID[uid].past.set(m.kernel.Now(), cpu) }

// Stop removes a Pod whose container has ended.
func (m *Meter) Stop(uid kube.UID) {
	m.pods = slices.DeleteFunc(m.pods, func(p *metered) bool { return p == m.byUID[uid] })
	delete(m.byUID, uid)
}

// Fail makes reads fail for a time.
func (m *Meter) Fail(d time.Duration) { m.outUntil = max(m.outUntil, m.kernel.Later(d)) }

func (b *batch) add(name string, cpu float64) {
	b.Millicores[name] = int64(math.Round(cpu * api.Request))
}

func (m *Meter) sample() {
	now, width := m.kernel.Now(), m.config.Window
	b := batch{Usage: api.Usage{Taken: now, Window: width, Millicores: make(map[string]int64, len(m.pods))}, due: m.kernel.Later(m.config.Delay.Draw(m.delays))}
	for _, p := range m.pods {
		age := now - p.started
		m.kernel.Scanned(1 + p.past.steps.Len())
		if age < min(minContainerAge, width) {
			continue
		}
		cpu := p.past.mean(now)
		if age < width { // the mean is over its life so far
			cpu *= float64(width) / float64(age)
		}
		if m.config.Noise > 0 {
			cpu += float64(distuv.Normal{Sigma: m.config.Noise / 100, Src: m.noise}.Rand())
		}
		b.add(p.name, max(cpu, 0))
	}
	m.kernel.Scanned(len(m.pods))
	m.inFlight.Push(b)
	m.collect()
}

// collect receives the samples that have arrived, in the order in which they were taken.
func (m *Meter) collect() {
	for m.inFlight.Len() > 0 && m.inFlight.All()[0].due <= m.kernel.Now() {
		m.latest = m.inFlight.Pop()
	}
}

// Latest returns the last sample to have arrived.
func (m *Meter) Latest() (api.Usage, error) {
	m.collect()
	if m.kernel.Now() < m.outUntil {
		return api.Usage{}, errNoMetrics
	}
	return m.latest.Usage, nil
}
