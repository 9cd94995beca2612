package linear

import (
	"math"
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Bound is the size at which an output is taken to have diverged. It is held
// there, so that no infinity reaches a result.
const Bound = record.Diverged

// Values are the plant's signals at an instant.
type Values struct {
	Target, Output, Control float64
	// Seen is what the controller last read of the output.
	Seen float64
}

// Plant is one lane's transfer function, at rest until something moves it.
type Plant struct {
	Values

	kernel *sim.Kernel
	config *Config
	system *system

	now moment
	// coming are the inputs that are still in the dead time.
	coming sim.FIFO[input]
	// past reaches back by memory, for a sensor that is late. It must be the one
	// history: a second copy of an unstable plant would drift off on its rounding.
	past   sim.FIFO[moment]
	memory time.Duration

	disturbance float64
	diverged    bool

	// timer shows the follower the output, at each kink and at least each grain.
	timer *sim.Timer
	grain time.Duration
	// In a run too long for its finest grain throughout, that is kept for just after
	// a jolt, and spent from a budget of points.
	finest   time.Duration
	jolted   sim.Time
	budget   int
	follower func()
	told     []*func(kube.Key)
}

type moment struct {
	at sim.Time
	x  state
}

type input struct {
	at    sim.Time
	value float64
	cause sim.Cause
}

// New returns a plant for a run of some length.
func New(k *sim.Kernel, config *Config, length time.Duration) *Plant {
	p := &Plant{kernel: k, config: config, system: newSystem(config), follower: func() {}}
	// Joined by straight lines, 125 points to a cycle are off by 0.03% of its size.
	p.finest = max(time.Duration(min(length.Seconds()/2000, 0.05/config.fastest())*1e9), 1)
	p.grain, p.budget = max(p.finest, length/50_000), 100_000
	p.timer = k.NewTimer(p.Show)
	return p
}

// Follow calls follower whenever the Values have a new point. From one to the
// next, the output moves in a line and the rest stay put.
func (p *Plant) Follow(follower func()) { p.follower = follower }

// SetTarget changes the setpoint.
func (p *Plant) SetTarget(target float64) {
	p.Show()
	p.Target = target
	p.follower()
	for _, wake := range p.told {
		(*wake)(kube.Key{})
	}
}

// Disturb adds to the input for a time, behind the actuator's back.
func (p *Plant) Disturb(by float64, lasts time.Duration) {
	add := func(x float64) {
		p.disturbance += x
		p.push()
	}
	add(by)
	p.kernel.After(lasts, func() { add(-by) })
}

func (p *Plant) drive(control float64) {
	if control != p.Control {
		p.Control = control
		p.push()
	}
}

func (p *Plant) push() {
	p.coming.Push(input{p.kernel.Later(p.config.Delay), p.Control + p.disturbance, p.kernel.Cause()})
	p.Show()
}

// Show brings the plant up to the present, and tells the follower.
func (p *Plant) Show() {
	defer p.kernel.SetCause(p.kernel.Cause())
	now, before := p.kernel.Now(), p.now
	p.advance(now)
	p.follower()
	resting := now-before.at >= p.grain && p.rests(&before.x)
	for p.coming.Len() > 0 && p.coming.All()[0].at <= now {
		in := p.coming.Pop()
		p.kernel.SetCause(in.cause)
		if old := *p.system.input(&p.now.x); math.Abs(in.value-old) > math.Abs(old)/20 {
			p.jolted = now
		}
		*p.system.input(&p.now.x), resting = in.value, false
		p.settle()
		if p.system.c[p.system.order] != 0 { // part of the input goes straight through
			p.follower()
		}
	}
	next := sim.Never
	if !resting && !p.diverged {
		next = p.kernel.Later(p.stride())
	}
	if p.coming.Len() > 0 {
		next = min(next, p.coming.All()[0].at)
	}
	p.timer.At(next)
}

// stride returns the time to the next point. It doubles, so that few exponentials are needed.
func (p *Plant) stride() time.Duration {
	stride := p.finest
	for since := p.kernel.Now() - p.jolted; stride < p.grain && 500*stride < since; {
		stride *= 2
	}
	if stride >= p.grain || p.budget == 0 {
		return p.grain
	}
	p.budget--
	return stride
}

// Peek returns the output now, and unlike [Plant.Show] makes no point of it.
func (p *Plant) Peek() float64 {
	if p.diverged {
		return p.Output
	}
	x := p.now.x
	if now := p.kernel.Now(); now > p.now.at {
		x = p.system.advance(&x, now-p.now.at)
	}
	if y := p.system.output(&x); math.Abs(y) < Bound {
		return y
	}
	return p.Output
}

// Velocity returns how fast the output is moving, a second.
func (p *Plant) Velocity() float64 { return p.system.velocity(&p.now.x) }

// rests reports whether nothing has moved since a state, bar rounding.
func (p *Plant) rests(since *state) bool {
	n := p.system.order
	var moved, size float64
	for i, x := range p.now.x[:n] {
		moved, size = max(moved, math.Abs(x-since[i])), max(size, math.Abs(x))
	}
	return moved <= 1e-14*size
}

func (p *Plant) advance(to sim.Time) {
	if to > p.now.at && !p.diverged {
		p.now = moment{to, p.system.advance(&p.now.x, to-p.now.at)}
		p.settle()
	}
}

// settle takes the output from the state, and remembers both.
func (p *Plant) settle() {
	if p.diverged {
		return
	}
	y := p.system.output(&p.now.x)
	p.diverged = math.IsNaN(y) || math.Abs(y) >= Bound
	if math.IsNaN(y) {
		y = math.Copysign(Bound, p.Output)
	}
	p.Output = min(max(y, -Bound), Bound)
	if p.memory == 0 {
		return
	}
	p.past.Push(p.now)
	for p.past.Len() > 1 && p.past.All()[1].at <= p.now.at-p.memory {
		p.past.Pop()
	}
}

// stateAt returns the state at a time within the memory. Before any, it was zero.
func (p *Plant) stateAt(t sim.Time) state {
	if t >= p.now.at {
		return p.now.x
	}
	past := p.past.All()
	i, _ := slices.BinarySearchFunc(past, t, func(m moment, t sim.Time) int {
		if m.at <= t {
			return -1
		}
		return 1
	})
	if i == 0 {
		return state{}
	}
	return p.system.advance(&past[i-1].x, t-past[i-1].at)
}

// outputAt returns the mean of the output over a window that ended some time ago.
func (p *Plant) outputAt(ago, window time.Duration) float64 {
	p.Show()
	if p.diverged {
		return p.Output
	}
	end := p.stateAt(p.kernel.Now() - ago)
	if window == 0 {
		return p.system.output(&end)
	}
	start := p.stateAt(p.kernel.Now() - ago - window)
	return (p.system.integral(&end) - p.system.integral(&start)) / window.Seconds()
}
