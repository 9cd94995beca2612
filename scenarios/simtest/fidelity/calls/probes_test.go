package calls

import (
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var probes = []probe{
	{"namespaces", "Active, Active, Active, Active, 404, namespaces \"nowhere\" not found, 409, 403, 405", namespaces},
	{"dry-runs", "true true Opaque, 404, 409, 422, 2, 3, 4, ok, 1, 422", dryRuns},
	{"long-names", "63 true", longNames},
	{"large-data", "ok, 422, 422", largeData},
	{"creating-updates", "ok, 409, ok, ok, 409, ok, ok, 409, ok, 404, 404, 404", creatingUpdates},
	{"selectors", "1 0, 1 0, 1 0, 1 0, 1 0, 1 0, 1 0, 1 0, 1 0, 400, 400", selectors},
	{"pages", "2 1, 1 true, true, 400", pages},
	{"policies", "422, ok", policies},
	{"nodes", "Running 2", nodeStatus},
	{"reviews", "true, 422", reviews},
	{"applies", "true, 1, 409, 2, 1, false, a Apply, b Update", applies},
	{"scale", "1 app=web, 3, 409, 422, 4, 409, 5, 5 4, 6, 404, 404", scaleWorkload},
	{"custom-scale", "2 0, ok, 422, 3", scaleCustom},
	{"eviction", "ok, 429 true, 429, ok, 500, 404, 2", eviction},
	{"event-groups", "1 hello, 1, ok, changed, ok, 0", eventGroups},
	{"core-recorder", "10 25 1", coreRecorder},
	{"events-recorder", "Done Kept, 2", eventsRecorder},
	{"client-go-recorder", "First 2, Second 1", plainRecorder},
}

func (c *caller) pod(name string) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: c.named(name), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "app:1"}}}}
	pod.Labels = map[string]string{"app": "web"}
	return pod
}

func (c *caller) service(name string) *corev1.Service {
	return &corev1.Service{ObjectMeta: c.named(name), Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}}}
}

func (c *caller) gauge() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Gauge", "metadata": map[string]any{"namespace": c.namespace, "name": "one"}, "spec": map[string]any{"size": int64(2)},
	}}
}

func merge(patch string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(patch)) }

func namespaces(c *caller) {
	named := func(name string) *corev1.Namespace {
		return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	}
	for _, name := range []string{"default", "kube-system", "kube-public", "kube-node-lease"} {
		namespace := named(name)
		await(func() bool { return c.get(namespace) == nil })
		c.say(namespace.Status.Phase)
	}
	err := c.Create(c.ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "nowhere", Name: "a"}})
	c.note(err)
	c.say(err)
	c.note(c.Create(c.ctx, named("default")))
	c.note(c.Delete(c.ctx, named("default")))
	c.note(c.DeleteAllOf(c.ctx, new(corev1.Namespace), client.MatchingLabels{"no": "such"}))
}

func dryRuns(c *caller) {
	secret := &corev1.Secret{ObjectMeta: c.named("a")}
	c.must(c.Create(c.ctx, secret, client.DryRunAll))
	c.say(secret.UID != "", secret.ResourceVersion == "", secret.Type)
	c.note(c.get(secret))

	stored := &corev1.ConfigMap{ObjectMeta: c.named("a"), Data: map[string]string{"n": "1"}}
	c.create(stored)
	c.note(c.Create(c.ctx, &corev1.ConfigMap{ObjectMeta: c.named("a")}, client.DryRunAll))
	c.note(c.Create(c.ctx, &corev1.ConfigMap{ObjectMeta: c.named("A")}, client.DryRunAll))
	stored.Data["n"] = "2"
	c.must(c.Update(c.ctx, stored, client.DryRunAll))
	c.say(stored.Data["n"])
	c.must(c.Patch(c.ctx, stored, merge(`{"data": {"n": "3"}}`), client.DryRunAll))
	c.say(stored.Data["n"])
	intent := applycorev1.ConfigMap("a", c.namespace).WithData(map[string]string{"n": "4"})
	c.must(c.Apply(c.ctx, intent, client.FieldOwner("a"), client.ForceOwnership, client.DryRunAll))
	c.say(intent.Data["n"])
	c.note(c.Delete(c.ctx, stored, client.DryRunAll))
	c.must(c.get(stored))
	c.say(stored.Data["n"])
	c.note(c.Update(c.ctx, stored, &client.UpdateOptions{DryRun: []string{"Some"}}))
}

func longNames(c *caller) {
	pod := c.pod("")
	pod.GenerateName = strings.Repeat("a", 250)
	c.create(pod)
	c.say(len(pod.Name), strings.HasPrefix(pod.Name, pod.GenerateName[:58]))
}

func largeData(c *caller) {
	mebibyte := strings.Repeat("a", 1<<20)
	c.note(c.Create(c.ctx, &corev1.ConfigMap{ObjectMeta: c.named("a"), Data: map[string]string{"a": mebibyte}}))
	c.note(c.Create(c.ctx, &corev1.ConfigMap{ObjectMeta: c.named("b"), Data: map[string]string{"a": mebibyte, "b": "b"}}))
	c.note(c.Create(c.ctx, &corev1.Secret{ObjectMeta: c.named("a"), StringData: map[string]string{"a": mebibyte, "b": "b"}}))
}

// creatingUpdates updates a missing object: with no identity, with a UID, and with only a resourceVersion.
func creatingUpdates(c *caller) {
	for _, obj := range []client.Object{c.service("a"), &rbacv1.Role{ObjectMeta: c.named("a")}, &coordinationv1.Lease{ObjectMeta: c.named("a")}, &corev1.Secret{ObjectMeta: c.named("a")}} {
		withUID, withVersion := obj.DeepCopyObject().(client.Object), obj.DeepCopyObject().(client.Object)
		withUID.SetName("b")
		withUID.SetUID("gone")
		withVersion.SetName("c")
		withVersion.SetResourceVersion("1")
		for _, each := range []client.Object{obj, withUID, withVersion} {
			c.note(c.Update(c.ctx, each))
		}
	}
}

