package pods

// NoDoubleCreate is the name of the part's invariant.
const NoDoubleCreate = "no-double-create"
