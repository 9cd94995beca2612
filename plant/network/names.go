package network

import "github.com/loopsim/loopsim/sim/record"

// actor is the actor of the network's events.
const actor = "network"

// reasonRouted means that a Service's new endpoint took effect.
const reasonRouted record.Reason = "routed"
