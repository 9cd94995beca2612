//go:build fidelity

package eviction

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
)

// realCluster has a Pod on each node, which tolerates no taint for any time. The test writes each
// node's Ready condition, and the grace period is long, so no heartbeat can be late on a busy machine.
type realCluster struct {
	*cluster.Cluster
	t                   *testing.T
	failedAt, taintedAt map[string]time.Time
}

func startCluster(t *testing.T) *realCluster {
	c := &realCluster{Cluster: cluster.Start(t, cluster.Options{}), t: t, failedAt: map[string]time.Time{}, taintedAt: map[string]time.Time{}}
	for _, name := range nodes {
		must(t, c.Client.Create(t.Context(), &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}))
		c.setReady(name, corev1.ConditionTrue)
		must(t, c.Client.Create(t.Context(), &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name},
			Spec: corev1.PodSpec{
				NodeName: name, Containers: []corev1.Container{{Name: "db", Image: "db:1"}},
				Tolerations: []corev1.Toleration{{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(0))}},
			},
		}))
	}
	c.RunControllersWith(t, []string{"--node-monitor-period=200ms", "--node-monitor-grace-period=1h"}, "node-lifecycle-controller", "taint-eviction-controller")
	return c
}

func (c *realCluster) setReady(name string, status corev1.ConditionStatus) {
	patch := fmt.Appendf(nil, `{"status": {"conditions": [{"type": "Ready", "status": %q}]}}`, status)
	must(c.t, c.Client.Status().Patch(c.t.Context(), &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}, client.RawPatch(types.MergePatchType, patch)))
}

func (c *realCluster) take(s step) {
	if s.fails != "" {
		c.failedAt[s.fails] = time.Now()
		c.setReady(s.fails, corev1.ConditionUnknown)
	}
	for _, name := range s.returns {
		c.setReady(name, corev1.ConditionTrue)
	}
}

func (c *realCluster) outcome() (o outcome) {
	for _, name := range nodes {
		node, pod := new(corev1.Node), new(corev1.Pod)
		must(c.t, c.Client.Get(c.t.Context(), client.ObjectKey{Name: name}, node))
		for _, taint := range node.Spec.Taints {
			if taint.Effect == corev1.TaintEffectNoExecute {
				o.Tainted, c.taintedAt[name] = append(o.Tainted, name), taint.TimeAdded.Time
			}
		}
		must(c.t, c.Client.Get(c.t.Context(), client.ObjectKey{Namespace: metav1.NamespaceDefault, Name: name}, pod))
		if pod.DeletionTimestamp != nil { // it stays Terminating, as there is no kubelet
			o.Evicted = append(o.Evicted, name)
		}
	}
	return o
}
