package spec_test

import (
	"fmt"

	"github.com/loopsim/loopsim/scenarios/spec"
)

func ExampleParse() {
	file := []byte(`
duration: 1m
controllers: [edge, level]
timeline:
  - {at: 10s, set: {replicas: 3}}
`)
	s, err := spec.Parse("scale-up.yaml", file, spec.Options{Set: []string{"duration=2m"}})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(s.Name, "runs", len(s.Lanes), "lanes for", s.Duration)
	fmt.Println("at", s.Timeline[0].At, s.Timeline[0].Action.Describe())
	// Output:
	// scale-up runs 2 lanes for 2m0s
	// at 10s replicas is set to 3
}
