package knownbugs

import (
	"cmp"
	"context"
	"slices"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

const drainedLabel = "example.com/drained"

// reconcileDrain drains one Pod, and shrinks the StatefulSet when its highest Pod is drained. It takes the last Pod of
// a list for the highest, but a cache lists in no order.
func (o *operator) reconcileDrain(ctx context.Context, db *Database) error {
	set := db.statefulSet()
	if err := ensure(ctx, o, set); err != nil {
		return err
	}
	size := *set.Spec.Replicas
	if size <= db.Spec.Replicas {
		return o.setReplicas(ctx, set, db.Spec.Replicas)
	}
	var list corev1.PodList
	if err := o.listOf(ctx, db, &list); err != nil || len(list.Items) != int(size) {
		return err
	}
	pods := list.Items
	if o.fixed {
		slices.SortFunc(pods, func(a, b corev1.Pod) int { return cmp.Compare(ordinal(a.Name), ordinal(b.Name)) })
	}
	drained := slices.IndexFunc(pods, func(pod corev1.Pod) bool { return pod.Labels[drainedLabel] != "" })
	switch {
	case drained < 0:
		last := &pods[size-1]
		last.Labels[drainedLabel] = "true"
		return o.Update(ctx, last)
	case ordinal(pods[drained].Name) == size-1:
		return o.setReplicas(ctx, set, size-1)
	default:
		return nil
	}
}

func TestTheOrderOfAListIsTrusted(t *testing.T) {
	mechanism{
		file: "listorder", invariant: simtest.Converges, race: true,
		setup:   oneController(uncached((*operator).reconcileDrain), new(appsv1.StatefulSet), new(corev1.Pod)),
		objects: []client.Object{database(DatabaseSpec{Replicas: 2})},
		steps:   []simtest.Step{scaleTo(10*time.Second, 1)},
	}.check(t)
}
