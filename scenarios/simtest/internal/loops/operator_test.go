package loops_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/simtest"
)

// installer is an ordinary operator, whose resource is a ConfigMap. It brings up a database, then
// runs a Job, then rolls out a Deployment, and at last notes which image is serving.
type installer struct{ client.Client }

func (in installer) Reconcile(ctx context.Context, app *corev1.ConfigMap) (ctrl.Result, error) {
	db, migration, web := statefulSet(2), job(), deployment(3)
	image := app.Data["image"]
	for _, stage := range []struct {
		obj    client.Object
		change func()
		done   func() bool
	}{
		{db, func() {}, func() bool { return db.Status.ReadyReplicas == 2 }},
		{migration, func() {}, func() bool { return migration.Status.CompletionTime != nil }},
		{web, func() { web.Spec.Template.Spec.Containers[0].Image = image }, func() bool {
			s := web.Status
			return s.ObservedGeneration == web.Generation && s.Replicas == 3 && s.UpdatedReplicas == 3 && s.AvailableReplicas == 3
		}},
	} {
		_, err := controllerutil.CreateOrUpdate(ctx, in, stage.obj, func() error {
			stage.change()
			return ctrl.SetControllerReference(app, stage.obj, in.Scheme())
		})
		if err != nil || !stage.done() {
			return ctrl.Result{}, err
		}
	}
	app.Data["serving"] = image
	return ctrl.Result{}, in.Update(ctx, app)
}

func TestAnOrdinaryOperatorFinishesItsWorkUnderAnyFaults(t *testing.T) {
	lessontest.Slow(t)
	app := &corev1.ConfigMap{ObjectMeta: named("app"), Data: map[string]string{"image": "v1"}}
	simtest.Explore(t, simtest.Scenario{
		Setup: func(mgr ctrl.Manager) error {
			return ctrl.NewControllerManagedBy(mgr).For(app).Owns(new(appsv1.StatefulSet)).Owns(new(batchv1.Job)).Owns(new(appsv1.Deployment)).
				Complete(reconcile.AsReconciler(mgr.GetClient(), installer{mgr.GetClient()}))
		},
		Objects: []client.Object{app},
		Steps:   []simtest.Step{simtest.Edit(40*time.Second, app, func(m *corev1.ConfigMap) { m.Data["image"] = "v2" })},
		Finally: []simtest.Invariant{{Name: "it serves v2", Check: func(ctx context.Context, r client.Reader) error {
			var is corev1.ConfigMap
			err := r.Get(ctx, client.ObjectKeyFromObject(app), &is)
			if got := is.Data["serving"] + ": " + (view{r, ctx}).images(); got != "v2: v1 v1 v1? v2 v2 v2" {
				return errors.Join(err, fmt.Errorf("there is %s", got))
			}
			return err
		}}},
	}, simtest.Search{Trials: 100})
}
