package knownbugs

import (
	"context"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// configVersion is the annotation of a Pod that has the resourceVersion of the ConfigMap for which it was created.
const configVersion = "example.com/config-version"

// reconcileRestart restarts the Pod when its configuration changes. Only the reconcile that rewrote the ConfigMap
// knows that a restart is due.
func (o *operator) reconcileRestart(ctx context.Context, db *Database) error {
	config := db.configMap(db.Spec.Config)
	if err := ensure(ctx, o, config); err != nil {
		return err
	}
	outdated := config.Data["config"] != db.Spec.Config
	if outdated {
		config.Data["config"] = db.Spec.Config
		if err := o.Update(ctx, config); err != nil {
			return err
		}
	}
	pod := &corev1.Pod{ObjectMeta: db.owned(""), Spec: podSpec()}
	pod.Spec.Containers[0].EnvFrom = []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: config.Name}}}}
	if o.fixed {
		pod.Annotations = map[string]string{configVersion: config.ResourceVersion}
	}
	if err := ensure(ctx, o, pod); err != nil {
		return err
	}
	if o.fixed {
		outdated = pod.Annotations[configVersion] != config.ResourceVersion
	}
	if !outdated || pod.DeletionTimestamp != nil {
		return nil
	}
	return client.IgnoreNotFound(o.Delete(ctx, pod, sameUID(pod)))
}

func TestOnlyTheReconcileThatRewroteTheConfigRestartsThePod(t *testing.T) {
	mechanism{
		file: "restart", invariant: simtest.ReloadsConfig,
		setup:   oneController(cached((*operator).reconcileRestart), new(corev1.ConfigMap), new(corev1.Pod)),
		objects: []client.Object{database(DatabaseSpec{Config: "max_connections=100"})},
		steps:   []simtest.Step{edit(10*time.Second, func(spec *DatabaseSpec) { spec.Config = "max_connections=200" })},
	}.check(t)
}
