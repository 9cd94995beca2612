//go:build fidelity

package admission

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

func TestAdmission(t *testing.T) {
	c := cluster.Start(t, cluster.Options{})
	t.Run("roles", func(t *testing.T) { compareRoles(t, c) })
	t.Run("an open watch", func(t *testing.T) { checkOpenWatch(t, c) })
	t.Run("webhooks", func(t *testing.T) { compareWebhooks(t, c) })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func await(t *testing.T, holds func() bool) {
	t.Helper()
	must(t, wait.PollUntilContextTimeout(t.Context(), cluster.PollPeriod, cluster.Patience, true, func(context.Context) (bool, error) { return holds(), nil }))
}

// modelOf returns a scenario's API server, once its timeline has been applied, and the role of its controller.
func modelOf(t *testing.T, keys string) (*kube.Server, *kube.Role) {
	s, err := spec.Parse("admission.yaml", []byte("{duration: 1m, "+keys+"}"), spec.Options{})
	must(t, err)
	lane := &s.Lanes[0]
	server := kube.NewServer(sim.New(1), nil, lane.API)
	p := plant.New(server, lane.Plant, lane.Role(), s.Duration)
	for i := range s.Timeline {
		plant.Apply(s.Timeline[i].Action, plant.Stage{Server: server, Plant: p, Hits: new(int)})
	}
	return server, &kube.Role{Rules: lane.Deployed.Rules}
}

func onPods(verb kube.Verb, subresource string) kube.Permission {
	return kube.Permission{Verb: verb, Endpoint: kube.Endpoint{Kind: api.Pods.Kind, Status: subresource != ""}}
}

func allows(t *testing.T, c *cluster.Cluster, user string, a authorizationv1.ResourceAttributes) bool {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: user, ResourceAttributes: &a}}
	must(t, c.Client.Create(t.Context(), review))
	return review.Status.Allowed
}

var readsEvents = authorizationv1.ResourceAttributes{Verb: "get", Resource: "events"}

// bind gives a user one rule, and returns once that is in force.
func bind(t *testing.T, c *cluster.Cluster, user, resource, verb string) *rbacv1.ClusterRoleBinding {
	name := metav1.ObjectMeta{Name: user}
	must(t, c.Client.Create(t.Context(), &rbacv1.ClusterRole{ObjectMeta: name, Rules: []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{resource}, Verbs: []string{verb}},
		{APIGroups: []string{""}, Resources: []string{readsEvents.Resource}, Verbs: []string{readsEvents.Verb}},
	}}))
	binding := &rbacv1.ClusterRoleBinding{ObjectMeta: name, Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: user}}, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: user}}
	must(t, c.Client.Create(t.Context(), binding))
	await(t, func() bool { return allows(t, c, user, readsEvents) })
	return binding
}

func compareRoles(t *testing.T, c *cluster.Cluster) {
	for i, rule := range [][2]string{{"pods", "*"}, {"pods/status", "*"}, {"*", "*"}, {"*/status", "patch"}, {"pods", "update"}, {"pods", "list"}, {"services", "*"}} {
		user := fmt.Sprint("user-", i)
		bind(t, c, user, rule[0], rule[1])
		server, role := modelOf(t, fmt.Sprintf("controllers: [{type: level, role: {resources: %q, verbs: %q}}]", rule[0], rule[1]))
		for _, verb := range []kube.Verb{kube.VerbGet, kube.VerbList, kube.VerbWatch, kube.VerbCreate, kube.VerbUpdate, kube.VerbPatch, kube.VerbDelete} {
			for _, subresource := range []string{"", "status"} {
				p := onPods(verb, subresource)
				model := server.Screen(kube.Access{Role: role, Permission: p}).Err == nil
				if got := allows(t, c, user, authorizationv1.ResourceAttributes{Verb: verb.String(), Resource: "pods", Subresource: subresource}); got != model {
					t.Errorf("%v allows %s: %v in the model, and %v on the server", rule, p, model, got)
				}
			}
		}
	}
}

func newPod(namespace, name string) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "db", Image: "db:1"}}}}
}

// checkOpenWatch checks what the model assumes: that a watch is authorized only when it begins.
func checkOpenWatch(t *testing.T, c *cluster.Cluster) {
	binding, namespace, config := bind(t, c, "watcher", "pods", "watch"), c.Namespace(t), rest.CopyConfig(c.Config)
	config.Impersonate.UserName = "watcher"
	watcher, err := client.NewWithWatch(config, client.Options{})
	must(t, err)
	// This etcd sends no progress notifications, so a watch from the latest version could time out.
	open, err := watcher.Watch(t.Context(), new(corev1.PodList), &client.ListOptions{Namespace: namespace, Raw: &metav1.ListOptions{ResourceVersion: "0"}})
	must(t, err)
	defer open.Stop()
	must(t, c.Client.Delete(t.Context(), binding))
	await(t, func() bool { return !allows(t, c, "watcher", readsEvents) })

	must(t, c.Client.Create(t.Context(), newPod(namespace, "db-0")))
	select {
	case e := <-open.ResultChan():
		if e.Type != watch.Added {
			t.Errorf("the open watch got %v", e)
		}
	case <-time.After(cluster.Patience):
		t.Error("the open watch got nothing")
	}
	if _, err := watcher.Watch(t.Context(), new(corev1.PodList)); !apierrors.IsForbidden(err) {
		t.Errorf("a new watch got %v", err)
	}
}

