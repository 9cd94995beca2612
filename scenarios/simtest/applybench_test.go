package simtest_test

import (
	"context"
	"strconv"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	applyappsv1 "k8s.io/client-go/applyconfigurations/apps/v1"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	applymetav1 "k8s.io/client-go/applyconfigurations/meta/v1"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// BenchmarkApply sets a trial of an operator that uses server-side apply beside one of its CreateOrUpdate twin. Each
// keeps a ConfigMap, a Deployment, a Service and a status. The trials are those of a search, with its faults.
func BenchmarkApply(b *testing.B) {
	twins := [2]func(client.Client) reconcile.ObjectReconciler[*Pool]{
		func(c client.Client) reconcile.ObjectReconciler[*Pool] { return updatingOperator{c} },
		func(c client.Client) reconcile.ObjectReconciler[*Pool] { return applyingOperator{c} },
	}
	var trials, milliseconds [2]float64
	for b.Loop() {
		for i, twin := range twins {
			s := simtest.Scenario{
				Scheme: scheme, Objects: []client.Object{pool("web", 1)}, Steps: []simtest.Step{scale(20*time.Second, 3)}, Patience: time.Minute,
				BeforeTrial: func() { trials[i]++ },
				Setup: func(mgr ctrl.Manager) error {
					return ctrl.NewControllerManagedBy(mgr).For(new(Pool)).Owns(new(corev1.ConfigMap)).Owns(new(appsv1.Deployment)).Owns(new(corev1.Service)).
						Complete(reconcile.AsReconciler(mgr.GetClient(), twin(mgr.GetClient())))
				},
			}
			began := time.Now()
			if r := explore(b, s, simtest.Search{Trials: 300}); r.Failure != nil {
				b.Fatal(r)
			}
			milliseconds[i] += 1000 * time.Since(began).Seconds()
		}
	}
	updating, applying := milliseconds[0]/trials[0], milliseconds[1]/trials[1]
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(updating, "update-ms/trial")
	b.ReportMetric(applying, "apply-ms/trial")
	b.ReportMetric(applying/updating, "x-apply")
}

func appLabels(p *Pool) map[string]string {
	return map[string]string{"app": p.Name, "managed-by": "pools"}
}

func appSettings(p *Pool) map[string]string {
	return map[string]string{"replicas": strconv.Itoa(p.Spec.Replicas), "log": "info"}
}

func appRequests() corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m"), corev1.ResourceMemory: resource.MustParse("128Mi")}
}

type updatingOperator struct{ client.Client }

func (r updatingOperator) Reconcile(ctx context.Context, p *Pool) (ctrl.Result, error) {
	settings, web, service := &corev1.ConfigMap{ObjectMeta: named(p.Name)}, &appsv1.Deployment{ObjectMeta: named(p.Name)}, &corev1.Service{ObjectMeta: named(p.Name)}
	for _, child := range []struct {
		client.Object
		change func()
	}{
		{settings, func() { settings.Data = appSettings(p) }},
		{web, func() { changeDeployment(&web.Spec, p) }},
		{service, func() {
			service.Spec.Selector = appLabels(p)
			service.Spec.Ports = []corev1.ServicePort{{Name: "http", Port: 80, Protocol: corev1.ProtocolTCP, TargetPort: intstr.FromString("http")}}
		}},
	} {
		if _, err := controllerutil.CreateOrUpdate(ctx, r, child.Object, func() error {
			child.change()
			child.SetLabels(appLabels(p))
			return ctrl.SetControllerReference(p, child.Object, r.Scheme())
		}); err != nil {
			return ctrl.Result{}, err
		}
	}
	if p.Status.Replicas == int(web.Status.ReadyReplicas) {
		return ctrl.Result{}, nil
	}
	p.Status.Replicas = int(web.Status.ReadyReplicas)
	return ctrl.Result{}, r.Status().Update(ctx, p)
}

