package simtest_test

import (
	"context"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// The fidelity suite checks the same rules against the real garbage collector, with definitions.
func TestAnInvalidOwnerReferenceIsNeverCollected(t *testing.T) {
	kinds, _, err := scheme.ObjectKinds(new(Pool))
	must(t, err)
	valid := kinds[0].GroupVersion().String()
	for name, c := range map[string]struct {
		dependent  client.Object
		apiVersion string
		stays      bool
	}{
		"a valid reference":          {config("default", "child", "red"), valid, false},
		"a cluster-scoped dependent": {&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: "child"}}, valid, true},
		"an unknown version":         {config("default", "child", "red"), kinds[0].Group + "/v9", true},
		"an unknown group":           {config("default", "child", "red"), "misspelled.example.com/v1", true},
		"no group":                   {config("default", "child", "red"), corev1.SchemeGroupVersion.String(), true},
	} {
		within(t, manager.Options{}, func(ctx context.Context, mgr ctrl.Manager) {
			owner, dependent := pool("owner", 0), c.dependent.DeepCopyObject().(client.Object)
			exists := func() bool {
				time.Sleep(time.Minute)
				return mgr.GetAPIReader().Get(ctx, client.ObjectKeyFromObject(dependent), dependent) == nil
			}
			equal(t, "creating the owner", mgr.GetClient().Create(ctx, owner), nil)
			dependent.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: c.apiVersion, Kind: "Pool", Name: owner.Name, UID: owner.UID}})
			equal(t, "creating the dependent", mgr.GetClient().Create(ctx, dependent), nil)
			equal(t, name+", while the owner exists", exists(), true)
			equal(t, "deleting the owner", mgr.GetClient().Delete(ctx, owner), nil)
			equal(t, name+", after the owner has gone", exists(), c.stays)
		})
	}
}
