package spec

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/record"
)

// showsOutage reports whether a measurement of a signal means that a load could not get through.
func showsOutage(signal string, value float64, load Load) bool {
	isReads := load.Name == "traffic"
	switch signal {
	case "serving", "ready":
		return value == 0
	case "writable", "primaries":
		return value == 0 && !isReads
	case "diskUsage":
		return value >= 99 && !isReads // a dashboard seldom shows the last bytes as used
	}
	return false
}

// checkOutages refuses a load that falls to zero while the observed signals show an outage. Such zeros measure the
// requests that succeeded, not the clients' demand. With them, a fix would never be tested against the real load.
func (d *decoder) checkOutages(root *tree.Node, s *Scenario) {
	for _, load := range s.Load {
		for i := 1; i < len(load.Samples); i++ {
			if load.Samples[i].Value != 0 {
				continue
			}
			from, to := load.Samples[i].At, record.Time(s.Duration)+1
			until := "the end"
			if i+1 < len(load.Samples) {
				to = load.Samples[i+1].At
				until = s.Clock.Tick(to)
			}
			signal := outageBetween(s.Observed, load, from, to)
			if signal == "" {
				continue
			}
			d.fail(root.Get("load").Find(load.Name).Place,
				fmt.Sprintf("load.%s is 0 from %s to %s, while observed.%s shows an outage, so it measures what was served and not what the clients requested", load.Name, s.Clock.Tick(from), until, signal),
				"delete those rows, so that the load before them continues; if the clients did stop, say so with "+load.Action+" in the timeline")
			break
		}
	}
}

// outageBetween returns the first signal that shows an outage from one time until just before another, or "".
func outageBetween(observed []record.Observed, load Load, from, to record.Time) string {
	for _, o := range observed {
		if slices.ContainsFunc(o.Samples, func(x record.Measurement) bool {
			return x.At >= from && x.At < to && showsOutage(o.Signal, x.Value, load)
		}) {
			return o.Signal
		}
	}
	return ""
}
