package record

import (
	"errors"
	"unsafe"
)

// Budget is the bytes that all the lanes of a command may keep between them. The process's peak
// is up to about four times that: the garbage collector lets the heap double, and a slice that
// grows is in memory twice.
const Budget = 192 << 20

// ErrTooLarge is why a lane stops when it has used its share of the [Budget].
var ErrTooLarge = errors.New("filled its share of the memory that a recording may take")

const (
	eventSize         = int(unsafe.Sizeof(Event{}))
	readingSize       = int(unsafe.Sizeof(Reading{}))
	decisionTermsSize = int(unsafe.Sizeof(DecisionTerms{}))
	pointSize         = int(unsafe.Sizeof(Point{}))
	stringSize        = int(unsafe.Sizeof(""))
	// objectSize is a generous guess at a stored object, in memory or as JSON.
	objectSize = 1024

	// A [Brief] lane keeps briefEvents events. It thins a series of briefPoints points
	// to pointsPerSlice points for each slice of the run.
	briefEvents    = 100_000
	briefPoints    = 100_000
	pointsPerSlice = 12
)

// memory tracks how much a lane has recorded.
type memory struct {
	budget, used int
	maxPoints    int
}

// Limit gives the lane a part of the [Budget]. The parts are fixed beforehand, so that where a
// lane stops does not depend on how fast the others run.
func (r *Recorder) Limit(bytes int) {
	if r == nil {
		return
	}
	r.budget = bytes
	r.maxPoints = min(max(r.budget/4/pointSize/max(len(r.lane.Series), 1), 32*pointsPerSlice), briefPoints)
	r.startPruning()
}

// Charge counts bytes that the lane keeps against its budget.
func (r *Recorder) Charge(bytes int) {
	if r == nil {
		return
	}
	r.used += bytes
	if r.used > r.budget && (r.detail == Full || r.detail == SignalsOnly) {
		r.kernel.Halt(ErrTooLarge)
	}
}

// size counts a string in full even if it is shared, since the saved file repeats it.
func (e *Event) size() int {
	size := eventSize + len(e.Actor) + len(e.Name) + len(e.Text) + len(e.Error)
	if e.Read != nil {
		size += readingSize + 8*(cap(e.Read.Versions)+cap(e.Read.Held))
	}
	if e.DecisionTerms != nil {
		size += decisionTermsSize
	}
	return size
}

func (v *Version) size() int {
	return int(unsafe.Sizeof(*v)) + objectSize + 2*len(v.Name) + len(v.State) + len(v.Change)
}
