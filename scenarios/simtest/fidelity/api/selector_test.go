//go:build fidelity

package api

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
)

var onlyRed = cache.Options{DefaultLabelSelector: labels.SelectorFromSet(labels.Set{"colour": "red"})}

// selectorWrites are the colours that an object is given in turn, with the event that each must send.
var selectorWrites = []struct{ colour, event string }{
	{"red", "ADDED red, as of write 0, with the version of write 0"},
	{"blue", "DELETED red, as of write 0, with the version of write 1"},
	{"green", ""},
	{"red", "ADDED red, as of write 3, with the version of write 3"},
	{"red", "MODIFIED red, as of write 4, with the version of write 4"},
	{"blue", "DELETED red, as of write 4, with the version of write 5"},
}

// checkSelector moves an object in and out of the selector of a cache and of a clientset's watch.
func checkSelector(ctx context.Context, c client.Client, informers cache.Informers, config *rest.Config) error {
	informer, err := informers.GetInformer(ctx, new(corev1.ConfigMap))
	if err != nil {
		return err
	}
	handled := make(chan watch.Event, len(selectorWrites))
	if _, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(obj any) { handled <- watch.Event{Type: watch.Added, Object: obj.(runtime.Object)} },
		UpdateFunc: func(_, obj any) { handled <- watch.Event{Type: watch.Modified, Object: obj.(runtime.Object)} },
		DeleteFunc: func(obj any) { handled <- watch.Event{Type: watch.Deleted, Object: obj.(runtime.Object)} },
	}); err != nil {
		return err
	}
	// With no resourceVersion, the server would wait for its cache to reach a version that no ConfigMap has.
	selected := metav1.ListOptions{LabelSelector: onlyRed.DefaultLabelSelector.String(), ResourceVersion: "0"}
	stream, err := kubernetes.NewForConfigOrDie(config).CoreV1().ConfigMaps(metav1.NamespaceDefault).Watch(ctx, selected)
	if err != nil {
		return err
	}
	defer stream.Stop()

	var versions []string
	obj := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "a"}}
	for i, write := range selectorWrites {
		obj.Labels, obj.Data = labels.Set{"colour": write.colour}, map[string]string{"write": fmt.Sprint(i)}
		if i == 0 {
			err = c.Create(ctx, obj)
		} else {
			err = c.Update(ctx, obj)
		}
		if err != nil {
			return err
		}
		versions = append(versions, obj.ResourceVersion)
		if write.event == "" { // an event would be read in place of the next one
			continue
		}
		got := []string{nextEvent(handled, versions), nextEvent(stream.ResultChan(), versions)}
		if diff := cmp.Diff([]string{write.event, write.event}, got); diff != "" {
			return errors.New("the cache's event and the watch's (-want +got):\n" + diff)
		}
	}
	return nil
}

func nextEvent(events <-chan watch.Event, versions []string) string {
	select {
	case e := <-events:
		obj, is := e.Object.(*corev1.ConfigMap)
		if !is {
			return fmt.Sprintf("the watch has ended: %v", e.Object)
		}
		return fmt.Sprintf("%s %s, as of write %s, with the version of write %d", e.Type, obj.Labels["colour"], obj.Data["write"], slices.Index(versions, obj.ResourceVersion))
	case <-time.After(cluster.Patience):
		return "no event"
	}
}

func TestAnObjectThatLeavesASelector(t *testing.T) {
	inModel(t, manager.Options{Cache: onlyRed}, func(ctx context.Context, mgr manager.Manager) error {
		return checkSelector(ctx, mgr.GetClient(), mgr.GetCache(), mgr.GetConfig())
	})
	server := startServer(t)
	informers, err := cache.New(server.Config, onlyRed)
	if err != nil {
		t.Fatal(err)
	}
	stopped := make(chan error)
	go func() { stopped <- informers.Start(t.Context()) }()
	t.Cleanup(func() {
		if err := <-stopped; err != nil {
			t.Errorf("the cache: %v", err)
		}
	})
	informers.WaitForCacheSync(t.Context())
	if err := checkSelector(t.Context(), server.Client, informers, server.Config); err != nil {
		t.Errorf("at the server: %v", err)
	}
}
