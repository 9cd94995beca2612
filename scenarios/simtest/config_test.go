package simtest_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/kubernetes"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func clientset(mgr ctrl.Manager) *kubernetes.Clientset {
	return kubernetes.NewForConfigOrDie(mgr.GetConfig())
}

// once is a pool, under a manager that runs one function. An error from that fails the trial.
func once(do func(context.Context, ctrl.Manager) error) simtest.Scenario {
	return simtest.Scenario{Scheme: scheme, Objects: []client.Object{pool("web", 1)}, Setup: func(mgr ctrl.Manager) error {
		return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error { return do(ctx, mgr) }))
	}}
}

func TestAClientsetReadsAndWrites(t *testing.T) {
	var story []string
	say := func(m *corev1.ConfigMap, err error) {
		if err != nil {
			story = append(story, string(apierrors.ReasonForError(err)))
		} else {
			story = append(story, m.Name+"="+m.Data["k"])
		}
	}
	r := simtest.Run(t, once(func(ctx context.Context, mgr ctrl.Manager) error {
		maps, first := clientset(mgr).CoreV1().ConfigMaps("default"), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "a"}, Data: map[string]string{"k": "1"}}
		say(maps.Get(ctx, "a", metav1.GetOptions{}))
		made, err := maps.Create(ctx, first, metav1.CreateOptions{})
		say(made, err)
		say(maps.Create(ctx, first, metav1.CreateOptions{}))
		made.Data["k"] = "2"
		say(maps.Update(ctx, made, metav1.UpdateOptions{}))
		say(maps.Update(ctx, made, metav1.UpdateOptions{}))
		say(maps.Patch(ctx, "a", types.MergePatchType, []byte(`{"data":{"k":"3"}}`), metav1.PatchOptions{}))
		for _, name := range []string{"b", "c", "d"} {
			intent := applycorev1.ConfigMap(name, "default").WithLabels(map[string]string{"name": name}).WithData(map[string]string{"k": "4"})
			say(maps.Apply(ctx, intent, metav1.ApplyOptions{FieldManager: "test"}))
		}
		say(made, maps.Delete(ctx, "a", *metav1.NewPreconditionDeleteOptions("another")))
		say(made, maps.Delete(ctx, "b", metav1.DeleteOptions{}))
		say(made, maps.DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{LabelSelector: "name=c"}))
		list, err := maps.List(ctx, metav1.ListOptions{LabelSelector: "name"})
		for i := range list.Items {
			say(&list.Items[i], err)
		}
		return err
	}))
	equal(t, "the answers", strings.Join(story, " "), "NotFound a=1 AlreadyExists a=2 Conflict a=3 b=4 c=4 d=4 Conflict a=2 a=2 d=4")
	must(t, r.Reader.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: "a"}, new(corev1.ConfigMap)))
}

func TestAClientsetMeetsFaults(t *testing.T) {
	var errs []error
	s := once(func(ctx context.Context, mgr ctrl.Manager) error {
		time.Sleep(2 * time.Second)
		for range 2 {
			_, err := clientset(mgr).CoreV1().ConfigMaps("default").Create(ctx, &corev1.ConfigMap{ObjectMeta: named("a")}, metav1.CreateOptions{})
			errs = append(errs, err)
		}
		return nil
	})
	s.Faults, s.Skip = []simtest.Fault{simtest.LoseReplies(simtest.CreateCall, "ConfigMap").At(time.Second).Times(1)}, []string{simtest.Converges}
	simtest.Run(t, s)
	if !apierrors.IsTimeout(errs[0]) || !apierrors.IsAlreadyExists(errs[1]) {
		t.Errorf("got %v, want a timeout, and then that it exists", errs)
	}
}

func TestANewClientDiscoversTheKinds(t *testing.T) {
	r := simtest.Run(t, once(func(ctx context.Context, mgr ctrl.Manager) error {
		if _, err := clientset(mgr).ServerResourcesForGroupVersion("batch/v1beta1"); !apierrors.IsNotFound(err) {
			t.Errorf("a version that has been removed: got %v, want that it is not found", err)
		}
		c, err := client.New(mgr.GetConfig(), client.Options{Scheme: scheme})
		if err != nil {
			return err
		}
		p := pool("web", 0)
		if err := c.Get(ctx, client.ObjectKeyFromObject(p), p); err != nil {
			return err
		}
		p.Spec.Replicas, p.Status.Replicas = 5, 7
		return c.Status().Update(ctx, p)
	}))
	p := pool("web", 0)
	must(t, r.Reader.Get(t.Context(), client.ObjectKeyFromObject(p), p))
	equal(t, "the spec and the status", [2]int{p.Spec.Replicas, p.Status.Replicas}, [2]int{1, 7})
}

func TestASecondCacheHasItsOwnScopeAndMeetsFaults(t *testing.T) {
	picked := map[string]string{"picked": "yes"}
	configMap := func(name string, with map[string]string) *corev1.ConfigMap {
		return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name, Labels: with}}
	}
	for _, form := range []client.Object{new(corev1.ConfigMap), &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}}} {
		var heard []string
		hear := func(what string, obj client.Object) {
			heard = append(heard, fmt.Sprint(what, " ", obj.GetName(), " at ", elapsed().Truncate(time.Second)))
		}
		simtest.Run(t, simtest.Scenario{
			ManagerOptions: ctrl.Options{Cache: cache.Options{DefaultNamespaces: map[string]cache.Config{"elsewhere": {}}}},
			Objects:        []client.Object{configMap("a", picked), configMap("b", nil)},
			Steps: []simtest.Step{
				simtest.Edit(10*time.Second, configMap("b", nil), func(m *corev1.ConfigMap) { m.Labels = picked }),
				simtest.Edit(20*time.Second, configMap("a", nil), func(m *corev1.ConfigMap) { m.Labels = nil }),
				simtest.Edit(40*time.Second, configMap("b", nil), func(m *corev1.ConfigMap) { m.Data = picked }),
			},
			Faults: []simtest.Fault{simtest.StallWatch("ConfigMap", 15*time.Second).At(15 * time.Second), simtest.Crash(5 * time.Second).At(50 * time.Second)},
			Skip:   []string{simtest.Converges},
			Setup: func(mgr ctrl.Manager) error {
				second, err := cache.New(mgr.GetConfig(), cache.Options{Mapper: mgr.GetRESTMapper(), DefaultLabelSelector: labels.SelectorFromSet(picked)})
				if err != nil {
					return err
				}
				informer, err := second.GetInformer(context.Background(), form)
				if err != nil {
					return err
				}
				if _, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
					AddFunc:    func(obj any) { hear("add", obj.(client.Object)) },
					UpdateFunc: func(_, obj any) { hear("update", obj.(client.Object)) },
					DeleteFunc: func(obj any) { hear("delete", obj.(client.Object)) },
				}); err != nil {
					return err
				}
				return mgr.Add(second)
			},
		})
		if want := []string{"add a at 0s", "add b at 10s", "delete a at 30s", "update b at 40s", "add b at 55s"}; !slices.Equal(heard, want) {
			t.Errorf("as a %T: got %q, want %q", form, heard, want)
		}
	}
}
