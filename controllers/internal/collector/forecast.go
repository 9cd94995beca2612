package collector

import (
	"cmp"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/statespace"
)

// Forecast estimates how fast each disk fills, with a Kalman filter. Its model is a level whose rate of change drifts
// at random.
type Forecast struct {
	// Ahead is how far it looks into the future. With 0, there is no forecast.
	Ahead     time.Duration
	smoothing time.Duration
}

// Type declares the options.
func (f *Forecast) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("ahead", decl.Duration(&f.Ahead), "A disk is expanded if it is expected to reach the threshold within this time. With 0s there is no forecast."),
			decl.Option("smoothing", decl.Period(&f.smoothing).OrWord("auto", func() { f.smoothing = 0 }), "auto",
				"About how long the estimate takes to follow a change in the fill rate. With auto it is half of ahead, and at least 1m: a shorter time would forecast the sensor's noise."),
		}
	}).Short("ahead").Checked(func() *decl.Problem {
		f.smoothing = cmp.Or(f.smoothing, max(f.Ahead/2, time.Minute))
		return nil
	})
}

// Trend is the estimated state of a disk, at the time of a sample.
type Trend struct {
	// Used is in bytes, and Rate in bytes a second.
	Used, Rate float64
	// Expected is the share of the disk that will be in use at the end of the forecast.
	Expected float64
}

// filter is a [Forecast] with its Kalman gain, which depends on the time between two samples.
type filter struct {
	Forecast
	interval time.Duration
	gain     []float64
}

// update returns a disk's trend after a sample, given its trend one interval earlier.
func (f *filter) update(before Trend, d api.Disk, interval time.Duration) Trend {
	if interval != f.interval {
		// Time is counted in units of the smoothing. These noises then put the filter's poles at a distance of 1.
		period := interval.Seconds() / f.smoothing.Seconds()
		drifting := statespace.System{A: [][]float64{{0, 1}, {0, 0}}, C: []float64{1, 0}}
		design, _ := drifting.Kalman([][]float64{{0, 0}, {0, 1}}, 1/period, period) // the samples show both states
		f.interval, f.gain = interval, design.Gain
	}
	predicted := before.Used + float64(before.Rate*interval.Seconds())
	surprise := float64(d.Used) - predicted
	return Trend{Used: predicted + float64(f.gain[0]*surprise), Rate: before.Rate + f.gain[1]*surprise/f.smoothing.Seconds()}
}

// trends returns the trend of each disk of a sample that arrives now. The forecast covers the sample's age too.
func (f *filter) trends(before Readings, s api.Sample[api.Disk], now sim.Time) []Trend {
	trends := make([]Trend, len(s.Instances))
	for i, d := range s.Instances {
		t := Trend{Used: float64(d.Used)}
		if j := before.index(d.Instance); j >= 0 && s.Taken > before.Taken {
			t = f.update(before.Trends[j], d, s.Taken-before.Taken)
		}
		t.Expected = (t.Used + float64(max(t.Rate, 0)*(now-s.Taken+f.Ahead).Seconds())) / float64(d.Size)
		trends[i] = t
	}
	return trends
}
