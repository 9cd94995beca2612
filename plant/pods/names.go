package pods

// NoDoubleCreate is its invariant.
const NoDoubleCreate = "no-double-create"
