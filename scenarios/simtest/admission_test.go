package simtest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/simtest"
)

// poolWebhook gives a pool two replicas by default, and allows no more than a ConfigMap says.
type poolWebhook struct{ client.Reader }

func (poolWebhook) Default(_ context.Context, p *Pool) error {
	if p.Spec.Replicas == 0 {
		p.Spec.Replicas = 2
	}
	return nil
}

func (w poolWebhook) ValidateCreate(ctx context.Context, p *Pool) (admission.Warnings, error) {
	var limits corev1.ConfigMap
	if err := w.Get(ctx, client.ObjectKey{Namespace: "default", Name: "limits"}, &limits); err != nil {
		return nil, err
	}
	if p.Spec.Replicas > len(limits.Data["slots"]) {
		return nil, errors.New("too many replicas")
	}
	return nil, nil
}

func (w poolWebhook) ValidateUpdate(ctx context.Context, _, p *Pool) (admission.Warnings, error) {
	return w.ValidateCreate(ctx, p)
}

func (poolWebhook) ValidateDelete(context.Context, *Pool) (admission.Warnings, error) {
	return nil, nil
}

// withWebhooks registers the webhooks last, after an index, as a kubebuilder project's main does.
func withWebhooks() simtest.Scenario {
	s := pooled(PoolReconciler{FixedNames: true})
	controller := s.Setup
	s.Setup = func(mgr ctrl.Manager) error {
		hook := poolWebhook{mgr.GetClient()}
		return errors.Join(mgr.GetFieldIndexer().IndexField(context.Background(), new(Pool), "x", func(client.Object) []string { return nil }),
			controller(mgr), ctrl.NewWebhookManagedBy(mgr, new(Pool)).WithDefaulter(hook).WithValidator(hook).Complete())
	}
	s.Objects, s.Steps = []client.Object{&corev1.ConfigMap{ObjectMeta: named("limits"), Data: map[string]string{"slots": "xxx"}}, pool("web", 0)}, nil
	return s
}

func TestWebhooksDefaultAndValidateTheTestsObjects(t *testing.T) {
	s := withWebhooks()
	equal(t, "Pods", pods(t.Context(), simtest.Run(t, s).Reader), 2)
	s.Steps = []simtest.Step{scale(time.Second, 4)}
	breaks(t, run(t, s), simtest.StepsSucceed, "denied the request: too many replicas")
	s.Objects[1] = pool("web", 4)
	breaks(t, run(t, s), simtest.Starts, "number 2 was refused", "too many replicas")
}

func TestAStepWaitsForAWebhookThatIsDown(t *testing.T) {
	s := withWebhooks()
	s.Steps = []simtest.Step{scale(10*time.Second, 3)}
	equal(t, "Pods", pods(t.Context(), simtest.Explore(t, s, simtest.Search{Trials: effort(100, 2000)}).Reader), 3)
}

const lenientWebhook = `
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: mutating-webhook-configuration}
webhooks:
- name: mpool.example.com
  admissionReviewVersions: [v1]
  clientConfig: {service: {name: webhook-service, namespace: system, path: /mutate-example-com-v1-pool}}
  failurePolicy: Ignore
  sideEffects: None
  rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pools]}]
`

func TestASearchFindsTheObjectThatMissesItsDefaults(t *testing.T) {
	lessontest.Slow(t)
	s := withWebhooks()
	s.Webhooks, s.Steps = []string{file(t, lenientWebhook)}, []simtest.Step{simtest.Create(10*time.Second, pool("other", 0))}
	breaks(t, explore(t, s, simtest.Search{}), simtest.Converges, "Pool default/other has spec.replicas 0, but a run without faults ends with 2")

	s.Setup = doing(idle).Setup
	breaks(t, run(t, s), simtest.Starts, "no manager serves /mutate-example-com-v1-pool")
}

func handling(path string, handle func(context.Context, admission.Request) admission.Response) simtest.Scenario {
	return settingUp(func(mgr ctrl.Manager) error {
		mgr.GetWebhookServer().Register(path, &admission.Webhook{Handler: admission.HandlerFunc(handle)})
		return nil
	})
}

func TestAWebhookThatPanicsOrSleepsIsReported(t *testing.T) {
	const path = "/validate-example-com-v1-pool"
	breaks(t, run(t, handling(path, func(context.Context, admission.Request) admission.Response { panic("boom") })),
		simtest.NoPanic, "the webhook "+path+" panicked: boom", "admission_test.go:")
	breaks(t, run(t, handling(path, func(context.Context, admission.Request) admission.Response {
		time.Sleep(time.Second)
		return admission.Allowed("")
	})), simtest.Supported, "a webhook that sleeps")
}

func TestAWorkloadsPodsWaitForTheirWebhook(t *testing.T) {
	var reviewed []time.Duration
	s := handling("/validate--v1-pod", func(context.Context, admission.Request) admission.Response {
		reviewed = append(reviewed, elapsed())
		return admission.Allowed("")
	})
	labels := map[string]string{"app": "web"}
	s.Steps = []simtest.Step{simtest.Create(time.Second, &appsv1.Deployment{ObjectMeta: named("web"), Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "nginx:1"}}}},
	}})}
	s.Faults, s.Skip = []simtest.Fault{simtest.Crash(time.Minute)}, []string{simtest.Converges}
	equal(t, "Pods", pods(t.Context(), simtest.Run(t, s).Reader), 1)
	if len(reviewed) != 1 || reviewed[0] < time.Minute {
		t.Errorf("the Pod was reviewed at %v, want once, after the restart", reviewed)
	}
}

func role(t *testing.T, podVerbs string) []string {
	return []string{file(t, fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: manager-role}
rules:
- {apiGroups: [example.com], resources: [pools], verbs: [list, watch]}
- {apiGroups: [""], resources: [pods], verbs: [%s]}
`, podVerbs))}
}

func TestRBACRefusesWhatTheRoleLacksAndListsWhatIsNeverUsed(t *testing.T) {
	s := pooled(PoolReconciler{FixedNames: true})
	s.RBAC = role(t, "list, watch, create, delete, patch")
	r := simtest.Explore(t, s, simtest.Search{Trials: 20})
	equal(t, "unused", strings.Join(r.UnusedRBAC, "; "), "pods: delete, patch")
	mentions(t, r.String(), "Allowed by RBAC, but never used:")

	s.RBAC = role(t, "list, watch")
	breaks(t, run(t, s), simtest.Converges, `cannot create resource "pods"`)
	s.RBAC = role(t, "list, create")
	breaks(t, run(t, s), simtest.Starts, "the cache of Pod cannot start", `cannot watch resource "pods"`)
	s.RBAC, s.ManagerOptions.LeaderElection = role(t, "list, watch, create"), true
	breaks(t, run(t, s), simtest.Starts, `cannot get resource "leases"`, "Add the role for leader election")
}

func TestRBACCoversTheWatchOfAClientset(t *testing.T) {
	var err error
	s := passing(func(ctx context.Context, mgr ctrl.Manager, _ *Pool) (ctrl.Result, error) {
		_, err = clientset(mgr).CoreV1().Secrets("default").Watch(ctx, metav1.ListOptions{})
		return ctrl.Result{}, nil
	})
	s.RBAC = []string{file(t, "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r}, rules: [{apiGroups: ['*'], resources: [pools, configmaps], verbs: ['*']}]}")}
	mentions(t, strings.Join(run(t, s).Warnings, ""), `cannot watch resource "secrets"`)
	equal(t, "the reason", apierrors.ReasonForError(err), metav1.StatusReasonForbidden)
}
