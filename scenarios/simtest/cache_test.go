package simtest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func config(namespace, name, colour string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{"colour": colour}}, Data: map[string]string{"colour": colour}}
}

// within runs a function in a manager that has started, among some ConfigMaps.
func within(t *testing.T, options manager.Options, do func(context.Context, ctrl.Manager)) *simtest.Result {
	t.Helper()
	finished := false
	r := simtest.Run(t, simtest.Scenario{
		Scheme: scheme, ManagerOptions: options,
		Objects: []client.Object{config("a", "two", "red"), config("a", "one", "red"), config("a", "three", "blue"), config("b", "four", "red"), pool("web", 1)},
		Setup: func(mgr ctrl.Manager) error {
			return errors.Join(
				mgr.GetFieldIndexer().IndexField(context.Background(), new(corev1.ConfigMap), "colour", func(o client.Object) []string {
					return []string{o.(*corev1.ConfigMap).Data["colour"]}
				}),
				mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
					do(ctx, mgr)
					finished = true
					return nil
				})))
		},
	})
	equal(t, "finished", finished, true)
	return r
}

// listed returns the names in a list, or the error.
func listed(ctx context.Context, r client.Reader, list client.ObjectList, opts ...client.ListOption) string {
	var names []string
	if err := errors.Join(r.List(ctx, list, opts...), meta.EachListItem(list, func(o runtime.Object) error {
		names = append(names, o.(client.Object).GetName())
		return nil
	})); err != nil {
		return err.Error()
	}
	return strings.Join(names, " ")
}

func TestListsWithSelectorsAndIndexesInEveryForm(t *testing.T) {
	within(t, manager.Options{}, func(ctx context.Context, mgr ctrl.Manager) {
		kind := corev1.SchemeGroupVersion.WithKind("ConfigMapList")
		red, inA := client.MatchingLabels{"colour": "red"}, client.InNamespace("a")
		for _, r := range []client.Reader{mgr.GetClient(), mgr.GetCache(), mgr.GetAPIReader()} {
			for _, list := range []client.ObjectList{new(corev1.ConfigMapList), new(unstructured.UnstructuredList), new(metav1.PartialObjectMetadataList)} {
				list.GetObjectKind().SetGroupVersionKind(kind)
				what := fmt.Sprintf("%T into %T", r, list)
				equal(t, what, listed(ctx, r, list), "one three two four")
				equal(t, what, listed(ctx, r, list, red, inA), "one two")
			}
		}
		c, live, list := mgr.GetClient(), mgr.GetAPIReader(), new(corev1.ConfigMapList)
		equal(t, "by index", listed(ctx, c, list, client.MatchingFields{"colour": "red"}), "one two four")
		mentions(t, listed(ctx, c, list, client.MatchingFields{"size": "2"}), "index with name field:size does not exist")
		mentions(t, listed(ctx, live, list, client.MatchingFields{"colour": "red"}), "field label not supported")
		equal(t, "by name", listed(ctx, live, list, client.MatchingFields{"metadata.name": "two"}), "two")
		equal(t, "a page", listed(ctx, live, list, client.Limit(3)), "one three two")
		equal(t, "the next", listed(ctx, live, list, client.Limit(3), client.Continue(list.Continue)), "four")

		equal(t, "the update", c.Update(ctx, config("a", "one", "blue")), nil)
		time.Sleep(time.Second)
		equal(t, "the index follows", listed(ctx, c, list, client.MatchingFields{"colour": "blue"}, inA), "one three")
		equal(t, "the deletion", c.DeleteAllOf(ctx, new(corev1.ConfigMap), red, inA), nil)
		equal(t, "a deletion of nothing", c.DeleteAllOf(ctx, new(corev1.ConfigMap), red, inA), nil)
		time.Sleep(time.Second)
		equal(t, "and forgets", listed(ctx, c, list, client.MatchingFields{"colour": "red"}), "four")
	})
}

func TestACacheHoldsOnlyWhatItsOptionsPick(t *testing.T) {
	var o manager.Options
	o.Cache.DefaultNamespaces = map[string]cache.Config{"a": {}}
	o.Cache.ByObject = map[client.Object]cache.ByObject{new(corev1.ConfigMap): {
		Label: labels.SelectorFromSet(labels.Set{"colour": "red"}),
		Transform: func(obj any) (any, error) {
			obj.(*corev1.ConfigMap).Data = nil
			return obj, nil
		},
	}}
	o.Client.Cache = &client.CacheOptions{DisableFor: []client.Object{new(Pool)}}
	within(t, o, func(ctx context.Context, mgr ctrl.Manager) {
		c, list := mgr.GetClient(), new(corev1.ConfigMapList)
		equal(t, "cached", listed(ctx, c, list), "one two")
		equal(t, "data", len(list.Items[0].Data), 0)
		equal(t, "another colour", apierrors.IsNotFound(c.Get(ctx, client.ObjectKey{Namespace: "a", Name: "three"}, new(corev1.ConfigMap))), true)
		mentions(t, listed(ctx, c, list, client.InNamespace("b")), "unknown namespace for the cache")
		equal(t, "uncached", listed(ctx, c, new(PoolList)), "web")
	})
}

