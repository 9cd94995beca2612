//go:build fidelity

package api

import (
	"context"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest"
	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/pool"
)

// instant is the latency of the model's watch. The model's controllers cannot be turned off, but
// they take milliseconds: so a story that does not wait for them is over before they act.
const instant = time.Microsecond

// informed is the model's side: what an informer's handler is told.
type informed chan watch.Event

func (told informed) events() (events []watch.Event, _ error) {
	for {
		select {
		case e := <-told:
			events = append(events, e)
		case <-time.After(2 * instant):
			return events, nil
		}
	}
}

func (informed) startControllers() error { return nil }

func (told informed) listen(ctx context.Context, mgr manager.Manager, k *kind) error {
	informer, err := mgr.GetCache().GetInformer(ctx, k.valid())
	if err != nil {
		return err
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(obj any) { told <- watch.Event{Type: watch.Added, Object: obj.(runtime.Object)} },
		UpdateFunc: func(_, obj any) { told <- watch.Event{Type: watch.Modified, Object: obj.(runtime.Object)} },
		DeleteFunc: func(obj any) { told <- watch.Event{Type: watch.Deleted, Object: obj.(runtime.Object)} },
	})
	return err
}

// tellModel runs a story as the one step of a trial.
func tellModel(t *testing.T, k *kind, tell story) []outcome {
	t.Helper()
	const backlog = 100
	var told informed
	var c *caller
	result, err := simtest.Scenario{
		Scheme: pool.Scheme, CRDs: []string{pool.Definition}, Objects: classes(), APIOnly: true, Latency: instant, Patience: cluster.Patience,
		Skip: []string{simtest.Converges},
		Setup: func(mgr manager.Manager) error {
			told = make(informed, backlog)
			return told.listen(context.Background(), mgr, k)
		},
		Steps: []simtest.Step{{At: time.Second, Name: "the story", Do: func(ctx context.Context, cl client.Client) error {
			c = &caller{side: told, ctx: ctx, client: cl, kind: k, namespace: "default"}
			tell(c)
			return c.trouble
		}}},
	}.Run()
	if err != nil {
		t.Fatal(err)
	}
	if result.Failure != nil {
		t.Fatalf("in the model: %s", result)
	}
	return c.outcomes
}
