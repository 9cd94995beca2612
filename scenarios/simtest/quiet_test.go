package simtest_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/simtest"
)

// polling is one pool, under a controller that ignores its own status writes and runs each period.
func polling(period time.Duration, do func(context.Context, client.Client, *Pool) error) simtest.Scenario {
	s := settingUp(func(mgr ctrl.Manager) error {
		poll := func(ctx context.Context, mgr ctrl.Manager, p *Pool) (ctrl.Result, error) {
			return ctrl.Result{RequeueAfter: period}, do(ctx, mgr.GetClient(), p)
		}
		return ctrl.NewControllerManagedBy(mgr).For(new(Pool), builder.WithPredicates(predicate.GenerationChangedPredicate{})).
			Complete(reconcile.AsReconciler(mgr.GetClient(), bound{mgr, poll}))
	})
	s.Duration, s.Settle = time.Second, 20*time.Minute
	return s
}

func TestAPollerThatChangesNothingIsQuiet(t *testing.T) {
	s := polling(20*time.Millisecond, func(ctx context.Context, c client.Client, _ *Pool) error {
		return client.IgnoreAlreadyExists(c.Create(ctx, &corev1.ConfigMap{ObjectMeta: named("c")}))
	})
	if r := simtest.Run(t, s); r.Reconciles < 4000 || r.Reconciles > 20_000 {
		t.Errorf("%d reconciles, want two quiet minutes of them, and not all of Settle", r.Reconciles)
	}
}

func TestAClockThatHardlyMovesIsStopped(t *testing.T) {
	s := polling(time.Nanosecond, idle)
	breaks(t, run(t, s), simtest.GoesQuiet, "did not settle")
	s.Skip = []string{simtest.GoesQuiet}
	breaks(t, run(t, s), simtest.NotStuck, "hardly advanced")
}

func TestAHeartbeatPassesAtAnyPeriod(t *testing.T) {
	for _, now := range []func(*Pool) string{
		func(*Pool) string { return "seen at " + time.Now().Format(time.RFC3339Nano) },
		func(*Pool) string { return strconv.FormatInt(time.Now().Unix(), 10) },
	} {
		for _, period := range []time.Duration{500 * time.Millisecond, 30 * time.Second, 3 * time.Minute, 11 * time.Minute, 2 * time.Hour} {
			mentions(t, strings.Join(simtest.Run(t, polling(period, note(now))).Warnings, ""), "Pool.status.note is a timestamp")
		}
	}
}

func TestATimestampThatTriggersItselfIsAHotLoop(t *testing.T) {
	lessontest.Slow(t)
	s := doing(note(func(*Pool) string { return time.Now().Format(time.RFC3339Nano) }))
	breaks(t, run(t, s), simtest.GoesQuiet, "did not settle", `Ignore: []string{"Pool.status.note"},`)
}

func TestAHotLoopCanBeSkipped(t *testing.T) {
	lessontest.Slow(t)
	s := doing(note(func(*Pool) string { return elapsed().String() }))
	s.Skip, s.Duration, s.Settle = []string{simtest.GoesQuiet}, time.Second, 2*time.Minute
	simtest.Run(t, s)
	s.Finally = []simtest.Invariant{{Name: "never", Check: func(context.Context, client.Reader) error { return errors.New("no") }}}
	s.Settle = 10 * time.Second
	breaks(t, run(t, s), "never")
}

func TestAReconcilerThatWritesNothingHasAWarning(t *testing.T) {
	mentions(t, strings.Join(run(t, doing(idle)).Warnings, ""), "never wrote anything")
}

func TestAFailureShowsTheStandingError(t *testing.T) {
	s := doing(func(context.Context, client.Client, *Pool) error {
		return reconcile.TerminalError(errors.New("no licence"))
	})
	s.Steps = []simtest.Step{{At: time.Second, Do: func(context.Context, client.Client) error { return errors.New("no Pods") }}}
	breaks(t, run(t, s), simtest.StepsSucceed, "The last reconcile of default/web failed: terminal error: no licence")
}
