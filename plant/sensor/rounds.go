package sensor

import (
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// Rounds is a sensor that measures every instance of a cluster, once a period.
type Rounds[T api.Disk | api.Pulse] struct {
	// Out, if set, reports whether the sensor has failed.
	Out func() bool
	// Cause, if set, names the event behind a sample that differs from the last.
	Cause func(before, after []T) sim.Cause

	kernel  *sim.Kernel
	cluster kube.Key
	config  Config
	delays  *rand.Rand
	measure func() []T

	last        []T
	lastArrival sim.Time
	receivers   []*func(api.Sample[T])
	started     bool
}

// NewRounds returns a sensor that starts when something first listens.
func NewRounds[T api.Disk | api.Pulse](k *sim.Kernel, name string, cluster kube.Key, config Config, measure func() []T) *Rounds[T] {
	return &Rounds[T]{kernel: k, cluster: cluster, config: config, delays: k.Stream("sensor/" + name + "/delay"), measure: measure}
}

// Listen calls receive with each sample until stop is called. Whoever listens
// from time zero has the sample of that moment at once.
func (r *Rounds[T]) Listen(receive func(api.Sample[T])) (stop func()) {
	if !r.started {
		r.started, r.last = true, r.measure()
		r.kernel.Every(r.config.Period, r.sample)
	}
	if r.kernel.Now() == 0 {
		receive(api.Sample[T]{Cluster: r.cluster, Instances: r.last})
	}
	r.receivers = append(r.receivers, &receive)
	return func() {
		r.receivers = slices.DeleteFunc(r.receivers, func(other *func(api.Sample[T])) bool { return other == &receive })
	}
}

func (r *Rounds[T]) sample() {
	s := api.Sample[T]{Cluster: r.cluster, Taken: r.kernel.Now(), Failed: r.Out != nil && r.Out()}
	if !s.Failed {
		if s.Instances = r.measure(); r.Cause != nil {
			r.kernel.SetCause(r.Cause(r.last, s.Instances))
		}
		r.last = s.Instances
	}
	arrive := func() {
		for _, receive := range r.receivers {
			(*receive)(s)
		}
	}
	// However the delays fall, no sample overtakes another.
	if r.lastArrival = max(r.lastArrival, r.kernel.Later(r.config.Delay.Draw(r.delays))); r.lastArrival == s.Taken {
		arrive()
	} else {
		r.kernel.After(r.lastArrival-s.Taken, arrive)
	}
}

// Blur returns a measure of disks through a sensor's window and noise. The
// window is a mean of the samples in it, and the noise is in percent of the disk.
func Blur(k *sim.Kernel, name string, config Config, measure func() []api.Disk) func() []api.Disk {
	noise := k.Stream("sensor/" + name + "/noise")
	var past sim.FIFO[[]api.Disk]
	return func() []api.Disk {
		if past.Push(measure()); time.Duration(past.Len()-1)*config.Period >= max(config.Window, 1) {
			past.Pop()
		}
		k.Scanned(past.Len())
		disks := slices.Clone(past.All()[past.Len()-1])
		for i := range disks {
			var sum, n float64
			for _, earlier := range slices.Concat(past.All()...) {
				if earlier.Instance == disks[i].Instance {
					sum, n = sum+float64(earlier.Used), n+1
				}
			}
			used := sum / n
			if config.Noise > 0 {
				used += float64(distuv.Normal{Sigma: config.Noise / 100 * float64(disks[i].Size), Src: noise}.Rand())
			}
			disks[i].Used = min(max(int64(used), 0), disks[i].Size)
		}
		return disks
	}
}
