package linear

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/statespace"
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

// Plant is one lane's linear plant.
type Plant struct {
	Values

	kernel *sim.Kernel
	config *Config
	// model's output is what the sensor measures. outputRow gives the plant's true output from a state.
	model     *statespace.Model
	outputRow []float64

	now statespace.Snapshot
	// delayedInputs are the inputs that are still in the dead time.
	delayedInputs sim.FIFO[input]
	// past holds the recent states, for a delayed sensor. The sensor must read this history: a
	// second simulation of an unstable plant would drift away through rounding errors.
	past statespace.History

	// At nextNoise, each of noiseSources is added to the state, times a random number.
	noiseSources [][]float64
	noise        distuv.Normal
	nextNoise    sim.Time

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

type input struct {
	at    sim.Time
	value float64
	cause sim.Cause
}

// New returns a plant for a run of some length.
func New(k *sim.Kernel, config *Config, length time.Duration) *Plant {
	system := config.system()
	p := &Plant{kernel: k, config: config, model: config.Sensed().Model(), outputRow: append(slices.Clip(system.C), system.D), follower: func() {}, nextNoise: sim.Never}
	// Joined by straight lines, 125 points to a cycle are off by 0.03% of its size.
	p.minInterval = max(time.Duration(min(length.Seconds()/2000, 0.05/statespace.Fastest(config.Poles()))*1e9), 1)
	p.maxInterval, p.budget = max(p.minInterval, length/50_000), 100_000
	p.timer = k.NewTimer(p.Show)
	if noise := config.Noise; noise.Covariance != nil {
		p.noiseSources = system.NoiseSources(noise.Covariance, noise.Period.Seconds())
		p.noise, p.nextNoise = distuv.Normal{Sigma: 1, Src: k.Stream("plant/linear/noise")}, noise.Period
	}
	if config.Initial != nil || config.Noise.Covariance != nil { // it moves with no input
		copy(p.now.X[:], config.Initial)
		p.past.Before = p.now.X
		p.updateOutput()
		p.past.Add(p.now)
		p.timer.At(0)
	}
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
	resting := now-before.At >= p.maxInterval && p.isAtRest(&before.X)
	if now >= p.nextNoise && !p.diverged {
		p.addNoise()
		resting = false
	}
	for p.delayedInputs.Len() > 0 && p.delayedInputs.All()[0].at <= now {
		in := p.delayedInputs.Pop()
		p.kernel.SetCause(in.cause)
		if old := *p.model.Input(&p.now.X); math.Abs(in.value-old) > math.Abs(old)/20 {
			p.lastInputJump = now
		}
		*p.model.Input(&p.now.X), resting = in.value, false
		p.updateOutput()
		if p.outputRow[len(p.outputRow)-1] != 0 { // part of the input goes straight through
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
	if !p.diverged {
		next = min(next, p.nextNoise)
	}
	p.timer.At(next)
}

// addNoise adds the process noise of the period that ends now.
func (p *Plant) addNoise() {
	for _, source := range p.noiseSources {
		p.now.X.Add(p.noise.Rand(), source)
	}
	p.nextNoise = p.kernel.Later(p.config.Noise.Period)
	p.updateOutput()
	p.follower()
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
	x := p.now.X
	if now := p.kernel.Now(); now > p.now.At {
		x = p.model.Advance(&x, now-p.now.At)
	}
	if y := x.Dot(p.outputRow); math.Abs(y) < Bound {
		return y
	}
	return p.Output
}

// Velocity returns the output's rate of change per second.
func (p *Plant) Velocity() float64 {
	rates := p.model.Rates(&p.now.X)
	return rates.Dot(p.outputRow)
}

// isAtRest reports whether the state is the same as an earlier state, apart from rounding errors.
func (p *Plant) isAtRest(since *statespace.State) bool {
	n := len(p.outputRow) - 1
	var moved, size float64
	for i, x := range p.now.X[:n] {
		moved, size = max(moved, math.Abs(x-since[i])), max(size, math.Abs(x))
	}
	return moved <= 1e-14*size
}

func (p *Plant) advance(to sim.Time) {
	if to > p.now.At && !p.diverged {
		p.now = statespace.Snapshot{At: to, X: p.model.Advance(&p.now.X, to-p.now.At)}
		p.updateOutput()
	}
}

// updateOutput computes the output from the state, and adds the state to the history.
func (p *Plant) updateOutput() {
	if p.diverged {
		return
	}
	y := p.now.X.Dot(p.outputRow)
	p.diverged = math.IsNaN(y) || math.Abs(y) >= Bound
	p.Output = bounded(y, p.Output)
	if p.past.Length > 0 {
		p.past.Add(p.now)
	}
}

// bounded keeps a value within Bound. One that has overflowed gets the sign of the value before it.
func bounded(value, before float64) float64 {
	if math.IsNaN(value) {
		return math.Copysign(Bound, before)
	}
	return min(max(value, -Bound), Bound)
}

// stateAt returns the state at a time that the history covers.
func (p *Plant) stateAt(t sim.Time) statespace.State {
	if t >= p.now.At {
		return p.now.X
	}
	return p.past.At(p.model, t)
}

// measuredAt returns the mean of what the sensor measures, over a window that ended some time ago.
func (p *Plant) measuredAt(ago, window time.Duration) float64 {
	p.Show()
	if p.diverged {
		return p.Output
	}
	to := p.kernel.Now() - ago
	end := p.stateAt(to)
	if window == 0 {
		return bounded(p.model.Output(&end), p.Output)
	}
	start := p.stateAt(to - window)
	beforeRun := min(max(window-to, 0), window).Seconds() * p.model.Output(&p.past.Before)
	return bounded((p.model.Integral(&end)-p.model.Integral(&start)+beforeRun)/window.Seconds(), p.Output)
}