func TestAnObjectThatLeavesASelectorIsDeletedWithItsOldLabels(t *testing.T) {
	var o manager.Options
	o.Cache.DefaultLabelSelector = labels.SelectorFromSet(labels.Set{"colour": "red"})
	within(t, o, func(ctx context.Context, mgr ctrl.Manager) {
		deleted := map[string]*corev1.ConfigMap{}
		informer, err := mgr.GetCache().GetInformer(ctx, new(corev1.ConfigMap))
		equal(t, "the informer", err, nil)
		_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{DeleteFunc: func(obj any) { deleted["the cache"] = obj.(*corev1.ConfigMap) }})
		equal(t, "the handler", err, nil)
		stream, err := kubernetes.NewForConfigOrDie(mgr.GetConfig()).CoreV1().ConfigMaps("b").Watch(ctx, metav1.ListOptions{LabelSelector: "colour=red"})
		equal(t, "the watch", err, nil)
		defer stream.Stop()
		equal(t, "the watch's first event", (<-stream.ResultChan()).Type, watch.Added)

		blue := config("b", "four", "blue")
		equal(t, "the update", mgr.GetClient().Update(ctx, blue), nil)
		e := <-stream.ResultChan()
		equal(t, "the watch's second event", e.Type, watch.Deleted)
		time.Sleep(time.Second)
		deleted["the watch"] = e.Object.(*corev1.ConfigMap)
		equal(t, "deletions", len(deleted), 2)
		for from, last := range deleted {
			equal(t, from, last.Labels["colour"]+" "+last.Data["colour"]+" "+last.ResourceVersion, "red red "+blue.ResourceVersion)
		}
	})
}

func TestEventsAreStoredAndCounted(t *testing.T) {
	r := within(t, manager.Options{}, func(ctx context.Context, mgr ctrl.Manager) {
		web := pool("web", 0)
		equal(t, "get", mgr.GetClient().Get(ctx, client.ObjectKeyFromObject(web), web), nil)
		for range 3 {
			mgr.GetEventRecorder("pools").Eventf(web, nil, corev1.EventTypeWarning, "Full", "Grow", "%d is too many", 4)
		}
	})
	var events corev1.EventList
	must(t, r.Reader.List(t.Context(), &events))
	if len(events.Items) != 1 {
		t.Fatalf("got %v", events.Items)
	}
	e := events.Items[0]
	equal(t, "the event", fmt.Sprintf("%s %s %s %s %d", e.InvolvedObject.Kind, e.InvolvedObject.Name, e.Reason, e.Message, e.Count), "Pool web Full 4 is too many 3")
}

func TestMappedWatchesChannelsAndResyncsQueueKeys(t *testing.T) {
	var d diary
	s := settingUp(func(mgr ctrl.Manager) error {
		outside := make(chan event.GenericEvent, 1)
		time.AfterFunc(2*time.Second, func() { outside <- event.GenericEvent{Object: pool("called", 0)} })
		return ctrl.NewControllerManagedBy(mgr).Named("mapped").
			Watches(new(corev1.ConfigMap), handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, _ client.Object) []ctrl.Request {
				// This blocks, until an informer that nobody has asked for yet has listed.
				return []ctrl.Request{{NamespacedName: client.ObjectKey{Name: listed(ctx, mgr.GetClient(), new(PoolList))}}}
			})).
			WatchesRawSource(source.Channel(outside, new(handler.EnqueueRequestForObject))).
			Complete(reconcile.Func(func(_ context.Context, req ctrl.Request) (ctrl.Result, error) {
				d.add("%s", req.Name)
				return ctrl.Result{}, nil
			}))
	})
	s.Steps = []simtest.Step{simtest.Create(time.Second, config("a", "one", "red"))}
	equal(t, "passes", d.told(t, s), "1.0075s web, 2s called")

	d, s.ManagerOptions.Cache.SyncPeriod = nil, new(20*time.Minute)
	d.told(t, s)
	equal(t, "passes with a resync", len(d), 3)
}
