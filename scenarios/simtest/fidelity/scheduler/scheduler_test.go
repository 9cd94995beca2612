//go:build fidelity

package scheduler

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest"
	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
)

// placement has three Nodes of its own. The first two, a and b, are in one zone, and c is in another.
// At most one of them fits the Pod, so the real scheduler's random choice among ties plays no part.
type placement struct {
	name string
	// nodes and pod may change the Nodes, and the Pod that is to be scheduled.
	nodes func(a, b, c *corev1.Node)
	pod   func(*corev1.Pod)
	// others are bound already.
	others []other
	// want is the Node's letter, or "none".
	want string
}

type other struct {
	node, app              string
	edit                   func(*corev1.Pod)
	terminating, completed bool
}

const zoneKey, caseKey = corev1.LabelTopologyZone, "example.com/case"

func avoid(app, topologyKey string) func(*corev1.Pod) {
	return func(p *corev1.Pod) {
		p.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
			{TopologyKey: topologyKey, LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}},
		}}}
	}
}

func taint(effect corev1.TaintEffect, nodes ...*corev1.Node) {
	for _, n := range nodes {
		n.Spec.Taints = []corev1.Taint{{Key: "dedicated", Value: n.Labels["letter"], Effect: effect}}
	}
}

func cordon(nodes ...*corev1.Node) {
	for _, n := range nodes {
		n.Spec.Unschedulable = true
	}
}

func tolerate(t corev1.Toleration) func(*corev1.Pod) {
	return func(p *corev1.Pod) { p.Spec.Tolerations = []corev1.Toleration{t} }
}

var (
	byHost = avoid("db", corev1.LabelHostname)
	onAll  = []other{{node: "a", app: "db"}, {node: "b", app: "db"}, {node: "c", app: "db"}}
)

var placements = []placement{
	{name: "a node selector", pod: func(p *corev1.Pod) { p.Spec.NodeSelector["letter"] = "b" }, want: "b"},
	{name: "a selector that matches nothing", pod: func(p *corev1.Pod) { p.Spec.NodeSelector["letter"] = "z" }, want: "none"},
	{name: "cordons", nodes: func(a, b, _ *corev1.Node) { cordon(a, b) }, want: "c"},
	{name: "a tolerated cordon", nodes: func(a, b, c *corev1.Node) { cordon(a); taint(corev1.TaintEffectNoSchedule, b, c) },
		pod: tolerate(corev1.Toleration{Key: corev1.TaintNodeUnschedulable, Operator: corev1.TolerationOpExists}), want: "a"},
	{name: "NoExecute taints", nodes: func(a, _, c *corev1.Node) { taint(corev1.TaintEffectNoExecute, a, c) }, want: "b"},
	{name: "a toleration by value", nodes: func(a, b, c *corev1.Node) { taint(corev1.TaintEffectNoSchedule, a, b, c) },
		pod: tolerate(corev1.Toleration{Key: "dedicated", Value: "c"}), want: "c"},
	{name: "a toleration of another effect", nodes: func(a, b, c *corev1.Node) { taint(corev1.TaintEffectNoSchedule, a, b, c) },
		pod: tolerate(corev1.Toleration{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute}), want: "none"},
	{name: "a soft taint", nodes: func(a, b, c *corev1.Node) { cordon(a, b); taint(corev1.TaintEffectPreferNoSchedule, c) }, want: "c"},
	{name: "anti-affinity by host", pod: byHost, others: []other{{node: "a", app: "db"}, {node: "b", app: "web"}, {node: "c", app: "db"}}, want: "b"},
	{name: "anti-affinity with no room", pod: byHost, others: onAll, want: "none"},
	{name: "anti-affinity by zone", pod: avoid("db", zoneKey), others: onAll[:1], want: "c"},
	{name: "a terminating Pod still counts", pod: byHost, others: append(slices.Clone(onAll[:2]), other{node: "c", app: "db", terminating: true}), want: "none"},
	{name: "a completed Pod does not", pod: byHost, others: append(slices.Clone(onAll[:2]), other{node: "c", app: "db", completed: true}), want: "c"},
	{name: "another Pod's anti-affinity", others: []other{{node: "b", app: "web", edit: avoid("db", zoneKey)}}, want: "c"},
	{name: "a missing claim", want: "none", pod: func(p *corev1.Pod) {
		p.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "data"}}}}
	}},
}

func newNode(id, letter, zone string) *corev1.Node {
	name := id + "-" + letter
	room := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("64"), corev1.ResourceMemory: resource.MustParse("256Gi"), corev1.ResourcePods: resource.MustParse("110")}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{caseKey: id, "letter": letter, corev1.LabelHostname: name, zoneKey: id + zone}},
		Status:     corev1.NodeStatus{Capacity: room, Allocatable: room, Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}},
	}
}

// createNode removes the not-ready taint that a real server's admission adds, as the node controller would.
func createNode(ctx context.Context, c client.Client, n *corev1.Node) error {
	taints := n.Spec.Taints
	if err := c.Create(ctx, n); err != nil {
		return err
	}
	n.Spec.Taints = slices.DeleteFunc(slices.Clone(taints), func(t corev1.Taint) bool { return t.Key == corev1.TaintNodeNotReady })
	return c.Update(ctx, n)
}

