//go:build fidelity

package api

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest"
	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/pool"
)

// ownerCase is a Pool with one dependent. Both have the case's name.
type ownerCase struct {
	name string
	// apiVersion is that of the reference. It is correct if empty.
	apiVersion    string
	clusterScoped bool
	// alsoDangling adds a valid reference to an owner that does not exist.
	alsoDangling bool
	policy       client.PropagationPolicy
	// want is what exists after each stage.
	want [3]string
}

const (
	both          = "owner and dependent with 1 references"
	onlyDependent = "dependent with 1 references"
	released      = "dependent with 0 references"
	neither       = ""
)

// The stages are: create both; delete the owner; correct the apiVersion of the reference.
var ownerCases = []ownerCase{
	{name: "valid", policy: background, want: [3]string{both, neither, neither}},
	{name: "valid-and-dangling", alsoDangling: true, policy: background, want: [3]string{both, neither, neither}},
	{name: "cluster-scoped", clusterScoped: true, policy: background, want: [3]string{both, onlyDependent, onlyDependent}},
	{name: "cluster-scoped-foreground", clusterScoped: true, policy: foreground, want: [3]string{both, both, both}},
	{name: "cluster-scoped-orphan", clusterScoped: true, policy: orphan, want: [3]string{both, released, released}},
	{name: "wrong-version", apiVersion: "example.com/v2", policy: background, want: [3]string{both, onlyDependent, neither}},
	{name: "wrong-group", apiVersion: "apps/v1", policy: background, want: [3]string{both, onlyDependent, neither}},
	{name: "no-group", apiVersion: "v1", policy: background, want: [3]string{both, onlyDependent, neither}},
	{name: "wrong-foreground", apiVersion: "v1", policy: foreground, want: [3]string{both, both, neither}},
	{name: "wrong-orphan", apiVersion: "v1", policy: orphan, want: [3]string{both, released, released}},
	{name: "wrong-and-dangling", apiVersion: "v1", alsoDangling: true, policy: background,
		want: [3]string{"owner and dependent with 2 references", "dependent with 2 references", neither}},
}

func (o ownerCase) objects() (owner, dependent client.Object) {
	meta := metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: o.name}
	if o.clusterScoped {
		return &pool.Pool{ObjectMeta: meta}, &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: o.name}}
	}
	return &pool.Pool{ObjectMeta: meta}, &corev1.ConfigMap{ObjectMeta: meta}
}

func (o ownerCase) create(ctx context.Context, c client.Client) error {
	owner, dependent := o.objects()
	if err := c.Create(ctx, owner); err != nil {
		return err
	}
	refs := []metav1.OwnerReference{*metav1.NewControllerRef(owner, pool.Version.WithKind("Pool"))}
	if o.apiVersion != "" {
		refs[0].APIVersion = o.apiVersion
	}
	if o.alsoDangling {
		refs = append(refs, metav1.OwnerReference{APIVersion: pool.Version.String(), Kind: "Pool", Name: "nobody", UID: "no-such-uid"})
	}
	dependent.SetOwnerReferences(refs)
	return c.Create(ctx, dependent)
}

func (o ownerCase) deleteOwner(ctx context.Context, c client.Client) error {
	owner, _ := o.objects()
	return c.Delete(ctx, owner, o.policy)
}

func (o ownerCase) correct(ctx context.Context, c client.Client) error {
	if o.apiVersion == "" || o.policy == orphan {
		return nil
	}
	_, dependent := o.objects()
	patch := fmt.Appendf(nil, `[{"op": "replace", "path": "/metadata/ownerReferences/0/apiVersion", "value": %q}]`, pool.Version)
	return c.Patch(ctx, dependent, client.RawPatch(types.JSONPatchType, patch))
}

// existing says which of the two objects there are.
func (o ownerCase) existing(ctx context.Context, r client.Reader) (text string) {
	owner, dependent := o.objects()
	ownerErr, dependentErr := r.Get(ctx, client.ObjectKeyFromObject(owner), owner), r.Get(ctx, client.ObjectKeyFromObject(dependent), dependent)
	if err := errors.Join(client.IgnoreNotFound(ownerErr), client.IgnoreNotFound(dependentErr)); err != nil {
		return err.Error()
	}
	if !apierrors.IsNotFound(ownerErr) {
		text = "owner and "
	}
	if !apierrors.IsNotFound(dependentErr) {
		text += fmt.Sprintf("dependent with %d references", len(dependent.GetOwnerReferences()))
	}
	return text
}

// checkOwnerCases takes all the cases through each stage together. Every stage has a case in which the
// collector must act, so it is known to be at work when the others are found to be untouched.
func checkOwnerCases(ctx context.Context, c client.Client, live client.Reader) error {
	const hold = 2 * time.Second
	for stage, take := range []func(ownerCase, context.Context, client.Client) error{ownerCase.create, ownerCase.deleteOwner, ownerCase.correct} {
		for _, o := range ownerCases {
			if err := take(o, ctx, c); err != nil {
				return fmt.Errorf("stage %d of %s: %w", stage+1, o.name, err)
			}
		}
		differs := func() string {
			want, got := map[string]string{}, map[string]string{}
			for _, o := range ownerCases {
				want[o.name], got[o.name] = o.want[stage], o.existing(ctx, live)
			}
			return cmp.Diff(want, got)
		}
		for began := time.Now(); differs() != "" && time.Since(began) < cluster.Patience; {
			time.Sleep(5 * cluster.PollPeriod)
		}
		time.Sleep(hold)
		if diff := differs(); diff != "" {
			return fmt.Errorf("after stage %d (-want +got):\n%s", stage+1, diff)
		}
	}
	return nil
}

// inModel runs a function in a simulated manager that has started.
func inModel(t *testing.T, options manager.Options, do func(context.Context, manager.Manager) error) {
	t.Helper()
	var outcome error
	result, err := simtest.Scenario{
		Scheme: pool.Scheme, CRDs: []string{pool.Definition}, APIOnly: true, Patience: cluster.Patience, ManagerOptions: options, Skip: []string{simtest.Converges},
		Setup: func(mgr manager.Manager) error {
			outcome = errors.New("it did not finish")
			return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
				outcome = do(ctx, mgr)
				return nil
			}))
		},
	}.Run()
	if err := errors.Join(err, outcome); err != nil {
		t.Fatalf("in the model: %v", err)
	}
	if result.Failure != nil {
		t.Fatalf("in the model: %s", result)
	}
}

func TestInvalidOwnerReferences(t *testing.T) {
	inModel(t, manager.Options{}, func(ctx context.Context, mgr manager.Manager) error {
		return checkOwnerCases(ctx, mgr.GetClient(), mgr.GetAPIReader())
	})
	server := startServer(t)
	server.RunControllers(t, "garbage-collector-controller")
	if err := checkOwnerCases(t.Context(), server.Client, server.Client); err != nil {
		t.Errorf("at the server: %v", err)
	}
}
