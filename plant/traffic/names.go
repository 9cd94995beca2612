package traffic

// The names of its signals.
const (
	NeededSignal     = "needed"
	OverloadedSignal = "overloaded"
)
