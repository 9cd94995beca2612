package postgres_test

import (
	"fmt"
	"log"
	"time"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// The same partition, before and after the fix.
func Example_compare() {
	cut := simtest.Partition("primary", time.Minute).From("controller", "api").At(40 * time.Second)
	comparison, err := scenario(fenced, cut).Compare(unfenced, fenced) // in a test: simtest.Compare(t, …)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(comparison)
	// Output:
	// unfenced: one-primary is broken at 1m1s: db-2 and db-0 would both accept a write; lost 26 writes, with 39.8s of downtime
	// fenced: no invariant broke; lost 0 writes, with 34.2s of downtime
}
