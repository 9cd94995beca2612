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

// mostDelay is as much more delay as is tried.
const mostDelay = 32 * time.Minute

// overcorrection stands in for an autoscaler's margins. Delay alone seldom keeps
// one cycling, as it orders only by the Pods that it has measured. But past some
// delay it answers one change twice, and has to come back. This finds that delay,
// to within a pass or a tenth.
func overcorrection(b bench, f *analysis.Finding) {
	aim := b.lane.Aim
	high := min(max(b.lane.Plant.Spec.Replicas, 2*aim.Least+1, 9), aim.Most)
	low := high * 2 / 3
	if low <= aim.Least { // its bounds leave it no room to
		return
	}
	for _, step := range [][2]int{{high, low}, {low, high}} {
		if furthest, over := b.follow(step[0], step[1]); over {
			f.Tried, f.Delay = true, 0
			f.Verdict += fmt.Sprintf(". It overcorrects: when the need steps from %d Pods to %d, it goes to %d", step[0], step[1], furthest)
			return
		}
	}
	overcorrects := func(delay time.Duration) bool {
		_, down := b.later(delay).follow(high, low)
		return down
	}
	pass := b.regulator().Design.Loop().Period
	safe, unsafe := time.Duration(0), min(4*pass, mostDelay)
	for ; !overcorrects(unsafe); safe, unsafe = unsafe, min(2*unsafe, mostDelay) {
		if unsafe == mostDelay {
			f.Verdict += fmt.Sprintf(". Even %s more delay would not make it overcorrect", record.Time(mostDelay))
			return
		}
	}
	for unsafe-safe > max(pass, unsafe/10) {
		if middle := safe + max((unsafe-safe)/2/pass, 1)*pass; overcorrects(middle) {
			unsafe = middle
		} else {
			safe = middle
		}
	}
	f.Tried, f.Delay = true, unsafe.Seconds()
	f.Verdict += fmt.Sprintf(". With %s more delay it would overcorrect", record.Time(unsafe))
}

// follow steps the load from what needs one count of Pods to what needs another.
// It returns how far the count goes, and whether that is past what the
// autoscaler allows itself.
func (b bench) follow(from, to int) (furthest int, overcorrects bool) {
	sensor := *b.sensor()
	config := plant.EditOptions[traffic.Options](&b.lane.Plant)
	each := config.Capacity * b.lane.Aim.Utilization
	b.lane.Plant.Spec.Replicas, config.Rate = from, each*float64(from)
	s := &b.scenario
	s.Load = []spec.Load{{Load: traffic.Part.Loads[0], Samples: []record.Measurement{{At: record.Time(time.Minute), Value: each * float64(to)}}}}
	s.Timeline, s.MeasureFrom = nil, sim.Never
	s.Duration = min(2*time.Hour+3*(sensor.Window+mean(sensor.Delay)), sim.MaxDuration) // a stabilisation window may be an hour
	r, statistic := b.run(), "replicas.peak"
	if to < from {
		statistic = "replicas.trough"
	}
	v, _ := r.Value(&r.Lanes[0], statistic)
	return int(v), (int(v)-to)*(to-from) > 0 && max(int(v)-to, to-int(v)) > b.lane.Aim.Allows(to)
}
