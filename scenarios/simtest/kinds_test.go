package simtest_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func untyped(apiVersion, kind string) *unstructured.Unstructured {
	u := new(unstructured.Unstructured)
	u.SetAPIVersion(apiVersion)
	u.SetKind(kind)
	u.SetNamespace("default")
	u.SetGenerateName("untyped-")
	return u
}

func TestObjectsKeepTheirOwnersAndTheirDeletion(t *testing.T) {
	for _, uid := range []types.UID{"", "made-up"} {
		owner, owned, going := pool("web", 1), &corev1.ConfigMap{ObjectMeta: named("owned")}, pool("going", 1)
		owner.UID, going.Finalizers, going.DeletionTimestamp = uid, []string{"x.io/a"}, new(metav1.Now())
		must(t, ctrl.SetControllerReference(owner, owned, scheme))
		s := doing(idle)
		s.Objects = []client.Object{owned, owner}
		breaks(t, run(t, s), simtest.Starts, "its owner, Pool web, must come before it")

		s.Objects = []client.Object{owner, owned, going}
		left := simtest.Run(t, s).Reader
		for _, obj := range s.Objects {
			must(t, left.Get(t.Context(), client.ObjectKeyFromObject(obj), obj))
		}
		equal(t, "owned", metav1.IsControlledBy(owned, owner), true)
		equal(t, "being deleted", going.DeletionTimestamp != nil, true)
	}
}

func TestAFaultInAKindThatOnlyTheReconcilerKnowsIsReplayed(t *testing.T) {
	s := doing(func(ctx context.Context, c client.Client, _ *Pool) error {
		made := &unstructured.UnstructuredList{Object: untyped("x.io/v1", "GadgetList").Object}
		if err := c.List(ctx, made); err != nil || len(made.Items) > 0 {
			return err
		}
		_ = c.Create(ctx, untyped("x.io/v1", "Gadget")) // which is the bug
		return nil
	})
	s.Faults = []simtest.Fault{simtest.FailCalls(simtest.CreateCall, "Gadget", metav1.StatusReasonConflict).For(time.Second)}
	found := run(t, s)
	breaks(t, found, simtest.Converges, "Gadget default/untyped-* is missing")

	s.Faults, s.File = nil, filepath.Join(t.TempDir(), "faults.yaml")
	must(t, os.WriteFile(s.File, []byte(found.Failure.YAML), 0o644))
	equal(t, "the replay", run(t, s).String(), found.String())
}

func TestAKindThatKubernetesLacksHasNoMatch(t *testing.T) {
	within(t, manager.Options{}, func(ctx context.Context, mgr ctrl.Manager) {
		for _, u := range []*unstructured.Unstructured{untyped("v1", "ConfigMapp"), untyped("apps/v2", "Deployment"), untyped("extensions/v1beta1", "Ingress")} {
			equal(t, u.GetKind(), meta.IsNoMatchError(mgr.GetClient().Create(ctx, u)), true)
		}
	})
}

func TestACacheHasNoNodeInANamespace(t *testing.T) {
	within(t, manager.Options{}, func(ctx context.Context, mgr ctrl.Manager) {
		var cached, live corev1.NodeList
		equal(t, "the cache's error", mgr.GetClient().List(ctx, &cached, client.InNamespace("a")), nil)
		equal(t, "the server's error", mgr.GetAPIReader().List(ctx, &live, client.InNamespace("a")), nil)
		equal(t, "Nodes in the cache, and at the server", fmt.Sprint(len(cached.Items), len(live.Items)), "0 3")
	})
}

const gadgets = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: x.io
  names: {kind: Gadget, plural: gadgets}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          properties:
            spec: {properties: {size: {type: string}}}
`

func TestStrictValidationRefusesAnUnknownField(t *testing.T) {
	s := doing(func(ctx context.Context, c client.Client, _ *Pool) error {
		for _, u := range []*unstructured.Unstructured{untyped("v1", "ServiceAccount"), untyped("x.io/v1", "Gadget")} {
			equal(t, "a sound create", c.Create(ctx, u), nil)
			err := c.Patch(ctx, u, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"bogus": 1}}`)))
			equal(t, "the patch is invalid", apierrors.IsInvalid(err), true)
			equal(t, "setting a field", unstructured.SetNestedField(u.Object, "1", "spec", "bogus"), nil)
			err = c.Update(ctx, u)
			equal(t, "the update is a bad request", apierrors.IsBadRequest(err), true)
			mentions(t, fmt.Sprint(err), `unknown field "spec`)
			equal(t, "a lax update", c.Update(ctx, u, client.FieldValidation(metav1.FieldValidationIgnore)), nil)
		}
		return nil
	})
	s.CRDs, s.Skip = []string{filepath.Join(t.TempDir(), "gadgets.yaml")}, []string{simtest.Idempotent}
	s.ManagerOptions.Client.FieldValidation = metav1.FieldValidationStrict
	must(t, os.WriteFile(s.CRDs[0], []byte(gadgets), 0o644))
	simtest.Run(t, s)
}
