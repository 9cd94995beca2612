package record

import "slices"

// Controlled names the signal that the loop keeps at a setpoint: the charted one if it has a
// setpoint, or else the first that has. It returns "" if none has.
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

// SetpointStep returns how far a signal's setpoint moves in the time that the metrics cover. It is
// zero if they are of a disturbance alone.
func (r *Recording) SetpointStep(l *Lane, signal string) float64 {
	setpoint := r.Series(l, r.Setpoint(signal))
	if l.MeasuredFrom == 0 { // it starts from zero, whatever is set at once
		return setpoint.At(l.End)
	}
	return setpoint.At(l.End) - setpoint.At(l.MeasuredFrom-1)
}
