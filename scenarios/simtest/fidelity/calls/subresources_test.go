package calls

import (
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
	applyautoscalingv1 "k8s.io/client-go/applyconfigurations/autoscaling/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func scaleWorkload(c *caller) {
	pod := c.pod("")
	web := &appsv1.Deployment{ObjectMeta: c.named("web"), Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: pod.Labels}, Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: pod.Labels}, Spec: pod.Spec},
	}}
	c.create(web, c.service("web"))
	scales, scale := c.SubResource("scale"), new(autoscalingv1.Scale)
	c.must(scales.Get(c.ctx, web, scale))
	c.say(scale.Spec.Replicas, scale.Status.Selector)
	stale := scale.DeepCopy()
	scale.Spec.Replicas = 3
	c.must(scales.Update(c.ctx, web, client.WithSubResourceBody(scale)))
	c.say(scale.Spec.Replicas)
	c.note(scales.Update(c.ctx, web, client.WithSubResourceBody(stale)))
	c.note(scales.Update(c.ctx, web, client.WithSubResourceBody(&autoscalingv1.Scale{Spec: autoscalingv1.ScaleSpec{Replicas: -1}})))
	c.must(scales.Patch(c.ctx, web, merge(`{"spec": {"replicas": 4}}`), client.WithSubResourceBody(scale)))
	c.say(scale.Spec.Replicas)

	deployments := c.clientset.AppsV1().Deployments(c.namespace)
	intent := applyautoscalingv1.Scale().WithName("web").WithSpec(applyautoscalingv1.ScaleSpec().WithReplicas(5))
	_, err := deployments.ApplyScale(c.ctx, "web", intent, metav1.ApplyOptions{FieldManager: "other"})
	c.note(err)
	scale, err = deployments.ApplyScale(c.ctx, "web", intent, metav1.ApplyOptions{FieldManager: "other", Force: true})
	c.must(err)
	c.say(scale.Spec.Replicas)
	c.must(c.get(web))
	c.say(*web.Spec.Replicas, web.Generation)
	scale, err = deployments.UpdateScale(c.ctx, "web", &autoscalingv1.Scale{ObjectMeta: c.named("web"), Spec: autoscalingv1.ScaleSpec{Replicas: 6}}, metav1.UpdateOptions{})
	c.must(err)
	c.say(scale.Spec.Replicas)
	_, err = deployments.GetScale(c.ctx, "missing", metav1.GetOptions{})
	c.note(err)
	c.note(scales.Get(c.ctx, c.service("web"), scale))
}

func scaleCustom(c *caller) {
	gauge, scale := c.gauge(), new(unstructured.Unstructured)
	number := func(of *unstructured.Unstructured, path ...string) int64 {
		n, _, err := unstructured.NestedInt64(of.Object, path...)
		c.must(err)
		return n
	}
	c.create(gauge)
	scale.SetGroupVersionKind(autoscalingv1.SchemeGroupVersion.WithKind("Scale"))
	c.must(c.SubResource("scale").Get(c.ctx, gauge, scale))
	c.say(number(scale, "spec", "replicas"), number(scale, "status", "replicas"))
	for _, replicas := range []int64{3, 0} { // the definition's minimum is 1
		c.must(unstructured.SetNestedField(scale.Object, replicas, "spec", "replicas"))
		c.note(c.SubResource("scale").Update(c.ctx, gauge, client.WithSubResourceBody(scale)))
	}
	c.must(c.get(gauge))
	c.say(number(gauge, "spec", "size"))
}

// eviction writes the status that the disruption controller would. The package eviction checks the counting.
func eviction(c *caller) {
	ready := merge(`{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}`)
	for _, name := range []string{"a", "b", "c"} {
		c.create(c.pod(name))
		c.must(c.Status().Patch(c.ctx, c.pod(name), ready))
	}
	budget := func(name string) *policyv1.PodDisruptionBudget {
		return &policyv1.PodDisruptionBudget{ObjectMeta: c.named(name), Spec: policyv1.PodDisruptionBudgetSpec{
			MinAvailable: new(intstr.FromInt32(2)), Selector: &metav1.LabelSelector{MatchLabels: c.pod("").Labels},
		}}
	}
	c.create(budget("web"), c.pod("pending"))
	c.must(c.Status().Patch(c.ctx, budget("web"), merge(`{"status": {"observedGeneration": 1, "disruptionsAllowed": 1, "currentHealthy": 3, "desiredHealthy": 2, "expectedPods": 4}}`)))
	evict := func(name string) error {
		return c.SubResource("eviction").Create(c.ctx, c.pod(name), new(policyv1.Eviction))
	}
	c.note(evict("a"))
	err := evict("b")
	if status, refused := errors.AsType[*apierrors.StatusError](err); refused {
		c.say(status.ErrStatus.Code, apierrors.HasStatusCause(err, policyv1.DisruptionBudgetCause))
	}
	pods := c.clientset.CoreV1().Pods(c.namespace)
	c.note(pods.EvictV1(c.ctx, &policyv1.Eviction{ObjectMeta: c.named("b")}))
	c.note(pods.EvictV1(c.ctx, &policyv1.Eviction{ObjectMeta: c.named("pending")}))
	c.create(budget("second"))
	c.note(evict("b"))
	c.note(evict("missing"))
	c.say(c.count(new(corev1.PodList)))
}
