package tui

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// markResponse marks the landmarks of a linear plant's output.
func (k *track) markResponse(r *record.Recording) {
	output, target, band := r.Series(k.Lane, record.Output), r.Series(k.Lane, record.Target), settlingBand(r, k.Lane)
	k.markTurns(output, target, band)
	starts := slices.DeleteFunc(slices.Clone(k.disturbances), func(t record.Time) bool { return t >= k.End })
	for i, from := range starts {
		to := k.End
		if i+1 < len(starts) {
			to = starts[i+1] - 1
		}
		k.markApproach(output[output.Index(from):output.Index(to)+1], record.Stretch{From: from, To: to}, target.At(from), band)
	}
	if i := slices.IndexFunc(output, func(p record.Point) bool { return math.Abs(p.Value) >= record.Diverged }); i >= 0 {
		k.mark(output[i].At, "the output has diverged")
	}
}

// markTurns marks each peak and trough outside the band that the output then
// leaves by as much: less than that is noise.
func (k *track) markTurns(output, target record.Series, band float64) {
	extreme, heading := output[0], 0.0
	for _, p := range output {
		switch moved := p.Value - extreme.Value; {
		case moved*heading > 0:
			extreme = p
		case math.Abs(moved) >= band:
			if heading != 0 && math.Abs(extreme.Value-target.At(extreme.At)) >= band {
				k.mark(extreme.At, "the output "+pick(heading > 0, "peaks", "bottoms out")+" at "+figure(extreme.Value))
			}
			extreme, heading = p, math.Copysign(1, moved)
		}
	}
}

// markApproach marks, between one disturbance and the next, when the output first
// passes its target on the way to overshooting it, and when it settles.
func (k *track) markApproach(points record.Series, during record.Stretch, target, band float64) {
	outside := func(p record.Point) bool { return math.Abs(p.Value-target) >= band }
	first := slices.IndexFunc(points, outside)
	if first < 0 {
		return
	}
	beyond := func(p record.Point) bool { return (p.Value-target)*(points[first].Value-target) < 0 }
	if over := slices.IndexFunc(points, func(p record.Point) bool { return beyond(p) && outside(p) }); over > first {
		k.mark(reaches(points, first+slices.IndexFunc(points[first:], beyond), target), "the output passes the target")
	}
	last := len(points) - 1
	for !outside(points[last]) {
		last--
	}
	if last+1 == len(points) {
		return
	}
	// One that has only just come in may be passing through.
	at := reaches(points, last+1, target+math.Copysign(band*(1-1e-4), points[last].Value-target))
	if during.To-at > (during.To-during.From)/10 {
		k.mark(max(at, during.From), "the output settles within 2% of the target")
	}
}

// reaches returns when a series comes to a value, on its way to the point at a place.
func reaches(points record.Series, i int, value float64) record.Time {
	from, to := points[i-1], points[i]
	if from.Slope == 0 {
		return to.At
	}
	return from.At + record.FromSeconds(min(max((value-from.Value)/from.Slope, 0), (to.At-from.At).Seconds()))
}

// markControl marks when the control meets a limit and leaves it, and every move
// of one that only switches or that moves seldom.
func (k *track) markControl(r *record.Recording) {
	const seldom = 50
	control, limited := r.Series(k.Lane, record.Control), false
	for i := range k.Events {
		if e := &k.Events[i]; e.Type == record.Decide && e.Actor == k.Name && isLimited(e, control) != limited {
			limited = !limited
			k.mark(e.At, "the control "+pick(limited, "is at its limit of "+figure(control.At(e.At)), "leaves its limit"))
		}
	}
	if slices.Contains(k.uses, true) && k.Loop.Period < r.Duration/seldom {
		return
	}
	for i, p := range control[1:] {
		if math.Abs(p.Value-control[i].Value) >= 1e-6 {
			k.mark(p.At, "the control goes to "+figure(p.Value))
		}
	}
}