// brokenWebhook returns the address of a server that drops each connection or, in the mode timeout, never answers.
func brokenWebhook(t *testing.T, mode string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { must(t, listener.Close()) })
	if mode != "timeout" {
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				_ = conn.Close() // the caller sees a failure either way
			}
		}()
	}
	return "https://" + listener.Addr().String()
}

type webhookCase struct{ resource, operation, policy, mode string }

const webhookTimeout = 2 * time.Second

// install returns a new namespace with a Pod in it, whose later writes go to the webhook.
func (w webhookCase) install(t *testing.T, c *cluster.Cluster) string {
	namespace := c.Namespace(t)
	must(t, c.Client.Create(t.Context(), newPod(namespace, "db-0")))
	rule := admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{w.resource}}
	must(t, c.Client.Create(t.Context(), &admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: namespace},
		Webhooks: []admissionv1.ValidatingWebhook{{
			Name: "broken.example.com", ClientConfig: admissionv1.WebhookClientConfig{URL: new(brokenWebhook(t, w.mode))},
			Rules:             []admissionv1.RuleWithOperations{{Rule: rule, Operations: []admissionv1.OperationType{admissionv1.OperationType(strings.ToUpper(w.operation))}}},
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}},
			FailurePolicy:     new(admissionv1.FailurePolicyType(w.policy)), TimeoutSeconds: new(int32(webhookTimeout.Seconds())),
			SideEffects: new(admissionv1.SideEffectClassNone), AdmissionReviewVersions: []string{"v1"},
		}},
	}))
	return namespace
}

func compareWebhooks(t *testing.T, c *cluster.Cluster) {
	cases := []webhookCase{
		{"pods", "create", "Fail", "error"}, {"pods", "update", "Fail", "error"}, {"pods", "delete", "Fail", "error"}, {"pods", "update", "Ignore", "error"},
		{"pods/status", "update", "Fail", "error"}, {"*", "update", "Fail", "error"}, {"*/status", "update", "Fail", "error"},
		{"pods", "create", "Fail", "timeout"}, {"pods", "create", "Ignore", "timeout"},
	}
	var namespaces []string
	for _, w := range cases {
		namespaces = append(namespaces, w.install(t, c))
	}
	// The server learns of configurations in order, so the last one shows when all are in force.
	last := cases[0].install(t, c)
	await(t, func() bool { return c.Client.Create(t.Context(), newPod(last, "db-1"), client.DryRunAll) != nil })

	for i, w := range cases {
		server, _ := modelOf(t, fmt.Sprintf("controllers: [level], webhook: {resources: %q, operations: %s, failurePolicy: %s, timeout: %s}, timeline: [{at: 0s, webhookOutage: {mode: %s, for: 1m}}]",
			w.resource, w.operation, w.policy, webhookTimeout, w.mode))
		ctx, pod := t.Context(), newPod(namespaces[i], "db-0")
		patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"labels": {"a": "b"}}, "status": {"message": "c"}}`))
		for _, call := range []struct {
			kube.Permission
			do func() error
		}{
			{onPods(kube.VerbGet, ""), func() error { return c.Client.Get(ctx, client.ObjectKeyFromObject(pod), pod) }},
			{onPods(kube.VerbCreate, ""), func() error { return c.Client.Create(ctx, newPod(pod.Namespace, "db-1")) }},
			{onPods(kube.VerbPatch, ""), func() error { return c.Client.Patch(ctx, pod, patch) }},
			{onPods(kube.VerbPatch, "status"), func() error { return c.Client.Status().Patch(ctx, pod, patch) }},
			{onPods(kube.VerbDelete, ""), func() error { return c.Client.Delete(ctx, pod) }},
		} {
			model, began := server.Screen(kube.Access{Permission: call.Permission}), time.Now()
			err := call.do()
			if took := time.Since(began); (err == nil) != (model.Err == nil) || apierrors.IsInternalError(err) != errors.Is(model.Err, kube.ErrInternal) || took < model.Wait {
				t.Errorf("%v, %s: the model gives %v after %s, and the server %v after %s", w, call.Permission, model.Err, model.Wait, err, took)
			}
		}
	}
}
