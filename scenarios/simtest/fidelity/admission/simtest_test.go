//go:build fidelity

package admission

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	reviewv1 "k8s.io/api/admission/v1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/access"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/rbac"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/webhooks"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// direct carries calls to simtest's API server at once.
type direct struct {
	server *apiserver.Server
	policy *rbac.Policy
}

func newDirect(policy *rbac.Policy) (*apiserver.Server, client.Client) {
	s := apiserver.New(kube.NewServer(sim.New(1), nil, kube.Config{}), apiserver.NewRegistry(scheme.Scheme, nil, nil))
	return s, &access.Client{Transport: direct{s, policy}, Kinds: s.Registry, Manager: "test"}
}

func (d direct) Do(_ context.Context, call access.Call) ([]client.Object, error) {
	if err := d.policy.AuthorizeCall(d.server, call); err != nil {
		return nil, err
	}
	return access.Commit(d.server, "test", call)
}

func (direct) Unsupported(error) {}

// install creates some objects at the server, and returns a file of them.
func install(t *testing.T, c *cluster.Cluster, objects ...client.Object) []string {
	t.Helper()
	var text []byte
	for _, obj := range objects {
		must(t, c.Client.Create(t.Context(), obj))
		gvk, err := c.Client.GroupVersionKindFor(obj)
		must(t, err)
		obj.GetObjectKind().SetGroupVersionKind(gvk)
		document, err := json.Marshal(obj)
		must(t, err)
		text = append(text, document...)
	}
	path := filepath.Join(t.TempDir(), "objects.json")
	must(t, os.WriteFile(path, text, 0o600))
	return []string{path}
}

func TestSimtest(t *testing.T) {
	c := cluster.Start(t, cluster.Options{})
	t.Run("roles", func(t *testing.T) { compareSimtestRoles(t, c) })
	t.Run("webhooks", func(t *testing.T) { compareSimtestWebhooks(t, c) })
}

func inDefault(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: "default", Name: name}
}

// refusals makes calls that store nothing, and returns the message of each that is Forbidden.
func refusals(ctx context.Context, c client.Client) (messages []string) {
	pod, web := newPod("default", "db"), &appsv1.Deployment{ObjectMeta: inDefault("web")}
	// The real client's Apply drops the server's message, and its Patch does not.
	apply := client.RawPatch(types.ApplyPatchType, []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: db}}"))
	for _, err := range []error{
		c.Get(ctx, client.ObjectKeyFromObject(pod), pod), c.Get(ctx, client.ObjectKey{Namespace: "kube-system", Name: "db"}, pod),
		c.Get(ctx, client.ObjectKey{Name: "default"}, new(corev1.Namespace)), c.Get(ctx, client.ObjectKey{Name: "a"}, new(corev1.Node)),
		c.List(ctx, new(corev1.PodList)), c.List(ctx, new(corev1.PodList), client.InNamespace("default")),
		c.List(ctx, new(corev1.PodList), client.InNamespace("default"), client.MatchingFields{"metadata.name": "db"}),
		c.Create(ctx, pod.DeepCopy(), client.DryRunAll), c.Update(ctx, pod), c.Status().Update(ctx, pod), c.Delete(ctx, pod),
		c.DeleteAllOf(ctx, pod, client.InNamespace("default")), c.SubResource("eviction").Create(ctx, pod, new(policyv1.Eviction)),
		c.Update(ctx, web), c.SubResource("scale").Get(ctx, web, new(autoscalingv1.Scale)),
		c.Patch(ctx, &corev1.ConfigMap{ObjectMeta: inDefault("db")}, apply, client.FieldOwner("test"), client.DryRunAll),
	} {
		message := ""
		if apierrors.IsForbidden(err) {
			message = err.Error()
		}
		messages = append(messages, message)
	}
	return messages
}

