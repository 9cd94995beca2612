package traffic

import (
	"slices"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
)

// flapDetector detects that one cluster's count oscillates while its load drifts, which the check for a steady load cannot see.
type flapDetector struct {
	swings analysis.Swings
	// needed holds the least and the greatest need during each of the latest swings.
	needed [][2]int
	// latest is the last oscillation that the load did not explain, at is when it was seen, and causes are its last rescales.
	latest           analysis.Motion
	at               sim.Time
	causes, rescales []sim.Cause
}

// need notes how many Pods are needed now.
func (d *flapDetector) need(pods int) {
	if d.needed == nil {
		d.needed = [][2]int{{pods, pods}}
	}
	latest := &d.needed[len(d.needed)-1]
	*latest = [2]int{min(latest[0], pods), max(latest[1], pods)}
}

// rescale notes a change of the desired count, after [flapDetector.need]. An oscillation is unexplained if it is wider than
// one Pod, twice the tolerance, and four times the change in the need.
func (d *flapDetector) rescale(at sim.Time, cause sim.Cause, desired, needed, tolerance int) {
	d.rescales = withRescale(d.rescales, cause)
	turns := d.swings.Count
	d.swings.Add(at, float64(desired))
	if d.swings.Count == turns {
		return
	}
	least, greatest := needed, needed
	for _, n := range d.needed {
		least, greatest = min(least, n[0]), max(greatest, n[1])
	}
	m := d.swings.Motion(at)
	if m.NeverSettles() && m.High-m.Low > float64(max(1, 2*tolerance, 4*(greatest-least))) {
		d.latest, d.at, d.causes = m, at, slices.Clone(d.rescales)
	}
	d.needed = append(slices.Delete(d.needed, 0, len(d.needed)/(analysis.KeptTurns+1)), [2]int{needed, needed})
}

// lasts reports whether the count still oscillates at the end, and had an unexplained oscillation in the last tenth of
// the run. A few small swings after wide ones do not mean that it has recovered.
func (d *flapDetector) lasts(end sim.Time) bool {
	return d.at > end-end/10 && d.swings.Motion(end).NeverSettles()
}

// withRescale keeps the events of the latest few rescales, oldest first. They are enough to show two turns of a cycle.
func withRescale(latest []sim.Cause, cause sim.Cause) []sim.Cause {
	return append(slices.Delete(latest, 0, max(len(latest)-3, 0)), cause)
}
