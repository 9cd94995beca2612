package record_test

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// A timer carries the current cause, so events are linked without passing IDs around.
func ExampleRecorder() {
	k := sim.New(1)
	var lane record.Lane
	r := record.NewRecorder(k, &lane, record.Full, time.Minute, 0)

	r.EmitCause(record.Event{Type: record.Plant, Actor: record.World, Name: "node-1", Text: "loses power"})
	k.After(40*time.Second, func() {
		r.Emit(record.Event{Type: record.Plant, Actor: record.World, Name: "node-1", Text: "is NotReady"})
	})
	if err := k.Run(time.Minute); err != nil {
		fmt.Println(err)
	}
	r.Close()

	for e := lane.Event(2); e != nil; e = lane.Event(e.Cause) {
		fmt.Println(e.At, lane.Describe(e))
	}
	// Output:
	// 40s node-1: is NotReady
	// 0s node-1: loses power
}
