package traffic

// These are the names of the signals that other packages refer to.
const (
	NeededSignal     = "needed"
	OverloadedSignal = "overloaded"
)
