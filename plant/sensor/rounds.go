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

// Rounds is a sensor that measures every instance of each cluster, once a period.
type Rounds[T api.Disk | api.HealthSummary] struct {
	// Out, if set, reports whether the sensor has failed.
	Out func() bool
	// Cause, if set, names the event behind a sample that differs from the last.
	Cause func(before, after []T) sim.Cause

	kernel *sim.Kernel
	config Config
	delays *rand.Rand

	clusters []clusterState[T]
	started  bool
	buffer   []T // reused for each measurement
}

// clusterState is the sensor's state for one cluster.
type clusterState[T api.Disk | api.HealthSummary] struct {
	cluster     kube.Key
	measure     func(buffer []T) []T
	last        []T
	lastArrival sim.Time
	receivers   []*func(api.Sample[T])
}

// NewRounds returns a sensor that starts when something first listens.
func NewRounds[T api.Disk | api.HealthSummary](k *sim.Kernel, name string, config Config) *Rounds[T] {
	return &Rounds[T]{kernel: k, config: config, delays: k.Stream("sensor/" + name + "/delay")}
}

// Add adds a cluster. It must be called before the first Listen. measure appends its
// readings to the buffer, and must not keep the buffer.
func (r *Rounds[T]) Add(cluster kube.Key, measure func(buffer []T) []T) {
	r.clusters = append(r.clusters, clusterState[T]{cluster: cluster, measure: measure})
}

// Listen calls receive with each sample of the clusters that of selects, until stop is called. A listener that
// starts at time zero gets the initial samples at once.
func (r *Rounds[T]) Listen(of func(kube.Key) bool, receive func(api.Sample[T])) (stop func()) {
	if !r.started {
		r.started = true
		for i := range r.clusters {
			r.clusters[i].last = r.clusters[i].measure(nil)
		}
		r.kernel.Every(r.config.Period, r.sampleAll)
	}
	var mine []int
	for i := range r.clusters {
		if at := &r.clusters[i]; of(at.cluster) {
			mine, at.receivers = append(mine, i), append(at.receivers, &receive)
			if r.kernel.Now() == 0 {
				receive(api.Sample[T]{Cluster: at.cluster, Instances: at.last})
			}
		}
	}
	return func() {
		for _, i := range mine {
			r.clusters[i].receivers = slices.DeleteFunc(r.clusters[i].receivers, func(other *func(api.Sample[T])) bool { return other == &receive })
		}
	}
}

func (r *Rounds[T]) sampleAll() {
	r.kernel.Scanned(len(r.clusters))
	for i := range r.clusters {
		r.kernel.SetCause(0)
		r.sample(&r.clusters[i])
	}
}

func (r *Rounds[T]) sample(at *clusterState[T]) {
	s := api.Sample[T]{Cluster: at.cluster, Taken: r.kernel.Now(), Failed: r.Out != nil && r.Out()}
	if !s.Failed {
		r.buffer = at.measure(r.buffer[:0])
		if !slices.Equal(r.buffer, at.last) { // an unchanged sample shares the previous slice
			if r.Cause != nil {
				r.kernel.SetCause(r.Cause(at.last, r.buffer))
			}
			at.last = slices.Clone(r.buffer)
		}
		s.Instances = at.last
	}
	// Samples arrive in the order in which they were taken, whatever their delays.
	at.lastArrival = max(at.lastArrival, r.kernel.Later(r.config.Delay.Draw(r.delays)))
	if at.lastArrival == s.Taken {
		at.arrive(s)
	} else {
		late := s
		r.kernel.After(at.lastArrival-s.Taken, func() { at.arrive(late) })
	}
}

func (at *clusterState[T]) arrive(s api.Sample[T]) {
	for _, receive := range at.receivers {
		(*receive)(s)
	}
}

// WithWindowAndNoise wraps a measurement of disks with a sensor's window and noise. The window is the mean of the samples in it,
// and the noise is in percent of the disk's size.
func WithWindowAndNoise(k *sim.Kernel, noise *rand.Rand, config Config, measure func([]api.Disk) []api.Disk) func([]api.Disk) []api.Disk {
	if config.Window == 0 && config.Noise == 0 {
		return measure
	}
	var past sim.FIFO[[]api.Disk]
	return func(buffer []api.Disk) []api.Disk {
		past.Push(measure(nil))
		if time.Duration(past.Len()-1)*config.Period >= max(config.Window, 1) {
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
		return append(buffer, disks...)
	}
}
