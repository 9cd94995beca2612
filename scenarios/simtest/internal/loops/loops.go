// Package loops is the parts of a cluster that answer an operator.
//
// This package is not a stable API.
package loops

import (
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// Config is how long they take.
type Config struct{ ScheduleTime, PodStart, PodStop sim.Delay }

// Start runs them.
func Start(*apiserver.Server, Config) {}

// Made reports whether an object is one that they make.
func Made(*kube.Object) bool { return false }
