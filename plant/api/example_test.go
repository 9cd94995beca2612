package api_test

import (
	"fmt"

	"github.com/loopsim/loopsim/plant/api"
)

// As in Kubernetes, maxSurge rounds up and maxUnavailable rounds down.
func ExampleStrategy_Bounds() {
	quarter := api.Allowance{N: 25, Percent: true}
	fmt.Println(api.Strategy{MaxSurge: quarter, MaxUnavailable: quarter}.Bounds(10))
	// Output: 3 2
}
