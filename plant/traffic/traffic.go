package traffic

import (
	"math"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// Config is the load at time zero, and the capacity of a Pod. CPU is a fraction of the Pod's request.
type Config struct {
	Rate, Capacity float64
	Limit          float64
	Timeout        time.Duration
	BurstCPU       float64
	BurstFor       time.Duration
}

// Fields declares the traffic section.
func (c *Config) Fields() []decl.Field {
	capacity := decl.Frequency(&c.Capacity).Where(func(text string) *decl.Problem {
		var x float64
		if _, problem := decl.Frequency(&x).Scalar.Set(text); problem == nil && x < 1e-6 {
			return &decl.Problem{What: "a Pod could not serve any requests", Hint: "write one such as 100/s"}
		}
		return nil
	})
	burst := decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Option("cpu", decl.Percentage(&c.BurstCPU, 0, 10_000), "100%", "How much CPU, in addition to the Pod's share of the requests."),
			decl.Option("for", decl.Duration(&c.BurstFor), "0s", "How long this lasts from the Pod's start, whether or not it is ready yet."),
		}
	})
	return []decl.Field{
		decl.Option("rate", decl.Frequency(&c.Rate), "0/s", "The request rate at time 0."),
		decl.Option("capacity", capacity, "100/s", "The request rate that a Pod serves with 100% of the CPU that it requests."),
		decl.Option("limit", decl.Percentage(&c.Limit, 1, 10_000), "100%", "The maximum CPU that a Pod can use, in percent of its request. Beyond that it is overloaded."),
		decl.Option("timeout", decl.Period(&c.Timeout), "1s", "The longest that a request waits, which is also the latency during overload."),
		decl.Section("burst", burst, "The CPU that a Pod uses while it starts up."),
	}
}

// Needs returns how many Pods can serve a rate while each uses at most cpu.
func (c *Config) Needs(rate, cpu float64) int {
	return int(min(math.Ceil(rate/(c.Capacity*cpu)-1e-9), 1e9))
}

// Vitals describes how well the Pods are serving the load.
type Vitals struct {
	Rate float64
	// Utilization is the mean CPU of the Pods that serve, and Latency is in seconds.
	Utilization, Latency float64
	// Overloaded means that requests come as fast as they can be served, or faster.
	Overloaded bool
}

// Traffic is one cluster's load.
type Traffic struct {
	Vitals
	Config *Config

	kernel   *sim.Kernel
	pods     []*pod
	meter    *sensor.Meter
	follower func()
	shape
}

type pod struct {
	uid               kube.UID
	name              string
	serving, bursting bool
	burst             *sim.Timer
	cpu               float64
}

// New returns the load of a cluster that has no Pods yet.
func New(k *sim.Kernel, config *Config) *Traffic {
	t := &Traffic{Config: config, kernel: k, follower: func() {}}
	t.level, t.step = config.Rate, k.NewTimer(t.updateRate)
	t.updateRate()
	return t
}

// Follow calls follower whenever the Vitals may have changed.
func (t *Traffic) Follow(follower func()) { t.follower = follower }

// Bursting reports whether some Pod that serves is still burning CPU to start up.
func (t *Traffic) Bursting() bool {
	return slices.ContainsFunc(t.pods, func(p *pod) bool { return p.bursting && p.serving })
}

// Measure makes a meter follow the Pods. It assumes that they have had their current usage since before the run.
func (t *Traffic) Measure(meter *sensor.Meter) {
	t.meter = meter
	for _, p := range t.pods {
		meter.Seed(p.uid, p.name, p.cpu)
	}
}

// ContainerChanged updates the state of one Pod's container.
func (t *Traffic) ContainerChanged(c nodes.State) {
	i := slices.IndexFunc(t.pods, func(p *pod) bool { return p.uid == c.UID })
	switch {
	case i >= 0 && c.Running:
		t.pods[i].serving = c.Serving
	case i >= 0:
		t.pods[i].burst.Stop()
		t.pods = slices.Delete(t.pods, i, i+1)
		if t.meter != nil {
			t.meter.Stop(c.UID)
		}
	case c.Running:
		t.start(c)
	default:
		return
	}
	t.distributeLoad()
}

func (t *Traffic) start(c nodes.State) {
	p := &pod{uid: c.UID, name: c.Name, serving: c.Serving}
	p.burst = t.kernel.NewTimer(func() {
		p.bursting = false
		t.distributeLoad()
	})
	p.bursting = !c.Serving && t.Config.BurstFor > 0
	if p.bursting { // a Pod that serves at once was already running at time zero
		p.burst.After(t.Config.BurstFor)
	}
	t.pods = append(t.pods, p)
	if t.meter != nil {
		t.meter.Start(p.uid, p.name)
	}
}

// distributeLoad spreads the load over the Pods as they are now.
func (t *Traffic) distributeLoad() {
	c, serving := t.Config, 0.0
	t.kernel.Scanned(len(t.pods))
	for _, p := range t.pods {
		if p.serving {
			serving++
		}
	}
	each := t.Rate / max(serving, 1)
	t.Utilization = 0
	for _, p := range t.pods {
		cpu := 0.0
		if p.bursting {
			cpu = min(c.BurstCPU, c.Limit)
		}
		if p.serving {
			cpu = min(cpu+each/c.Capacity, c.Limit)
			t.Utilization += cpu / serving
		}
		if cpu != p.cpu && t.meter != nil {
			t.meter.Set(p.uid, cpu)
		}
		p.cpu = cpu
	}
	spare := min(serving, 1)*c.Capacity*c.Limit - each
	t.Overloaded, t.Latency = t.Rate > 0 && spare <= 0, c.Timeout.Seconds()
	if spare > 0 {
		t.Latency = min(1/spare, t.Latency)
	}
	t.follower()
}
