package linear

// The names of its signals.
const (
	TargetSignal  = "target"
	OutputSignal  = "output"
	ControlSignal = "control"
)
