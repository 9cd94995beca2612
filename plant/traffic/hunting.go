package traffic

import (
	"slices"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
)

// hunting detects a count that oscillates while the load drifts, which the check for a steady load cannot see.
type hunting struct {
	swings analysis.Swings
	// needed holds the least and the greatest need during each of the latest swings.
	needed [][2]float64
}

// Add gives the desired and the needed count at a time.
func (h *hunting) Add(at sim.Time, desired, needed float64) {
	turns := h.swings.Count
	h.swings.Add(at, desired)
	if h.swings.Count > turns || h.needed == nil {
		h.needed = append(slices.Delete(h.needed, 0, len(h.needed)/(analysis.KeptTurns+1)), [2]float64{needed, needed})
	}
	latest := &h.needed[len(h.needed)-1]
	*latest = [2]float64{min(latest[0], needed), max(latest[1], needed)}
}

// Motion returns how the count moves at the end, and whether that is an oscillation which the load does not explain: wider
// than the tolerance on both sides of the need, and over four times as wide as the change in the need.
func (h *hunting) Motion(end sim.Time, tolerance int) (m analysis.Motion, unexplained bool) {
	m = h.swings.Motion(end)
	if m.Behaviour != analysis.Cycling && !m.Unstable() {
		return m, false
	}
	least, greatest := h.needed[0][0], h.needed[0][1]
	for _, n := range h.needed {
		least, greatest = min(least, n[0]), max(greatest, n[1])
	}
	return m, m.High-m.Low > max(2*float64(tolerance), 4*(greatest-least))
}