func newPod(id, name, app string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: id, Name: name, Labels: map[string]string{"app": app}},
		Spec:       corev1.PodSpec{NodeSelector: map[string]string{caseKey: id}, Containers: []corev1.Container{{Name: "main", Image: "db:1"}}},
	}
}

// arrange creates a case's namespace, Nodes and bound Pods.
func (p *placement) arrange(ctx context.Context, c client.Client, id string) error {
	a, b, third := newNode(id, "a", "-1"), newNode(id, "b", "-1"), newNode(id, "c", "-2")
	if p.nodes != nil {
		p.nodes(a, b, third)
	}
	err := errors.Join(c.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: id}}), createNode(ctx, c, a), createNode(ctx, c, b), createNode(ctx, c, third))
	for _, o := range p.others {
		pod := newPod(id, "on-"+o.node, o.app)
		pod.Spec.NodeName = id + "-" + o.node
		if o.edit != nil {
			o.edit(pod)
		}
		err = errors.Join(err, c.Create(ctx, pod))
		if o.completed {
			pod.Status.Phase = corev1.PodSucceeded
			err = errors.Join(err, c.Status().Update(ctx, pod))
		}
		if o.terminating {
			err = errors.Join(err, c.Delete(ctx, pod))
		}
	}
	return err
}

// place creates the Pod, and waits for the scheduler's first answer.
func (p *placement) place(ctx context.Context, c client.Client, id string) (letter string, err error) {
	pod := newPod(id, "new", "db")
	if p.pod != nil {
		p.pod(pod)
	}
	if err := c.Create(ctx, pod); err != nil {
		return "", err
	}
	err = wait.PollUntilContextTimeout(ctx, cluster.PollPeriod, cluster.Patience, true, func(ctx context.Context) (bool, error) {
		err := c.Get(ctx, client.ObjectKeyFromObject(pod), pod)
		if pod.Spec.NodeName != "" {
			letter = pod.Spec.NodeName[len(id)+1:]
		} else if slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Reason == corev1.PodReasonUnschedulable }) {
			letter = "none"
		}
		return letter != "", err
	})
	return letter, err
}

func inModel(t *testing.T, do func(context.Context, client.Client) error) {
	t.Helper()
	simtest.Run(t, simtest.Scenario{Setup: func(manager.Manager) error { return nil }, Steps: []simtest.Step{{Do: do}}})
}

func TestPlacement(t *testing.T) {
	c, id := cluster.Start(t, cluster.Options{}), func(i int) string { return fmt.Sprint("case", i) }
	for i := range placements {
		if err := placements[i].arrange(t.Context(), c.Client, id(i)); err != nil {
			t.Fatal(err)
		}
	}
	c.RunScheduler(t) // only now, so that its first list has all that was arranged
	for i, p := range placements {
		t.Run(p.name, func(t *testing.T) {
			if got, err := p.place(t.Context(), c.Client, id(i)); err != nil || got != p.want {
				t.Errorf("the real scheduler chose %q (%v), want %s", got, err, p.want)
			}
			inModel(t, func(ctx context.Context, c client.Client) error {
				if err := p.arrange(ctx, c, id(i)); err != nil {
					return err
				}
				got, err := p.place(ctx, c, id(i))
				if got != p.want {
					t.Errorf("the model chose %q, want %s", got, p.want)
				}
				return err
			})
		})
	}
}

// The collector checks every 20 s and then waits 40 s, so a Pod outlives its Node by 40 to 60 s. A busy machine can only make that longer.
func TestADeletedNodeLosesItsPods(t *testing.T) {
	t.Parallel()
	const id = "gc"
	outlives := func(ctx context.Context, c client.Client) (time.Duration, error) {
		if err := (&placement{others: onAll[:2]}).arrange(ctx, c, id); err != nil {
			return 0, err
		}
		began, err := time.Now(), c.Delete(ctx, newNode(id, "a", ""))
		err = errors.Join(err, wait.PollUntilContextTimeout(ctx, time.Second/4, cluster.Patience, true, func(ctx context.Context) (bool, error) {
			var pods corev1.PodList
			err := c.List(ctx, &pods, client.InNamespace(id))
			return len(pods.Items) == 1 && pods.Items[0].Name == "on-b", err
		}))
		return time.Since(began), err
	}
	c := cluster.Start(t, cluster.Options{Controllers: []string{"pod-garbage-collector-controller"}})
	if took, err := outlives(t.Context(), c.Client); err != nil || took < 40*time.Second {
		t.Errorf("the real Pod went after %s (%v), want at least 40s", took, err)
	}
	inModel(t, func(ctx context.Context, c client.Client) error {
		took, err := outlives(ctx, c)
		if took < 40*time.Second || took > 61*time.Second {
			t.Errorf("the model's Pod went after %s, want 40s to 1m", took)
		}
		return err
	})
}
