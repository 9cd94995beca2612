package record

import "slices"

// Controlled names the signal that the loop keeps at a setpoint. That is the
// output if it has a setpoint, or else the first signal that has one. It returns
// "" if no signal has a setpoint.
func (r *Recording) Controlled() string {
	if r.Setpoint(r.Output) != "" {
		return r.Output
	}
	if i := slices.IndexFunc(r.Signals, func(s Signal) bool { return s.Setpoint != "" }); i >= 0 {
		return r.Signals[i].Name
	}
	return ""
}

// IsAnalog reports whether a signal is a pure number, which may take any value and may grow without bound.
func (r *Recording) IsAnalog(signal string) bool {
	return r.SignalIndex(signal) >= 0 && r.Unit(signal) == ""
}

// SetpointStep returns how far a signal's setpoint moves in the time that the
// metrics cover. It is zero if the metrics cover only a disturbance.
func (r *Recording) SetpointStep(l *Lane, signal string) float64 {
	setpoint := r.Series(l, r.Setpoint(signal))
	if l.MeasuredFrom == 0 { // the setpoint starts from zero, even if it is set at time zero
		return setpoint.At(l.End)
	}
	return setpoint.At(l.End) - setpoint.At(l.MeasuredFrom-1)
}
