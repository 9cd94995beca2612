package finalizers

// These are the names of the part's invariant and signal.
const (
	NoLostFinalizer = "no-lost-finalizer"
	countSignal     = "finalizers"
)
