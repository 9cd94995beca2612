//go:build fidelity

package api

import (
	"testing"

	"k8s.io/apimachinery/pkg/watch"
)

// addIdleVersion turns the model's outcomes into the server's, for a story that ends in the one
// known difference. The server throws away a change to some metadata, but notes in managedFields
// who made it, and so has a new version to store. The model works managed fields out only when an
// apply needs them, and stores nothing. A model that did store something would now fail.
func addIdleVersion(model []outcome) {
	last := &model[len(model)-1]
	last.NewVersion, last.Events = !last.NewVersion, append(last.Events, event{watch.Modified, last.Copy, true})
}

// Probe 14 has the difference for a label.
func TestOnlyTheServerStoresAVersionForManagedFields(t *testing.T) {
	server := startServer(t)
	moveTheEnd := func(c *caller) { c.update(c.held(), terminating) }
	for _, c := range []struct {
		name string
		kind *kind
		tell story
	}{
		{"an annotation through the status", pools, func(c *caller) { c.updateStatus(c.create("a"), annotation("x")) }},
		{"a finalizer through the status", pools, func(c *caller) { c.updateStatus(c.create("a"), finalizer("x")) }},
		{"another deletionTimestamp", pools, moveTheEnd},
		{"another deletionTimestamp", pods, moveTheEnd},
	} {
		t.Run(c.name+"/"+c.kind.name, func(t *testing.T) {
			model := tellModel(t, c.kind, c.tell)
			addIdleVersion(model)
			compare(t, tellServer(t, server, c.kind, c.tell), model)
		})
	}
}
