package linear

// These are the names of the part's signals.
const (
	TargetSignal  = "target"
	OutputSignal  = "output"
	ControlSignal = "control"
)
