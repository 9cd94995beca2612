package knownbugs

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// settings are the operator's own, from a ConfigMap. One handler keeps a copy of them in memory, and another queues
// every Database when they change. Nothing makes the first run before the second.
type settings struct {
	*operator
	remembered atomic.Pointer[corev1.ConfigMap]
}

var settingsKey = client.ObjectKey{Namespace: metav1.NamespaceDefault, Name: "settings"}

func (s *settings) setup(mgr ctrl.Manager) error {
	informer, err := mgr.GetCache().GetInformer(context.Background(), new(corev1.ConfigMap))
	if err != nil {
		return err
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: s.remember, UpdateFunc: func(_, obj any) { s.remember(obj) }})
	if err != nil {
		return err
	}
	return watching(mgr).Watches(new(corev1.ConfigMap), handler.EnqueueRequestsFromMapFunc(s.affected)).
		Complete(reconcile.AsReconciler(s.Client, s))
}

func (s *settings) remember(obj any) {
	if config := obj.(*corev1.ConfigMap); client.ObjectKeyFromObject(config) == settingsKey {
		s.remembered.Store(config)
	}
}

func (s *settings) affected(ctx context.Context, config client.Object) (requests []ctrl.Request) {
	if client.ObjectKeyFromObject(config) != settingsKey {
		return databaseOf(ctx, config)
	}
	var all DatabaseList
	utilruntime.HandleError(s.List(ctx, &all))
	for _, db := range all.Items {
		requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&db)})
	}
	return requests
}

func (s *settings) Reconcile(ctx context.Context, db *Database) (ctrl.Result, error) {
	current := s.remembered.Load()
	if s.fixed { // the cache is updated before any handler is called
		current = new(corev1.ConfigMap)
		if err := s.Get(ctx, settingsKey, current); err != nil {
			return ctrl.Result{}, err
		}
	}
	if current == nil {
		return ctrl.Result{}, errors.New("the settings have not been loaded")
	}
	return ctrl.Result{}, s.ensureConfig(ctx, db, "log="+current.Data["log"])
}

func TestOneHandlerOvertakesAnother(t *testing.T) {
	config := &corev1.ConfigMap{ObjectMeta: named(settingsKey.Name), Data: map[string]string{"log": "info"}}
	mechanism{
		file: "handlers", invariant: simtest.Converges, race: true,
		setup: func(fixed bool) func(ctrl.Manager) error {
			return func(mgr ctrl.Manager) error { return (&settings{operator: newOperator(mgr, fixed)}).setup(mgr) }
		},
		objects: []client.Object{config, database(DatabaseSpec{})},
		steps:   []simtest.Step{simtest.Edit(10*time.Second, config, func(c *corev1.ConfigMap) { c.Data["log"] = "debug" })},
	}.check(t)
}
