package rollouts

// WithinBounds is the name of the part's invariant.
const WithinBounds = "within-bounds"
