package rollouts

// WithinBounds is its invariant.
const WithinBounds = "within-bounds"
