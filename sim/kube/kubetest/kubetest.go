// Package kubetest is a small API server for the tests of the client, the informer,
// the manager and the monitor.
//
// This package is not a stable API.
package kubetest

import (
	"slices"
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/fault"
	"github.com/loopsim/loopsim/sim/kube/informer"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Latency is the round trip of one API call. A watch event takes half as long.
const Latency = 10 * time.Millisecond

// Widget is an object whose spec and status are numbers.
type Widget = kube.Resource[int, int]

// Two kinds, so that one can own the other.
var (
	Widgets = kube.Define("Widget", kube.Traits[int, int]{})
	Parts   = kube.Define("Part", kube.Traits[int, int]{})
)

// Key returns the key of a name in the default namespace.
func Key(name string) kube.Key { return kube.Key{Namespace: "default", Name: name} }

// New returns a Widget that is not yet stored.
func New(name string, spec int) Widget { return Widget{Meta: kube.Meta{Key: Key(name)}, Spec: spec} }

// Cluster is an API server with its own kernel. Its methods write as a user would, and take no time.
type Cluster struct {
	*kube.Server
	t *testing.T
}

// NewCluster returns a cluster that has a Widget with spec 1 for each name.
func NewCluster(t *testing.T, names ...string) *Cluster {
	k := sim.New(1)
	t.Cleanup(k.Close)
	c := &Cluster{kube.NewServer(k, nil, kube.Config{Latency: sim.Fixed(Latency)}), t}
	for _, name := range names {
		c.Seed(Widgets.Object(New(name, 1)))
	}
	return c
}

// RunUntil advances the clock.
func (c *Cluster) RunUntil(at sim.Time) {
	c.t.Helper()
	c.Must(nil, c.Kernel.Run(at))
}

// Must ends the test if a write failed.
func (c *Cluster) Must(_ *kube.Object, err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// Widget returns a stored Widget.
func (c *Cluster) Widget(name string) Widget { return Widgets.View(c.Get(Widgets.Kind, Key(name))) }

// Add creates a Widget with spec 1.
func (c *Cluster) Add(name string) { c.Must(c.Create("user", Widgets.Object(New(name, 1)))) }

// Remove deletes a Widget.
func (c *Cluster) Remove(name string) { c.Must(c.Delete("user", Widgets.Kind, Key(name))) }

// Edit updates a part of a Widget.
func (c *Cluster) Edit(name string, part kube.Part, edit func(*Widget)) {
	w := c.Widget(name)
	edit(&w)
	c.Must(c.Update("user", Widgets.Object(w), part))
}

// SetSpec updates the spec of a Widget.
func (c *Cluster) SetSpec(name string, spec int) {
	c.Edit(name, kube.Main, func(w *Widget) { w.Spec = spec })
}

// ArmOnce arms a fault that hits the next matching call or event.
func (c *Cluster) ArmOnce(set *fault.Set, f fault.Fault) {
	f.Until, f.Count, f.Probability, f.Hits = sim.Never, 1, 1, new(int)
	set.Arm(f, c.Kernel.Now())
}

// Want fails the test unless got is exactly the wanted list.
func Want[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

// Observer is a [manager.Observer] that ignores everything.
type Observer struct{}

// Read does nothing.
func (Observer) Read(*kube.Kind, kube.Selector, []*kube.Object) {}

// Sensed does nothing.
func (Observer) Sensed(kube.UID, float64) {}

// Committed does nothing.
func (Observer) Committed(client.Call, *kube.Object) {}

// Handling does nothing.
func (Observer) Handling(informer.Event) {}

// Acting does nothing.
func (Observer) Acting(_, _ bool) {}

// QueueDepth does nothing.
func (Observer) QueueDepth(int) {}

// CacheBehind does nothing.
func (Observer) CacheBehind(sim.Time) {}

// Meter returns nil.
func (Observer) Meter() manager.Meter { return nil }

// Observe returns an [Observer], for [manager.Launch].
func Observe(string) manager.Observer { return Observer{} }

// ReconcileFunc adapts a function to [manager.Reconciler].
type ReconcileFunc func(*client.Context, kube.Key) (manager.Result, error)

// Reconcile calls f.
func (f ReconcileFunc) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	return f(ctx, key)
}
