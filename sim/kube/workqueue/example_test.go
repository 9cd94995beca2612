package workqueue_test

import (
	"fmt"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/workqueue"
)

// A queue merges repeated adds, and never gives one key to two workers.
func ExampleNewPriority() {
	q := workqueue.NewPriority[string](sim.New(1), func() {})
	q.Add("listed", 0, workqueue.Low)
	q.Add("changed", 0, workqueue.Normal)
	q.Add("changed", 0, workqueue.Normal)
	fmt.Println("depth:", q.Depth())

	item, _ := q.Get()
	fmt.Println("first:", item.Key)
	q.Add(item.Key, 0, workqueue.Normal)
	fmt.Println("available before Done:", q.Available())
	q.Done(item.Key)
	fmt.Println("available after Done:", q.Available())
	// Output:
	// depth: 2
	// first: changed
	// available before Done: 1
	// available after Done: 2
}
