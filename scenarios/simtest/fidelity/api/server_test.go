//go:build fidelity

package api

import (
	"errors"
	"fmt"
	"strconv"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/pool"
)

func startServer(t *testing.T) *cluster.Cluster {
	t.Helper()
	server := cluster.Start(t, cluster.Options{Scheme: pool.Scheme, CRDs: []string{pool.Definition}})
	for _, class := range classes() {
		if err := server.Client.Create(t.Context(), class); err != nil {
			t.Fatal(err)
		}
		if err := server.AwaitAdmission(t.Context(), class); err != nil {
			t.Fatal(err)
		}
	}
	return server
}

// watched is the server's side: a watch of one kind, in a namespace of the story's own.
type watched struct {
	t      *testing.T
	server *cluster.Cluster
	stream watch.Interface
	// marker is an object of the kind that no story knows. A watch keeps the order of writes, so
	// once a write to the marker has been heard of, no earlier event can still be on its way.
	marker client.Object
	marks  int
}

func (w *watched) events() (events []watch.Event, _ error) {
	w.marks++
	from := w.marker
	w.marker, _ = edited(from, []edit{noLabels, label(strconv.Itoa(w.marks))})
	if err := w.server.Client.Patch(w.t.Context(), w.marker, client.MergeFrom(from)); err != nil {
		return nil, err
	}
	for {
		select {
		case e := <-w.stream.ResultChan():
			obj, is := e.Object.(client.Object)
			if !is {
				return nil, fmt.Errorf("the watch has ended: %v", e.Object)
			}
			if obj.GetUID() != w.marker.GetUID() {
				events = append(events, e)
			} else if obj.GetResourceVersion() == w.marker.GetResourceVersion() {
				return events, nil
			}
		case <-time.After(cluster.Patience):
			return nil, errors.New("the watch is silent")
		}
	}
}

func (w *watched) startControllers() error {
	w.server.RunControllers(w.t, "garbage-collector-controller", "persistentvolumeclaim-protection-controller")
	garbage := &pool.Pool{ObjectMeta: metav1.ObjectMeta{Namespace: w.server.Namespace(w.t), Name: "garbage"}}
	controlledBy("nobody", "no-such-uid").apply(garbage)
	if err := w.server.Client.Create(w.t.Context(), garbage); err != nil {
		return err
	}
	return awaitGone(w.t.Context(), w.server.Client, garbage)
}

func tellServer(t *testing.T, server *cluster.Cluster, k *kind, tell story) []outcome {
	t.Helper()
	c := &caller{ctx: t.Context(), client: server.Client, kind: k, namespace: server.Namespace(t)}
	marker := c.named("marker")
	if err := c.client.Create(c.ctx, marker); err != nil {
		t.Fatal(err)
	}
	since := &client.ListOptions{Namespace: c.namespace, Raw: &metav1.ListOptions{ResourceVersion: marker.GetResourceVersion()}}
	stream, err := server.Client.Watch(c.ctx, k.list(), since)
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Stop()
	c.side = &watched{t: t, server: server, stream: stream, marker: marker}
	tell(c)
	if c.trouble != nil {
		t.Fatalf("at the server: %v", c.trouble)
	}
	return c.outcomes
}