// changeDeployment keeps the server's defaults, so that it changes nothing in a Deployment that is right.
func changeDeployment(spec *appsv1.DeploymentSpec, p *Pool) {
	spec.Replicas, spec.Selector, spec.Template.Labels = new(int32(p.Spec.Replicas)), &metav1.LabelSelector{MatchLabels: appLabels(p)}, appLabels(p)
	if spec.Template.Spec.Containers == nil {
		probe := &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/ready", Port: intstr.FromString("http")}}}
		spec.Template.Spec.Containers = []corev1.Container{{Name: "main", ReadinessProbe: probe}}
	}
	c := &spec.Template.Spec.Containers[0]
	c.Image, c.Resources.Requests = "app:1", appRequests()
	c.Ports = []corev1.ContainerPort{{Name: "http", ContainerPort: 8080, Protocol: corev1.ProtocolTCP}}
	c.EnvFrom = []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: p.Name}}}}
}

type applyingOperator struct{ client.Client }

func (r applyingOperator) Reconcile(ctx context.Context, p *Pool) (ctrl.Result, error) {
	const manager = client.FieldOwner("pools")
	owner := applymetav1.OwnerReference().WithAPIVersion(version.String()).WithKind("Pool").WithName(p.Name).WithUID(p.UID).WithController(true).WithBlockOwnerDeletion(true)
	container := applycorev1.Container().WithName("main").WithImage("app:1").
		WithResources(applycorev1.ResourceRequirements().WithRequests(appRequests())).
		WithPorts(applycorev1.ContainerPort().WithName("http").WithContainerPort(8080)).
		WithEnvFrom(applycorev1.EnvFromSource().WithConfigMapRef(applycorev1.ConfigMapEnvSource().WithName(p.Name))).
		WithReadinessProbe(applycorev1.Probe().WithHTTPGet(applycorev1.HTTPGetAction().WithPath("/ready").WithPort(intstr.FromString("http"))))
	web := applyappsv1.Deployment(p.Name, p.Namespace).WithLabels(appLabels(p)).WithOwnerReferences(owner).WithSpec(applyappsv1.DeploymentSpec().
		WithReplicas(int32(p.Spec.Replicas)).WithSelector(applymetav1.LabelSelector().WithMatchLabels(appLabels(p))).
		WithTemplate(applycorev1.PodTemplateSpec().WithLabels(appLabels(p)).WithSpec(applycorev1.PodSpec().WithContainers(container))))
	for _, child := range []runtime.ApplyConfiguration{
		applycorev1.ConfigMap(p.Name, p.Namespace).WithLabels(appLabels(p)).WithOwnerReferences(owner).WithData(appSettings(p)),
		web,
		applycorev1.Service(p.Name, p.Namespace).WithLabels(appLabels(p)).WithOwnerReferences(owner).WithSpec(applycorev1.ServiceSpec().
			WithSelector(appLabels(p)).WithPorts(applycorev1.ServicePort().WithName("http").WithPort(80).WithTargetPort(intstr.FromString("http")))),
	} {
		if err := r.Apply(ctx, child, manager, client.ForceOwnership); err != nil {
			return ctrl.Result{}, err
		}
	}
	status := &poolConfiguration{ObjectMetaApplyConfiguration: applymetav1.ObjectMeta().WithName(p.Name).WithNamespace(p.Namespace)}
	status.WithAPIVersion(version.String()).WithKind("Pool")
	status.Status = &PoolStatus{Replicas: int(ptr.Deref(web.Status.ReadyReplicas, 0))}
	return ctrl.Result{}, r.Status().Apply(ctx, status, manager, client.ForceOwnership)
}

// poolConfiguration is laid out as controller-gen would generate it.
type poolConfiguration struct {
	applymetav1.TypeMetaApplyConfiguration    `json:",inline"`
	*applymetav1.ObjectMetaApplyConfiguration `json:"metadata,omitempty"`

	Spec   *PoolSpec   `json:"spec,omitempty"`
	Status *PoolStatus `json:"status,omitempty"`
}

func (*poolConfiguration) IsApplyConfiguration() {}

func (c *poolConfiguration) GetNamespace() *string { return c.Namespace }
