package workloads

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// action is given a client that is confined to its story's namespace.
type action func(context.Context, client.Client) error

const (
	finalizer = "example.com/hold"
	hold      = `{"metadata": {"finalizers": ["` + finalizer + `"]}}`
	letGo     = `{"metadata": {"finalizers": null}}`
)

func member(name string) *corev1.Pod { return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name}} }

func clone(obj client.Object) client.Object { return obj.DeepCopyObject().(client.Object) }

func create(obj client.Object) action {
	return func(ctx context.Context, c client.Client) error { return c.Create(ctx, clone(obj)) }
}

func patch(obj client.Object, text string) action {
	return func(ctx context.Context, c client.Client) error {
		return c.Patch(ctx, clone(obj), client.RawPatch(types.MergePatchType, []byte(text)))
	}
}

func remove(obj client.Object, options ...client.DeleteOption) action {
	return func(ctx context.Context, c client.Client) error { return c.Delete(ctx, clone(obj), options...) }
}

func wait(d time.Duration) action {
	return func(context.Context, client.Client) error {
		time.Sleep(d)
		return nil
	}
}

func all(actions ...action) action {
	return func(ctx context.Context, c client.Client) (err error) {
		for i := 0; i < len(actions) && err == nil; i++ {
			err = actions[i](ctx, c)
		}
		return err
	}
}

var ready = report("", corev1.PodRunning, corev1.ConditionTrue)

func end(prefix string, phase corev1.PodPhase) action {
	return report(prefix, phase, corev1.ConditionFalse)
}

// report plays the kubelet of the Pods whose names have a prefix, and that have not ended or reached the phase.
func report(prefix string, phase corev1.PodPhase, ready corev1.ConditionStatus) action {
	return func(ctx context.Context, c client.Client) error {
		var pods corev1.PodList
		if err := c.List(ctx, &pods); err != nil {
			return err
		}
		for _, pod := range pods.Items {
			if was := pod.Status.Phase; !strings.HasPrefix(pod.Name, prefix) || was == phase || was == corev1.PodSucceeded || was == corev1.PodFailed {
				continue
			}
			text := fmt.Appendf(nil, `{"status": {"phase": %q, "conditions": [{"type": "Ready", "status": %q, "lastTransitionTime": %q}]}}`, phase, ready, time.Now().UTC().Format(time.RFC3339))
			if err := c.Status().Patch(ctx, &pod, client.RawPatch(types.MergePatchType, text)); err != nil {
				return err
			}
		}
		return nil
	}
}
