package apiserver

import (
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

var tester = Author{Name: record.User, Manager: "test"}

func newServer() *Server {
	return New(kube.NewServer(sim.New(1), nil, kube.Config{}), NewRegistry(runtime.NewScheme(), nil, nil))
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func store(t *testing.T, s *Server, obj client.Object) *kube.Object {
	t.Helper()
	o, err := s.Create(tester, s.BuiltIn(obj), obj)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func testPod(namespace, name, node string, set labels.Set) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: set},
		Spec:       corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{Name: "main", Image: "v1"}}},
	}
}

func TestARefusalHasTheReasonThatClientsTestFor(t *testing.T) {
	s := newServer()
	o := store(t, s, testPod("a", "one", "", nil))
	k := KindOf(o)
	create := func(pod *corev1.Pod) error {
		_, err := s.Create(tester, k, pod)
		return err
	}
	update := func(change func(client.Object)) error {
		obj := s.Object(o)
		change(obj)
		_, err := s.Update(tester, k, obj, kube.Main)
		return err
	}
	patch := func(how types.PatchType, text string) error {
		_, err := s.Patch(tester, k, o.Key, Patch{Type: how, Data: []byte(text)}, kube.Main)
		return err
	}
	remove := func(only metav1.Preconditions) error {
		_, err := s.Delete(tester, k, o.Key, &metav1.DeleteOptions{Preconditions: &only})
		return err
	}
	for _, tc := range []struct {
		name string
		err  error
		want metav1.StatusReason
	}{
		{"a name that is taken", create(testPod("a", "one", "", nil)), metav1.StatusReasonAlreadyExists},
		{"a name with a capital", create(testPod("a", "One", "", nil)), metav1.StatusReasonInvalid},
		{"a label with a space", create(testPod("a", "two", "", labels.Set{"app": "a b"})), metav1.StatusReasonInvalid},
		{"an update of nothing", update(func(obj client.Object) { obj.SetName("two") }), metav1.StatusReasonNotFound},
		{"an update of another version", update(func(obj client.Object) { obj.SetResourceVersion("999") }), metav1.StatusReasonConflict},
		{"an update of another UID", update(func(obj client.Object) { obj.SetUID("other") }), metav1.StatusReasonConflict},
		{"a patch that names another version", patch(types.MergePatchType, `{"metadata": {"resourceVersion": "999"}}`), metav1.StatusReasonConflict},
		{"a patch of the name", patch(types.MergePatchType, `{"metadata": {"name": "two"}}`), metav1.StatusReasonBadRequest},
		{"a patch that is no JSON", patch(types.MergePatchType, `{`), metav1.StatusReasonBadRequest},
		{"a patch whose test fails", patch(types.JSONPatchType, `[{"op": "test", "path": "/metadata/name", "value": "two"}]`), metav1.StatusReasonInvalid},
		{"a delete of another UID", remove(metav1.Preconditions{UID: new(types.UID("other"))}), metav1.StatusReasonConflict},
		{"a delete of another version", remove(metav1.Preconditions{ResourceVersion: new("999")}), metav1.StatusReasonConflict},
	} {
		equal(t, tc.name, apierrors.ReasonForError(k.StatusError(tc.err, o.Name)), tc.want)
	}
	equal(t, "the Pod, after all that", s.Get(o.Kind, o.Key), o)
}

func TestAWriteThatIsTheSameOnTheWireChangesNothing(t *testing.T) {
	s := newServer()
	o := store(t, s, testPod("a", "one", "", nil))
	report := func(start time.Time, conditions []corev1.PodCondition) int64 {
		pod := s.Object(s.Get(o.Kind, o.Key)).(*corev1.Pod)
		pod.Status.StartTime, pod.Status.Conditions = &metav1.Time{Time: start}, conditions
		stored, err := s.Update(tester, KindOf(o), pod, kube.Status)
		if err != nil {
			t.Fatal(err)
		}
		return stored.ResourceVersion
	}
	first := report(epoch, nil)
	equal(t, "the version after a fraction of a second and an empty list", report(epoch.Add(time.Millisecond), []corev1.PodCondition{}), first)
	equal(t, "a whole second makes a new one", report(epoch.Add(time.Second), nil) > first, true)
}

func TestADeletedJobOrphansItsPodsUnlessItIsToldOtherwise(t *testing.T) {
	for policy, stays := range map[*metav1.DeletionPropagation]bool{nil: true, new(metav1.DeletePropagationBackground): false} {
		s := newServer()
		s.CollectGarbage()
		pod := testPod("a", "one", "", nil)
		pod.Spec.RestartPolicy = corev1.RestartPolicyNever
		job := store(t, s, &batchv1.Job{ObjectMeta: pod.ObjectMeta, Spec: batchv1.JobSpec{Template: corev1.PodTemplateSpec{Spec: *pod.Spec.DeepCopy()}}})
		pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(s.Object(job), KindOf(job).GVK)}
		child := store(t, s, pod)
		_, err := s.Delete(tester, KindOf(job), job.Key, &metav1.DeleteOptions{PropagationPolicy: policy})
		equal(t, "the delete", err, nil)
		equal(t, "the run", s.Kernel.Run(time.Minute), nil)
		equal(t, "the Job", s.Get(job.Kind, job.Key), nil)
		equal(t, "the Pod stays", s.Get(child.Kind, child.Key) != nil, stays)
	}
}

func TestASelectionPicksByNamespaceLabelsAndFieldsInOrderOfName(t *testing.T) {
	s := newServer()
	store(t, s, testPod("b", "w", "n1", labels.Set{"app": "web"}))
	store(t, s, testPod("a", "z", "n1", labels.Set{"app": "db"}))
	store(t, s, testPod("a", "y", "n2", labels.Set{"app": ""}))
	k := KindOf(store(t, s, testPod("a", "x", "", nil)))
	for _, tc := range []struct{ namespace, labels, fields, want string }{
		{"", "", "", "xyzw"},
		{"a", "", "", "xyz"},
		{"", "app=web", "", "w"},
		{"", "app=", "", "y"},
		{"", "app!=web", "", "xyz"},
		{"", "app in (web,db)", "", "zw"},
		{"", "!app", "", "x"},
		{"", "", "spec.nodeName=", "x"},
		{"a", "app", "spec.nodeName=n1,status.phase=Pending", "z"},
	} {
		selector, err := labels.Parse(tc.labels)
		equal(t, tc.labels, err, nil)
		picked, got := Selection{tc.namespace, selector, fields.ParseSelectorOrDie(tc.fields)}, ""
		for _, o := range picked.From(s.Index(&k.Kind)) {
			got += o.Name
		}
		equal(t, tc.namespace+";"+tc.labels+";"+tc.fields, got, tc.want)
		_, err = k.StoredFields(picked.Fields)
		equal(t, "its fields are known", err, nil)
	}
	_, err := k.StoredFields(fields.OneTermEqualSelector("spec.hostname", "x"))
	equal(t, "another field is a bad request", apierrors.IsBadRequest(k.StatusError(err, "")), true)
}
