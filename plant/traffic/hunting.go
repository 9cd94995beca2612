package traffic

import (
	"slices"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
)

// hunting detects that one cluster's count oscillates while its load drifts, which the check for a steady load cannot see.
type hunting struct {
	swings analysis.Swings
	// needed holds the least and the greatest need during each of the latest swings.
	needed [][2]int
	// latest is the last oscillation that the load did not explain, at is when it was seen, and causes are its last rescales.
	latest           analysis.Motion
	at               sim.Time
	causes, rescales []sim.Cause
}

// need notes how many Pods are needed now.
func (h *hunting) need(pods int) {
	if h.needed == nil {
		h.needed = [][2]int{{pods, pods}}
	}
	latest := &h.needed[len(h.needed)-1]
	*latest = [2]int{min(latest[0], pods), max(latest[1], pods)}
}

// rescale notes a change of the desired count. The load does not explain an oscillation that is wider than one Pod and than the tolerance
// on both sides of the need, and over four times as wide as the change in the need.
func (h *hunting) rescale(at sim.Time, cause sim.Cause, desired, needed, tolerance int) {
	h.need(needed)
	h.rescales = withRescale(h.rescales, cause)
	turns := h.swings.Count
	h.swings.Add(at, float64(desired))
	if h.swings.Count == turns {
		return
	}
	least, greatest := needed, needed
	for _, n := range h.needed {
		least, greatest = min(least, n[0]), max(greatest, n[1])
	}
	m := h.swings.Motion(at)
	if oscillates(m) && m.High-m.Low > float64(max(1, 2*tolerance, 4*(greatest-least))) {
		h.latest, h.at, h.causes = m, at, slices.Clone(h.rescales)
	}
	h.needed = append(slices.Delete(h.needed, 0, len(h.needed)/(analysis.KeptTurns+1)), [2]int{needed, needed})
}

// lasts reports whether the count is still swinging at the end, and did so unexplained in the last tenth of the run. A few
// small swings after wide ones are no recovery.
func (h *hunting) lasts(end sim.Time) bool {
	return h.at > end-end/10 && oscillates(h.swings.Motion(end))
}

func oscillates(m analysis.Motion) bool { return m.Behaviour == analysis.Cycling || m.Unstable() }

// withRescale keeps the events of the latest few rescales, oldest first. They are enough to show two turns of a cycle.
func withRescale(latest []sim.Cause, cause sim.Cause) []sim.Cause {
	return append(slices.Delete(latest, 0, max(len(latest)-3, 0)), cause)
}
