package plant

// The invariants that every lane is held to.
const (
	Converges = "converges"
	GoesQuiet = "goes-quiet"
)
