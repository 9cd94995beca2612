package controllers_test

import (
	"fmt"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
)

func ExampleForPlant() {
	openLoop := controllers.Variants{Design: new(controllers.OpenLoop), Part: api.LinearPart, Other: new(controllers.Feedforward)}
	for _, part := range []api.Part{api.PodsPart, api.LinearPart} {
		design := controllers.ForPlant(openLoop, func(p api.Part) bool { return p == part })
		fmt.Println(part, design.Loop().Files)
	}
	// Output:
	// pods [openloop.go]
	// linear [feedforward.go]
}
