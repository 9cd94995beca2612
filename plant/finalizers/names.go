package finalizers

// Its invariant, and its signal.
const (
	NoLostFinalizer = "no-lost-finalizer"
	countSignal     = "finalizers"
)
