package simtest_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func TestABodyPollsInVirtualTimeAndCleansUpAfterwards(t *testing.T) {
	s := pooled(PoolReconciler{FixedNames: true})
	s.Objects, s.Steps = nil, nil
	var kept client.Client
	simtest.Test(t, s, func(ctx context.Context, c client.Client) {
		kept = c
		must(t, c.Create(ctx, pool("web", 3)))
		must(t, wait.PollUntilContextTimeout(ctx, time.Minute, time.Hour, false, func(ctx context.Context) (bool, error) { return pods(ctx, c) == 3, nil }))
		equal(t, "the time", elapsed(), time.Minute)
	})
	must(t, kept.Delete(t.Context(), pool("web", 0)))
	equal(t, "the error", client.IgnoreNotFound(kept.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: "web"}, new(Pool))), nil)
}

func TestABodyCanCallReconcileItself(t *testing.T) {
	simtest.Test(t, simtest.Scenario{Scheme: scheme}, func(ctx context.Context, c client.Client) {
		must(t, c.Create(ctx, pool("web", 2)))
		_, err := (&PoolReconciler{Client: c}).Reconcile(ctx, ctrl.Request{NamespacedName: client.ObjectKey{Namespace: "default", Name: "web"}})
		must(t, err)
		equal(t, "Pods", pods(ctx, c), 2)
	})
}

// outcome is a test that notes how it ends.
type outcome struct {
	testing.TB
	log             string
	failed, skipped bool
}

func (o *outcome) Logf(format string, args ...any)   { o.log += fmt.Sprintf(format, args...) }
func (o *outcome) Fatalf(format string, args ...any) { o.Logf(format, args...); o.FailNow() }
func (o *outcome) Fail()                             { o.failed = true }
func (o *outcome) FailNow()                          { o.Fail(); runtime.Goexit() }
func (o *outcome) SkipNow()                          { o.skipped = true; runtime.Goexit() }
func (o *outcome) Failed() bool                      { return o.failed }
func (o *outcome) Skipped() bool                     { return o.skipped }

func TestABodyEndsItsTestInAnyUsualWay(t *testing.T) {
	t.Setenv("SIMTEST_OUT", t.TempDir())
	s := doing(func(context.Context, client.Client, *Pool) error {
		return reconcile.TerminalError(errors.New("no licence"))
	})
	for name, c := range map[string]struct {
		end    func(testing.TB)
		failed bool
		words  []string
	}{
		"FailNow": {testing.TB.FailNow, true, []string{"ended at 5s", "no licence", "loopsim why"}},
		"Fail":    {testing.TB.Fail, true, []string{"ended at 5s", "no licence"}},
		"SkipNow": {testing.TB.SkipNow, false, nil},
		"panic":   {func(testing.TB) { panic("boom") }, true, []string{"the test's body panicked: boom", "envtest_test.go:"}},
	} {
		o, done, runs, wentOn := &outcome{TB: t}, make(chan struct{}), 0, false
		go func() {
			defer close(done)
			simtest.Test(o, s, func(context.Context, client.Client) {
				runs++
				time.Sleep(5 * time.Second)
				c.end(o)
			})
			wentOn = true
		}()
		<-done
		if o.failed != c.failed || runs != 1 || wentOn {
			t.Errorf("%s: failed is %t after %d runs, and went on is %t", name, o.failed, runs, wentOn)
		}
		mentions(t, o.log, c.words...)
	}
}

func TestFinallyJudgesWhatABodyLeaves(t *testing.T) {
	t.Setenv("SIMTEST_OUT", t.TempDir())
	s := pooled(PoolReconciler{FixedNames: true})
	s.Finally = atMost(2)
	mentions(t, failing(t, func(t testing.TB) {
		simtest.Test(t, s, func(ctx context.Context, c client.Client) { must(t, c.List(ctx, new(corev1.PodList))) })
	}), `"few Pods" is broken`, "there are 3")
}