func compareSimtestRoles(t *testing.T, c *cluster.Cluster) {
	config := rest.CopyConfig(c.Config)
	for i, r := range []struct {
		namespaced                     bool
		group, resources, verbs, names string
	}{
		{false, "", "pods", "get list", ""}, {true, "", "pods namespaces nodes", "*", ""}, {false, "", "pods", "*", "db"},
		{false, "*", "*/scale */status", "*", ""}, {false, "apps", "*", "*", ""}, {false, "", "pods/eviction configmaps", "create patch", ""},
		{false, "", "pods", "delete", ""}, {false, "", "pods/*", "*", ""},
	} {
		user := fmt.Sprint("manager-", i)
		rules := []rbacv1.PolicyRule{{APIGroups: []string{r.group}, Resources: strings.Fields(r.resources), Verbs: strings.Fields(r.verbs), ResourceNames: strings.Fields(r.names)}}
		subjects := []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: user}}
		objects := []client.Object{
			&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: user}, Rules: rules},
			&rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: user}, Subjects: subjects, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: user}},
		}
		if r.namespaced {
			objects = []client.Object{
				&rbacv1.Role{ObjectMeta: inDefault(user), Rules: rules},
				&rbacv1.RoleBinding{ObjectMeta: inDefault(user), Subjects: subjects, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: user}},
			}
		}
		policy, err := rbac.Read(install(t, c, objects...))
		must(t, err)
		_, model := newDirect(policy)
		config.Impersonate.UserName = user
		server, err := client.New(config, client.Options{})
		must(t, err)
		got := strings.Split(strings.ReplaceAll(strings.Join(refusals(t.Context(), model), "\n"), rbac.User, user), "\n")
		var want []string
		for tries := 0; tries < 100 && !slices.Equal(want, got); tries++ { // the server learns of a role after a delay
			time.Sleep(cluster.PollPeriod)
			want = refusals(t.Context(), server)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%+v (-server +model):\n%s", r, diff)
		}
	}
}

// handler is the webhooks of both sides. It notes what it is asked.
type handler struct {
	mu    sync.Mutex
	asked []string
}

