package loops_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// cluster is what a story is told with. A call that fails panics, which simtest reports with its place.
type cluster struct {
	client.Client
	ctx context.Context
	// watchers are called after each write.
	watchers []func(view)
}

// view reads the true objects.
type view struct {
	client.Reader
	ctx context.Context
}

// play tells a story in a cluster that has no operator. Afterwards the cluster must go quiet.
func play(t *testing.T, story func(c *cluster), changes ...func(*simtest.Scenario)) {
	t.Helper()
	c := new(cluster)
	s := simtest.Scenario{
		Setup: func(manager.Manager) error { return nil }, Settle: time.Hour,
		Steps: []simtest.Step{{Name: "the story", Do: func(ctx context.Context, with client.Client) error {
			c.ctx, c.Client = ctx, with
			story(c)
			return nil
		}}},
		Always: []simtest.Invariant{{Name: "watchers", Check: func(ctx context.Context, r client.Reader) error {
			defer watched.Add(1)
			for _, watch := range c.watchers {
				watch(view{r, ctx})
			}
			return nil
		}}},
	}
	for _, change := range changes {
		change(&s)
	}
	result, err := s.Run()
	if err != nil {
		t.Fatal(err)
	}
	if result.Failure != nil {
		t.Fatal(result)
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// settle waits for longer than any story's rollout takes. A Pod needs 5s to start, and 1s to stop.
func settle() { sleep(2 * time.Minute) }

// moment waits for the loops to answer, and for no Pod or disk.
func moment() { sleep(300 * time.Millisecond) }

// watched orders a story that wakes after the watchers that ran while it slept. Virtual time
// already does, but the race detector cannot see that.
var watched atomic.Int64

func sleep(d time.Duration) {
	time.Sleep(d)
	watched.Load()
}

func (c *cluster) view() view { return view{c, c.ctx} }

func (c *cluster) create(objects ...client.Object) {
	for _, obj := range objects {
		must(c.Create(c.ctx, obj.DeepCopyObject().(client.Object)))
	}
}

func (c *cluster) remove(obj client.Object, options ...client.DeleteOption) {
	must(c.Delete(c.ctx, obj, options...))
}

func (c *cluster) has(obj client.Object) bool {
	err := c.Get(c.ctx, client.ObjectKeyFromObject(obj), obj.DeepCopyObject().(client.Object))
	must(client.IgnoreNotFound(err))
	return !apierrors.IsNotFound(err)
}

func get[T client.Object](c *cluster, like T) T {
	obj := like.DeepCopyObject().(T)
	must(c.Get(c.ctx, client.ObjectKeyFromObject(like), obj))
	return obj
}

func edit[T client.Object](c *cluster, like T, change func(T)) {
	obj := get(c, like)
	change(obj)
	must(c.Update(c.ctx, obj))
}

// end gives a Pod a last phase, as its kubelet would.
func (c *cluster) end(like *corev1.Pod, phase corev1.PodPhase) {
	p := get(c, like)
	p.Status = corev1.PodStatus{Phase: phase}
	must(c.Status().Update(c.ctx, p))
}

// follow returns a function that gives the values which something has had since, joined by " > ".
func (c *cluster) follow(what func(view) string) func() string {
	values := []string{what(c.view())}
	c.watchers = append(c.watchers, func(v view) { values = append(values, what(v)) })
	return func() string { return strings.Join(slices.Compact(slices.Clone(values)), " > ") }
}

func (v view) pods() []corev1.Pod {
	var list corev1.PodList
	must(v.List(v.ctx, &list))
	return list.Items
}

func (v view) claims() []corev1.PersistentVolumeClaim {
	var list corev1.PersistentVolumeClaimList
	must(v.List(v.ctx, &list))
	return list.Items
}

func (v view) volumes() []corev1.PersistentVolume {
	var list corev1.PersistentVolumeList
	must(v.List(v.ctx, &list))
	return list.Items
}

func (v view) replicaSets() []appsv1.ReplicaSet {
	var list appsv1.ReplicaSetList
	must(v.List(v.ctx, &list))
	return list.Items
}

// each describes some objects, in order of description.
func each[T any](all []T, describe func(*T) string) string {
	var words []string
	for i := range all {
		words = append(words, describe(&all[i]))
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

// images has that of each Pod, with a ? if it is not ready, or a ! if it is terminating.
func (v view) images() string { return each(v.pods(), image) }

// statefulSetSync is like images, in order of name and with names: "db-0:v1 db-1:v2?".
func (v view) statefulSetSync() string {
	return each(v.pods(), func(p *corev1.Pod) string { return p.Name + ":" + image(p) })
}

func (v view) claimNames() string {
	return each(v.claims(), func(c *corev1.PersistentVolumeClaim) string { return c.Name })
}

func image(p *corev1.Pod) string {
	switch image := p.Spec.Containers[0].Image; {
	case p.DeletionTimestamp != nil:
		return image + "!"
	case !ready(p):
		return image + "?"
	default:
		return image
	}
}

func ready(p *corev1.Pod) bool { return strings.HasPrefix(condition(p, corev1.PodReady), "True") }

// condition returns the status of one, and any reason.
func condition(p *corev1.Pod, kind corev1.PodConditionType) string {
	for _, c := range p.Status.Conditions {
		if c.Type == kind {
			return strings.TrimSpace(fmt.Sprint(c.Status, " ", c.Reason))
		}
	}
	return ""
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "default", Name: name} }

func selector(app string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}
}

func template(app string) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": app}},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "v1"}}},
	}
}

// spoil gives a template an image, and makes its Pods never ready.
func spoil(t *corev1.PodTemplateSpec, image string) {
	t.Spec.Containers[0].Image, t.Spec.ReadinessGates = image, []corev1.PodReadinessGate{{ConditionType: "example.com/never"}}
}

func pod(name string) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: named(name), Spec: template(name).Spec}
}

func mounting(name, claim string) *corev1.Pod {
	p := pod(name)
	p.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}}}}
	return p
}

func size(amount string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(amount)}
}

func claim(name string) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: named(name), Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, Resources: corev1.VolumeResourceRequirements{Requests: size("1Gi")},
	}}
}

func node(name string) *corev1.Node { return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}} }
