package reporter

import (
	"github.com/loopsim/loopsim/plant/api"
)

// byText is a mistake: it compares quantities as strings. A custom resource keeps 1024Mi as it
// was typed, but the API server stores it in a Pod as 1Gi. So every replacement Pod differs from
// the spec too, and is replaced in turn.
type byText struct{}

func (byText) equal(a, b api.Quantity) bool { return a == b }
