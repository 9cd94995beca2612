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

// Plant is one lane's transfer function. It is at rest until it gets an input.
type Plant struct {
	Values

	kernel *sim.Kernel
	config *Config
	system *system

	now snapshot
	// delayedInputs are the inputs that are still in the dead time.
	delayedInputs sim.FIFO[input]
	// past holds the states of the last memory of time, for a delayed sensor. The sensor must read this history: a
	// second simulation of an unstable plant would drift away through rounding errors.
	past   sim.FIFO[snapshot]
	memory time.Duration

	disturbance float64
	diverged    bool

	// timer publishes the output to the follower, at each change of input and at least once per maxInterval.
	timer       *sim.Timer
	maxInterval time.Duration
	// A long run cannot use minInterval throughout. It uses that interval only just after a large change of input,
	// which last happened at lastInputJump, and only while the budget of points lasts.
	minInterval     time.Duration
	lastInputJump   sim.Time
	budget          int
	follower        func()
	targetListeners []*func(kube.Key)
}

type snapshot struct {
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
	p.minInterval = max(time.Duration(min(length.Seconds()/2000, 0.05/config.fastest())*1e9), 1)
	p.maxInterval, p.budget = max(p.minInterval, length/50_000), 100_000
	p.timer = k.NewTimer(p.Show)
	return p
}

// Follow calls follower whenever the Values have a new point. Between points, the output moves linearly and the
// other values are constant.
func (p *Plant) Follow(follower func()) { p.follower = follower }

// SetTarget changes the setpoint.
func (p *Plant) SetTarget(target float64) {
	p.Show()
	p.Target = target
	p.follower()
	for _, wake := range p.targetListeners {
		(*wake)(kube.Key{})
	}
}

// Disturb adds to the plant's input for a time. The controller does not see that.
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
	p.delayedInputs.Push(input{p.kernel.Later(p.config.Delay), p.Control + p.disturbance, p.kernel.Cause()})
	p.Show()
}

// Show advances the plant to the present, and calls the follower.
func (p *Plant) Show() {
	defer p.kernel.SetCause(p.kernel.Cause())
	now, before := p.kernel.Now(), p.now
	p.advance(now)
	p.follower()
	resting := now-before.at >= p.maxInterval && p.isAtRest(&before.x)
	for p.delayedInputs.Len() > 0 && p.delayedInputs.All()[0].at <= now {
		in := p.delayedInputs.Pop()
		p.kernel.SetCause(in.cause)
		if old := *p.system.input(&p.now.x); math.Abs(in.value-old) > math.Abs(old)/20 {
			p.lastInputJump = now
		}
		*p.system.input(&p.now.x), resting = in.value, false
		p.updateOutput()
		if p.system.c[p.system.order] != 0 { // part of the input goes straight through
			p.follower()
		}
	}
	next := sim.Never
	if !resting && !p.diverged {
		next = p.kernel.Later(p.nextInterval())
	}
	if p.delayedInputs.Len() > 0 {
		next = min(next, p.delayedInputs.All()[0].at)
	}
	p.timer.At(next)
}

// nextInterval returns the time to the next point. It is minInterval times a power of two, so that few matrix
// exponentials are needed.
func (p *Plant) nextInterval() time.Duration {
	nextInterval := p.minInterval
	for since := p.kernel.Now() - p.lastInputJump; nextInterval < p.maxInterval && 500*nextInterval < since; {
		nextInterval *= 2
	}
	if nextInterval >= p.maxInterval || p.budget == 0 {
		return p.maxInterval
	}
	p.budget--
	return nextInterval
}

// Peek returns the current output. Unlike [Plant.Show], it adds no point.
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

// Velocity returns the output's rate of change per second.
func (p *Plant) Velocity() float64 { return p.system.velocity(&p.now.x) }

// isAtRest reports whether the state is the same as an earlier state, apart from rounding errors.
func (p *Plant) isAtRest(since *state) bool {
	n := p.system.order
	var moved, size float64
	for i, x := range p.now.x[:n] {
		moved, size = max(moved, math.Abs(x-since[i])), max(size, math.Abs(x))
	}
	return moved <= 1e-14*size
}

func (p *Plant) advance(to sim.Time) {
	if to > p.now.at && !p.diverged {
		p.now = snapshot{to, p.system.advance(&p.now.x, to-p.now.at)}
		p.updateOutput()
	}
}

// updateOutput computes the output from the state, and adds the state to the history.
func (p *Plant) updateOutput() {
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

// stateAt returns the state at a time that the history covers. Before the first entry, the state was zero.
func (p *Plant) stateAt(t sim.Time) state {
	if t >= p.now.at {
		return p.now.x
	}
	past := p.past.All()
	i, _ := slices.BinarySearchFunc(past, t, func(m snapshot, t sim.Time) int {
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