func selectors(c *caller) {
	pod, job := c.pod("a"), &batchv1.Job{ObjectMeta: c.named("a")}
	pod.Spec.ServiceAccountName, pod.Spec.RestartPolicy = "runner", corev1.RestartPolicyNever
	job.Spec.Template.Spec = *pod.Spec.DeepCopy()
	event := &corev1.Event{ObjectMeta: c.named("a"), Reason: "Made", InvolvedObject: corev1.ObjectReference{Namespace: c.namespace, Name: "web"}}
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "cordoned"}, Spec: corev1.NodeSpec{Unschedulable: true}}
	c.create(pod, job, event, node, c.service("a"), c.gauge())
	c.must(c.Status().Patch(c.ctx, pod, merge(`{"status": {"podIP": "127.0.0.9"}}`)))
	gauges := new(unstructured.UnstructuredList)
	gauges.SetGroupVersionKind(c.gauge().GroupVersionKind().GroupVersion().WithKind("GaugeList"))
	for _, s := range []struct {
		list                      client.ObjectList
		name, field, value, other string
	}{
		{new(corev1.EventList), "a", "involvedObject.name", "web", "db"},
		{new(corev1.EventList), "a", "reason", "Made", "Lost"},
		{new(corev1.PodList), "a", "status.podIP", "127.0.0.9", ""},
		{new(corev1.PodList), "a", "spec.serviceAccountName", "runner", "default"},
		{new(corev1.ServiceList), "a", "spec.type", "ClusterIP", "NodePort"},
		{new(corev1.NodeList), node.Name, "spec.unschedulable", "true", "false"},
		{new(corev1.NamespaceList), c.namespace, "status.phase", "Active", "Terminating"},
		{new(batchv1.JobList), "a", "status.successful", "0", "1"},
		{gauges, "one", "spec.size", "2", "3"},
	} {
		with := func(value string) int {
			return c.count(s.list, client.MatchingFields{"metadata.name": s.name, s.field: value})
		}
		c.say(with(s.value), with(s.other))
	}
	c.note(c.List(c.ctx, gauges, client.MatchingFields{"spec.limit": "1"}))
	c.note(c.List(c.ctx, new(appsv1.ReplicaSetList), client.MatchingFields{"status.replicas": "1"}))
}

func pages(c *caller) {
	c.create(c.pod("a"), c.pod("b"), c.pod("c"))
	var first, second, selected corev1.PodList
	if n := c.count(&first, client.Limit(2)); first.RemainingItemCount != nil {
		c.say(n, *first.RemainingItemCount)
	}
	n := c.count(&second, client.Limit(2), client.Continue(first.Continue))
	c.say(n, second.RemainingItemCount == nil)
	c.count(&selected, client.Limit(2), client.MatchingLabels{"app": "web"})
	c.say(selected.RemainingItemCount == nil)
	c.note(c.List(c.ctx, &second, client.Continue("bad")))
}

func policies(c *caller) {
	c.create(c.pod("a"))
	c.note(c.Delete(c.ctx, c.pod("a"), client.PropagationPolicy("background")))
	c.note(c.get(c.pod("a")))
}

func nodeStatus(c *caller) {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "registered"}, Status: corev1.NodeStatus{Phase: corev1.NodeRunning, Capacity: corev1.ResourceList{}}}
	node.Status.Capacity[corev1.ResourceCPU] = resource.MustParse("2")
	c.create(node)
	c.say(node.Status.Phase, node.Status.Allocatable.Cpu())
}

func reviews(c *caller) {
	review := new(authorizationv1.SelfSubjectAccessReview)
	review.Spec.ResourceAttributes = &authorizationv1.ResourceAttributes{Verb: "get", Resource: "pods"}
	c.create(review)
	c.say(review.Status.Allowed)
	c.note(c.Create(c.ctx, new(authorizationv1.SelfSubjectAccessReview)))
}

// applies repeats one apply around the writes of others, none of which may be overlooked.
func applies(c *caller) {
	apply := func(opts ...client.ApplyOption) (*applycorev1.ConfigMapApplyConfiguration, error) {
		intent := applycorev1.ConfigMap("a", c.namespace).WithLabels(map[string]string{"mine": "yes"}).WithData(map[string]string{"n": "1"})
		return intent, c.Apply(c.ctx, intent, append(opts, client.FieldOwner("a"))...)
	}
	first, err := apply()
	c.must(err)
	first.Data["n"] = "the caller's own"
	second, err := apply()
	c.must(err)
	c.say(ptr.Equal(first.ResourceVersion, second.ResourceVersion))
	c.say(second.Data["n"])

	stored := &corev1.ConfigMap{ObjectMeta: c.named("a")}
	c.must(c.Patch(c.ctx, stored, merge(`{"data": {"n": "2", "theirs": "yes"}}`), client.FieldOwner("b")))
	_, err = apply()
	c.note(err)
	c.say(stored.Data["n"])
	forced, err := apply(client.ForceOwnership)
	c.must(err)
	c.say(forced.Data["n"])
	c.must(c.Patch(c.ctx, stored, merge(`{"metadata": {"labels": null}}`), client.FieldOwner("b")))
	_, err = apply()
	c.must(err)
	c.must(c.get(stored))
	c.say(stored.Labels == nil)
	for _, entry := range stored.ManagedFields {
		c.say(entry.Manager, entry.Operation)
	}
}
