package simtest_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func TestEachSortOfPatch(t *testing.T) {
	within(t, manager.Options{}, func(ctx context.Context, mgr ctrl.Manager) {
		c, one := mgr.GetClient(), config("a", "one", "")
		for _, p := range []struct {
			patch types.PatchType
			text  string
			want  string
		}{
			{types.MergePatchType, `{"data": {"colour": null, "size": "1"}, "metadata": {"finalizers": ["x.io/a"]}}`, "map[size:1] [x.io/a]"},
			{types.StrategicMergePatchType, `{"metadata": {"finalizers": ["x.io/b"]}}`, "map[size:1] [x.io/b x.io/a]"},
			{types.JSONPatchType, `[{"op": "remove", "path": "/metadata/finalizers/0"}]`, "map[size:1] [x.io/a]"},
			{types.MergePatchType, `{"metadata": {"finalizers": ["x.io/c"]}}`, "map[size:1] [x.io/c]"},
		} {
			equal(t, p.text, c.Patch(ctx, one, client.RawPatch(p.patch, []byte(p.text))), nil)
			equal(t, p.text, fmt.Sprint(one.Data, one.Finalizers), p.want)
		}
		err := c.Patch(ctx, pool("web", 0), client.RawPatch(types.StrategicMergePatchType, []byte("{}")))
		equal(t, "a strategic patch of a custom kind", apierrors.IsUnsupportedMediaType(err), true)
	})
}

func TestServerSideApplyKeepsTrackOfWhoOwnsWhat(t *testing.T) {
	within(t, manager.Options{}, func(ctx context.Context, mgr ctrl.Manager) {
		apply := func(by string, data map[string]string, opts ...client.ApplyOption) (string, error) {
			intent := applycorev1.ConfigMap("applied", "a").WithData(data)
			err := mgr.GetClient().Apply(ctx, intent, append(opts, client.FieldOwner(by))...)
			return fmt.Sprint(intent.Data), err
		}
		got, err := apply("ours", map[string]string{"a": "1", "b": "1"})
		equal(t, "the create", fmt.Sprint(got, err), "map[a:1 b:1]<nil>")
		_, err = apply("theirs", map[string]string{"b": "2"})
		equal(t, "a conflict", apierrors.IsConflict(err), true)
		got, _ = apply("theirs", map[string]string{"b": "2"}, client.ForceOwnership)
		equal(t, "forced", got, "map[a:1 b:2]")
		got, _ = apply("ours", map[string]string{"c": "3"})
		equal(t, "what it no longer names", got, "map[b:2 c:3]")
		_, err = apply("", nil)
		equal(t, "with no manager", apierrors.IsInvalid(err), true)
	})
}

func TestAKindThatHasNoGoType(t *testing.T) {
	widget := func() *unstructured.Unstructured {
		u := new(unstructured.Unstructured)
		u.SetGroupVersionKind(version.WithKind("Widget"))
		u.SetNamespace("a")
		u.SetName("w")
		return u
	}
	within(t, manager.Options{}, func(ctx context.Context, mgr ctrl.Manager) {
		c, w := mgr.GetClient(), widget()
		w.Object["spec"], w.Object["status"] = map[string]any{"size": 1}, map[string]any{"size": 1}
		equal(t, "create", c.Create(ctx, w), nil)
		equal(t, "its status", w.Object["status"], nil)
		status := widget()
		status.Object["status"] = map[string]any{"size": 2}
		equal(t, "apply", c.Status().Apply(ctx, client.ApplyConfigurationFromUnstructured(status), client.FieldOwner("ours")), nil)
		equal(t, "a stale update", apierrors.IsConflict(c.Update(ctx, w)), true)
		equal(t, "get", mgr.GetCache().Get(ctx, client.ObjectKeyFromObject(w), w), nil)
		equal(t, "the end", fmt.Sprint(w.Object["spec"], w.Object["status"], w.GetGeneration()), "map[size:1] map[size:2] 1")
	})
}

// The reconciler keeps something outside the cluster, behind a finalizer, and owns a ConfigMap.
func TestFinalizersAndGarbageCollection(t *testing.T) {
	const finalizer = "example.com/outside"
	var outside bool
	scenario := func(finalizerFirst bool) simtest.Scenario {
		s := doing(func(ctx context.Context, c client.Client, p *Pool) error {
			if p.DeletionTimestamp != nil {
				outside = false
				controllerutil.RemoveFinalizer(p, finalizer)
				return c.Update(ctx, p)
			}
			outside = outside || !finalizerFirst
			if controllerutil.AddFinalizer(p, finalizer) {
				return c.Update(ctx, p)
			}
			outside = true
			child := &corev1.ConfigMap{ObjectMeta: named("child")}
			_, err := controllerutil.CreateOrPatch(ctx, c, child, func() error { return ctrl.SetControllerReference(p, child, scheme) })
			return err
		})
		s.BeforeTrial = func() { outside = false }
		s.Steps = []simtest.Step{simtest.Delete(time.Second, pool("web", 0), client.PropagationPolicy(metav1.DeletePropagationForeground))}
		s.Finally = []simtest.Invariant{{Name: "nothing is left", Check: func(ctx context.Context, r client.Reader) error {
			if left := listed(ctx, r, new(corev1.ConfigMapList)) + listed(ctx, r, new(PoolList)); left != "" || outside {
				return fmt.Errorf("in the cluster %q, and outside %v", left, outside)
			}
			return nil
		}}}
		return s
	}
	search := simtest.Search{Trials: 100, Classes: []string{"crash", "fail", "lost-reply"}}
	simtest.Explore(t, scenario(true), search)
	search.Trials = 1000
	breaks(t, explore(t, scenario(false), search), "nothing is left", "outside true")
}
