package reporter

import "github.com/loopsim/loopsim/plant/api"

// sameText is a mistake. A custom resource keeps 1024Mi as it was typed, and the
// API server stores it in a Pod as 1Gi. So each replacement differs as the last did.
func sameText(a, b api.Quantity) bool { return a == b }