func (h *handler) answer(path string, text []byte) ([]byte, error) {
	var review reviewv1.AdmissionReview
	if err := json.Unmarshal(text, &review); err != nil || path == "/broken" {
		return nil, errors.Join(err, errors.New("it is broken"))
	}
	r := review.Request
	var obj struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     corev1.PodSpec    `json:"spec"`
	}
	if r.Object.Raw != nil {
		if err := json.Unmarshal(r.Object.Raw, &obj); err != nil {
			return nil, err
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.asked = append(h.asked, fmt.Sprintf("%s %s %s %s/%s %s/%s dry=%v old=%v uid=%v %s %v",
		path, r.Operation, r.Kind.Kind, r.Resource.Resource, r.SubResource, r.Namespace, r.Name, *r.DryRun, r.OldObject.Raw != nil, obj.Metadata.UID != "", obj.Spec.RestartPolicy, obj.Metadata.Annotations))
	review.Response = &reviewv1.AdmissionResponse{UID: r.UID, Allowed: true}
	switch {
	case path == "/mutate":
		review.Response.Patch, review.Response.PatchType = []byte(`[{"op": "add", "path": "/metadata/annotations", "value": {"mutated": "yes"}}]`), new(reviewv1.PatchTypeJSONPatch)
	case path == "/validate" && r.Name == "denied":
		review.Response.Allowed, review.Response.Result = false, &metav1.Status{Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden, Message: "not that name"}
	case path == "/validate" && r.Name == "silent":
		review.Response.Allowed = false
	}
	return json.Marshal(review)
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	text, err := io.ReadAll(r.Body)
	if err == nil {
		text, err = h.answer(r.URL.Path, text)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(text) // the transcript shows a failure
}

// transcript makes some writes, and returns what the webhooks were asked and what each write came to.
func (h *handler) transcript(ctx context.Context, c client.Client) (lines []string) {
	note := func(err error) {
		h.mu.Lock()
		defer h.mu.Unlock()
		lines, h.asked = append(lines, h.asked...), nil
		status, refused := errors.AsType[*apierrors.StatusError](err)
		switch {
		case webhooks.IsFailedCall(err):
			before, _, _ := strings.Cut(err.Error(), "failed to call webhook")
			lines = append(lines, before)
		case refused && !apierrors.IsInvalid(err):
			lines = append(lines, fmt.Sprint(status.ErrStatus.Code, status.ErrStatus.Reason, err))
		default:
			lines = append(lines, fmt.Sprint("refused: ", err != nil))
		}
	}
	labelled := func(name, key string) *corev1.Pod {
		pod := newPod("default", name)
		pod.Labels = map[string]string{key: "yes"}
		return pod
	}
	pod := newPod("default", "db")
	note(c.Create(ctx, pod.DeepCopy(), client.DryRunAll))
	note(c.Create(ctx, pod))
	note(c.Patch(ctx, pod, client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"annotations": null}}`))))
	lines = append(lines, fmt.Sprint(pod.Annotations))
	note(c.Status().Update(ctx, pod))
	for range 2 {
		note(c.Apply(ctx, applycorev1.Pod("db", "default").WithLabels(map[string]string{"a": "b"}), client.FieldOwner("test")))
	}
	note(c.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{ObjectMeta: inDefault("db")}))
	for _, each := range []*corev1.Pod{newPod("default", "denied"), newPod("default", "silent"), newPod("default", "Invalid"), newPod("kube-system", "denied"), labelled("a", "fail"), labelled("b", "ignore")} {
		note(c.Create(ctx, each))
	}
	note(c.Delete(ctx, newPod("default", "b"), client.DryRunAll))
	return lines
}

func compareSimtestWebhooks(t *testing.T, c *cluster.Cluster) {
	h := new(handler)
	listener := httptest.NewTLSServer(h)
	defer listener.Close()
	hook := func(name, path string, policy admissionv1.FailurePolicyType, label, resources string, operations ...admissionv1.OperationType) admissionv1.MutatingWebhook {
		w := admissionv1.MutatingWebhook{
			Name: name + ".example.com", FailurePolicy: &policy, SideEffects: new(admissionv1.SideEffectClassNone), AdmissionReviewVersions: []string{"v1"},
			ClientConfig:      admissionv1.WebhookClientConfig{URL: new(listener.URL + path), CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: listener.Certificate().Raw})},
			Rules:             []admissionv1.RuleWithOperations{{Operations: operations, Rule: admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: strings.Fields(resources)}}},
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: "default"}},
		}
		if label != "" {
			w.ObjectSelector = &metav1.LabelSelector{MatchLabels: map[string]string{label: "yes"}}
		}
		return w
	}
	watcher, validator := hook("watch", "/watch", admissionv1.Fail, "", "pods", admissionv1.Create), hook("validate", "/validate", admissionv1.Fail, "", "pods/*", admissionv1.OperationAll)
	watcher.ReinvocationPolicy = new(admissionv1.IfNeededReinvocationPolicy)
	configured, err := webhooks.Read(install(t, c,
		&admissionv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "a"}, Webhooks: []admissionv1.MutatingWebhook{
			hook("fail", "/broken", admissionv1.Fail, "fail", "pods", admissionv1.Create), hook("ignore", "/broken", admissionv1.Ignore, "ignore", "pods", admissionv1.Create),
			watcher, hook("mutate", "/mutate", admissionv1.Fail, "", "pods", admissionv1.Create, admissionv1.Update),
		}},
		&admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "a"}, Webhooks: []admissionv1.ValidatingWebhook{{
			Name: validator.Name, ClientConfig: validator.ClientConfig, Rules: validator.Rules, NamespaceSelector: validator.NamespaceSelector,
			SideEffects: validator.SideEffects, AdmissionReviewVersions: validator.AdmissionReviewVersions,
		}}},
	))
	must(t, err)
	await(t, func() bool {
		pod := newPod("default", "a")
		return c.Client.Create(t.Context(), newPod("default", "denied"), client.DryRunAll) != nil && c.Client.Create(t.Context(), pod, client.DryRunAll) == nil && pod.Annotations != nil
	})
	h.asked = nil
	server, model := newDirect(nil)
	server.Admission = webhooks.New(configured, nil, h.answer)
	want := h.transcript(t.Context(), c.Client)
	if diff := cmp.Diff(want, h.transcript(t.Context(), model)); diff != "" {
		t.Errorf("-server +model:\n%s", diff)
	}
}
