package kube_test

import (
	"fmt"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// A write from a stale copy is a Conflict, and the admission chain knows who is writing.
func ExampleStore() {
	type spec struct{ Size int }
	disks := kube.Define("Disk", kube.Traits[spec, struct{}]{})
	store := kube.NewStore(sim.New(1), nil)
	store.SetAdmitter("only alice deletes", func(r kube.Request) error {
		if r.Verb == kube.VerbDelete && r.User != "alice" {
			return kube.ErrForbidden
		}
		return nil
	})

	key := kube.Key{Name: "data"}
	created, _ := store.Create("alice", disks.Object(kube.Resource[spec, struct{}]{Meta: kube.Meta{Key: key}}))
	disk := disks.View(created)
	disk.Spec.Size = 20
	updated, _ := store.Update("alice", disks.Object(disk), kube.Main)
	fmt.Println("generation", updated.Generation)

	_, err := store.Update("bob", disks.Object(disk), kube.Main)
	fmt.Println(err)
	_, err = store.Delete("bob", disks.Kind, key)
	fmt.Println(err)
	// Output:
	// generation 2
	// Conflict
	// Forbidden
}
