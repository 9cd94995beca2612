package diagnosis

import "github.com/loopsim/loopsim/sim/record"

// DirectCauses returns the events that led directly to e: the call that made it,
// what the reconcile had counted, measured and decided by then, and the change or
// timer that triggered the reconcile.
func (d *Diagnosis) DirectCauses(e *record.Event) (causes []*record.Event) {
	const longest = 12
	var call, reconcile *record.Event
	for cause := e; cause != nil && len(causes) < longest; cause = d.lane.Event(cause.Cause) {
		if reconcile != nil && (cause.Type == record.Done || cause.Type == record.Call) {
			break // it is part of an earlier reconcile
		}
		causes = append(causes, cause)
		if cause.Type == record.Action {
			break
		}
		if cause.Type == record.Call && call == nil {
			call = cause
		}
		if cause.Reconcile != 0 && reconcile == nil {
			reconcile = d.lane.Event(cause.Reconcile)
		}
	}
	if reconcile == nil {
		return causes
	}
	// A controller with a sensor acts on the sensor's reading. It lists objects only
	// to choose among them.
	var measured, counted []*record.Event
	for _, step := range d.steps(reconcile) {
		switch {
		case step.ID > e.ID:
		case step.Type == record.Decide:
			causes = append(causes, step)
		case step.Type != record.Read:
		case step.Reason == record.FromSensor || step.Reason == record.FromGauge:
			measured = append(measured, step)
		case call != nil && call.Peer == "" && step.Kind == call.Kind && step.Name == "" && (call.Verb == "create" || call.Verb == "delete"):
			counted = append(counted, step)
		}
	}
	if measured != nil {
		return append(causes, measured...)
	}
	return append(causes, counted...)
}
