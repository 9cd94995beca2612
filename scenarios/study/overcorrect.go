package study

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/traffic"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// maxExtraDelay is the largest added delay that is tried.
const maxExtraDelay = 32 * time.Minute

// overcorrection takes the place of margins for an autoscaler. Delay alone seldom makes an
// autoscaler oscillate, because it scales from the Pods that it has measured. But beyond some
// delay it reacts twice to one change, and has to scale back. This function finds that delay,
// to within one period or a tenth.
func overcorrection(x experiment, f *analysis.Finding) {
	aim := x.lane.Aim
	high := min(max(x.lane.Plant.Spec.Replicas, 2*aim.Least+1, 9), aim.Most)
	low := high * 2 / 3
	if low <= aim.Least { // the bounds leave no room to overcorrect
		return
	}
	for _, step := range [][2]int{{high, low}, {low, high}} {
		if furthest, over := x.stepLoad(step[0], step[1]); over {
			f.Tried, f.Delay = true, 0
			f.Verdict += fmt.Sprintf(". It overcorrects: when the need steps from %d Pods to %d, it goes to %d", step[0], step[1], furthest)
			return
		}
	}
	overcorrects := func(delay time.Duration) bool {
		_, down := x.withDelay(delay).stepLoad(high, low)
		return down
	}
	period := x.regulator().Design.Loop().Period
	safe, unsafe := time.Duration(0), min(4*period, maxExtraDelay)
	for ; !overcorrects(unsafe); safe, unsafe = unsafe, min(2*unsafe, maxExtraDelay) {
		if unsafe == maxExtraDelay {
			f.Verdict += fmt.Sprintf(". Even %s more delay would not make it overcorrect", record.Time(maxExtraDelay))
			return
		}
	}
	for unsafe-safe > max(period, unsafe/10) {
		if middle := safe + max((unsafe-safe)/2/period, 1)*period; overcorrects(middle) {
			unsafe = middle
		} else {
			safe = middle
		}
	}
	f.Tried, f.Delay = true, unsafe.Seconds()
	f.Verdict += fmt.Sprintf(". With %s more delay it would overcorrect", record.Time(unsafe))
}

// stepLoad steps the load from a level that needs one number of Pods to a level that needs
// another. It returns how far the count goes, and whether that is beyond the autoscaler's own
// tolerance.
func (x experiment) stepLoad(from, to int) (furthest int, overcorrects bool) {
	sensor := *x.sensor()
	config := plant.EditOptions[traffic.Options](&x.lane.Plant)
	each := config.Capacity * x.lane.Aim.Utilization
	x.lane.Plant.Spec.Replicas, config.Rate = from, each*float64(from)
	s := &x.scenario
	s.Load = []spec.Load{{Load: traffic.Part.Loads[0], Samples: []record.Measurement{{At: record.Time(time.Minute), Value: each * float64(to)}}}}
	s.Timeline, s.MeasureFrom = nil, sim.Never
	s.Duration = min(2*time.Hour+3*(sensor.Window+mean(sensor.Delay)), sim.MaxDuration) // a stabilisation window may be an hour
	r, statistic := x.run(), "replicas.peak"
	if to < from {
		statistic = "replicas.trough"
	}
	v, _ := r.Value(&r.Lanes[0], statistic)
	return int(v), (int(v)-to)*(to-from) > 0 && max(int(v)-to, to-int(v)) > x.lane.Aim.Allows(to)
}
