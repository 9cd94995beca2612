package linear

import (
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/statespace"
)

// filter stands between a sensor and a controller, and estimates the output from late and noisy samples.
type filter interface {
	// receive is called with each sample that arrives, and drive with each move of the actuator.
	receive(s sample)
	drive(control float64)
	// estimate returns the output, and the latest time that the value covers.
	estimate() (float64, sim.Time)
}

// movingAverage is the mean of the latest samples. It has less noise than one sample, but it is older.
type movingAverage struct {
	length  int
	samples sim.FIFO[float64]
	taken   sim.Time
	kernel  *sim.Kernel
}

func (f *movingAverage) receive(s sample) {
	f.taken = s.taken
	f.samples.Push(s.value)
	if f.samples.Len() > f.length {
		f.samples.Pop()
	}
}

func (*movingAverage) drive(float64) {}

// estimate counts the samples from before the run as zero, as the sensor itself does.
func (f *movingAverage) estimate() (mean float64, of sim.Time) {
	f.kernel.Scanned(f.samples.Len())
	for _, value := range f.samples.All() {
		mean += value / float64(f.length)
	}
	return mean, f.taken
}

// kalmanFilter runs a copy of the plant on the same control signal, and corrects the copy's state with each sample.
// It knows when a sample was taken, so a delay does not make its estimate late. It does not know the noise or a disturbance
// that nothing measures, and of the initial state it knows only the size.
type kalmanFilter struct {
	kernel   *sim.Kernel
	model    *statespace.Model
	nextGain func() []float64
	output   []float64
	deadTime time.Duration

	// corrected is the estimate at the time of the latest sample, and inputs are the moves of the actuator that take
	// effect after it.
	corrected statespace.Snapshot
	inputs    sim.FIFO[input]
}

func (f *kalmanFilter) drive(control float64) {
	f.inputs.Push(input{at: f.kernel.Later(f.deadTime), value: control})
}

func (f *kalmanFilter) receive(s sample) {
	x, used := f.predict(s.taken)
	for range used {
		f.inputs.Pop()
	}
	x.Add(s.value-f.model.Output(&x), f.nextGain())
	f.corrected = statespace.Snapshot{At: s.taken, X: x}
}

func (f *kalmanFilter) estimate() (float64, sim.Time) {
	x, _ := f.predict(f.kernel.Now())
	return x.Dot(f.output), f.kernel.Now()
}

// predict returns the state at a later time, and the number of inputs that took effect on the way.
func (f *kalmanFilter) predict(to sim.Time) (x statespace.State, used int) {
	x, at := f.corrected.X, f.corrected.At
	for _, in := range f.inputs.All() {
		// With no dead time, a move at the instant of a sample is the controller's answer to that sample.
		if in.at > to || in.at == to && f.deadTime == 0 {
			break
		}
		x, at = f.model.Advance(&x, in.at-at), in.at
		*f.model.Input(&x) = in.value
		used++
	}
	f.kernel.Scanned(used)
	return f.model.Advance(&x, to-at), used
}
