package simtest_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	goruntime "runtime"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/simtest"
)

func idle(context.Context, client.Client, *Pool) error { return nil }

func settingUp(setup func(ctrl.Manager) error) simtest.Scenario {
	s := doing(idle)
	s.Setup = setup
	return s
}

func TestAPanicIsReportedWithItsPlace(t *testing.T) {
	step, invariant, before := doing(idle), doing(idle), doing(idle)
	before.BeforeTrial = func() { panic("boom") }
	step.Steps = []simtest.Step{{Name: "oops", Do: func(context.Context, client.Client) error { panic("boom") }}}
	invariant.Always = []simtest.Invariant{{Name: "oops", Check: func(context.Context, client.Reader) error { panic("boom") }}}
	for in, s := range map[string]simtest.Scenario{
		"the reconcile of default/web": doing(func(context.Context, client.Client, *Pool) error { panic("boom") }),
		"Setup":                        settingUp(func(ctrl.Manager) error { panic("boom") }),
		`the step "oops"`:              step,
		`the invariant "oops"`:         invariant,
		"a runnable": settingUp(func(mgr ctrl.Manager) error {
			return mgr.Add(manager.RunnableFunc(func(context.Context) error { panic("boom") }))
		}),
		"predicate of Pool events": settingUp(func(mgr ctrl.Manager) error {
			return ctrl.NewControllerManagedBy(mgr).For(new(Pool)).WithEventFilter(predicate.NewPredicateFuncs(func(client.Object) bool { panic("boom") })).Complete(new(PoolReconciler))
		}),
		"BeforeTrial": before,
		"an index function": settingUp(func(mgr ctrl.Manager) error {
			return mgr.GetFieldIndexer().IndexField(context.Background(), new(Pool), "x", func(client.Object) []string { panic("boom") })
		}),
	} {
		t.Run(in, func(t *testing.T) { breaks(t, run(t, s), simtest.NoPanic, in+" panicked: boom", "trouble_test.go:") })
	}
}

func TestAFatalInTheTestsOwnCodeIsReported(t *testing.T) {
	fatal := []simtest.Invariant{{Name: "oops", Check: func(context.Context, client.Reader) error { goruntime.Goexit(); return nil }}}
	always, finally, before := doing(idle), doing(idle), doing(idle)
	always.Always, finally.Finally, before.BeforeTrial = fatal, fatal, goruntime.Goexit
	breaks(t, run(t, always), simtest.NoPanic, `the invariant "oops" never returned`, "do not call Fatal")
	breaks(t, run(t, finally), simtest.NoPanic, `the invariant "oops" never returned`)
	breaks(t, run(t, before), simtest.NoPanic, "BeforeTrial never returned")
	breaks(t, run(t, settingUp(func(ctrl.Manager) error { goruntime.Goexit(); return nil })), simtest.Starts, "Setup never returned")
}

func TestAPassThatNeverReturnsDoesNotConverge(t *testing.T) {
	breaks(t, run(t, doing(func(ctx context.Context, _ client.Client, _ *Pool) error {
		<-ctx.Done()
		return nil
	})), simtest.Converges, "the reconcile of default/web has not returned in 30m30s")

	simtest.Run(t, passing(func(context.Context, ctrl.Manager, *Pool) (ctrl.Result, error) {
		time.Sleep(time.Minute)
		return ctrl.Result{RequeueAfter: time.Millisecond}, nil
	}))
}

func TestATrialWithNoPassHasAWarning(t *testing.T) {
	mentions(t, strings.Join(run(t, settingUp(func(ctrl.Manager) error { return nil })).Warnings, ""), "nothing was reconciled")
}

func TestALeakedGoroutineIsReportedWithItsPlace(t *testing.T) {
	s := doing(func(context.Context, client.Client, *Pool) error {
		go func() {
			for range time.Tick(time.Minute) {
				_ = elapsed()
			}
		}()
		return nil
	})
	breaks(t, run(t, s), simtest.NoLeakedGoroutine, "leaked", "trouble_test.go:")
	s.Skip = []string{simtest.NoLeakedGoroutine}
	simtest.Run(t, s)
}

func TestAHandlerSeesNoErrorOfACrash(t *testing.T) {
	var waited bool
	s := settingUp(func(mgr ctrl.Manager) error {
		return ctrl.NewControllerManagedBy(mgr).Named("mapped").Watches(new(Pool), handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, _ client.Object) []ctrl.Request {
			time.Sleep(2 * time.Second)
			waited = true
			if err := mgr.GetClient().List(ctx, new(PoolList)); err != nil {
				t.Errorf("a read of the cache failed: %v", err)
			}
			return nil
		})).Complete(reconcile.Func(func(context.Context, ctrl.Request) (ctrl.Result, error) { return ctrl.Result{}, nil }))
	})
	s.Faults = []simtest.Fault{simtest.Crash(5 * time.Second).At(time.Second)}
	simtest.Run(t, s)
	equal(t, "the handler ran", waited, true)
}

func TestAReconcilerThatIsStuckIsReported(t *testing.T) {
	lessontest.Slow(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	outside := make(chan struct{})
	var mu sync.Mutex
	mu.Lock()
	t.Cleanup(func() {
		close(outside)
		mu.Unlock()
		must(t, listener.Close())
	})
	for cause, block := range map[string]func(){
		"stuck on real I/O":                func() { _, _ = listener.Accept() },
		"a channel from outside the trial": func() { <-outside },
		"waits for a mutex":                func() { mu.Lock(); defer mu.Unlock() },
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			s := doing(func(context.Context, client.Client, *Pool) error {
				block()
				return nil
			})
			s.Patience = time.Second
			breaks(t, explore(t, s, simtest.Search{}), simtest.NotStuck, cause, "trouble_test.go:")
		})
	}
}

func TestWhatIsNotSupportedFailsByNameThoughItsErrorIsIgnored(t *testing.T) {
	pod := func() *corev1.Pod { return &corev1.Pod{ObjectMeta: named("p")} }
	for name, try := range map[string]func(context.Context, ctrl.Manager) error{
		"binding subresource": func(ctx context.Context, mgr ctrl.Manager) error {
			return mgr.GetClient().SubResource("binding").Create(ctx, pod(), new(corev1.Binding))
		},
		"/api/v1/namespaces/default/pods/p/log": func(ctx context.Context, mgr ctrl.Manager) error {
			return clientset(mgr).CoreV1().Pods("default").GetLogs("p", new(corev1.PodLogOptions)).Do(ctx).Error()
		},
		"resume from a resourceVersion": func(ctx context.Context, mgr ctrl.Manager) error {
			_, err := clientset(mgr).CoreV1().Pods("default").Watch(ctx, metav1.ListOptions{ResourceVersion: "5"})
			return err
		},
		"neither Scheme nor CRDs": func(ctx context.Context, mgr ctrl.Manager) error {
			return clientset(mgr).CoreV1().RESTClient().Get().AbsPath("/apis/example.com/v1/gadgets").Do(ctx).Error()
		},
		"streams": func(_ context.Context, mgr ctrl.Manager) error {
			_, err := mgr.GetConfig().Proxy(&http.Request{URL: clientset(mgr).CoreV1().RESTClient().Post().Resource("pods").Name("p").SubResource("exec").URL()})
			return err
		},
		"exact resourceVersion": func(ctx context.Context, mgr ctrl.Manager) error {
			_, err := clientset(mgr).CoreV1().Pods("default").List(ctx, metav1.ListOptions{ResourceVersion: "1", ResourceVersionMatch: metav1.ResourceVersionMatchExact})
			return err
		},
		"RemoveInformer": func(ctx context.Context, mgr ctrl.Manager) error { return mgr.GetCache().RemoveInformer(ctx, pod()) },
	} {
		t.Run(name, func(t *testing.T) {
			breaks(t, run(t, passing(func(ctx context.Context, mgr ctrl.Manager, _ *Pool) (ctrl.Result, error) {
				_ = try(ctx, mgr)
				return ctrl.Result{}, nil
			})), simtest.Supported, "simtest does not support", name)
		})
	}
}

func TestAFailureToStartOrToStepIsReported(t *testing.T) {
	breaks(t, run(t, settingUp(func(ctrl.Manager) error { return errors.New("no licence") })), simtest.Starts, "no licence")

	s := doing(idle)
	s.Objects = append(s.Objects, pool("Not_a_name", 1))
	breaks(t, run(t, s), simtest.Starts, "number 2 was refused", "metadata.name")

	s = doing(idle)
	s.Steps = []simtest.Step{simtest.Edit(0, pool("other", 1), func(*Pool) {})}
	breaks(t, run(t, s), simtest.StepsSucceed, `the step "Pool other is edited" failed`, "not found")
	s.Steps = []simtest.Step{{Do: func(ctx context.Context, _ client.Client) error { <-ctx.Done(); return nil }}}
	breaks(t, run(t, s), simtest.StepsSucceed, `the step "step 1" had not ended`)
}

func TestAScenarioThatIsNotValidIsRefusedWithACure(t *testing.T) {
	for want, spoil := range map[string]func(*simtest.Scenario){
		"calls its SetupWithManager":              func(s *simtest.Scenario) { s.Setup = nil },
		"add its package to Scheme":               func(s *simtest.Scenario) { s.Scheme = runtime.NewScheme() },
		"did you mean Pod":                        func(s *simtest.Scenario) { s.Faults = []simtest.Fault{simtest.StallWatch("Podd", time.Second)} },
		"Scenario.Faults, in {at: 0s, stallWatch": func(s *simtest.Scenario) { s.Faults = []simtest.Fault{simtest.StallWatch("Pod", -time.Second)} },
		"use converges":                           func(s *simtest.Scenario) { s.Skip = []string{"quiet"} },
		"a unique Name":                           func(s *simtest.Scenario) { s.Always, s.Finally = atMost(1), atMost(1) },
		"number 1 needs a Do":                     func(s *simtest.Scenario) { s.Steps = []simtest.Step{{}} },
		"would expire": func(s *simtest.Scenario) {
			s.ManagerOptions.LeaderElection, s.ManagerOptions.LeaseDuration = true, new(time.Second)
		},
		"a Name of its own":           func(s *simtest.Scenario) { s.Processes = []simtest.Process{{Name: "reconciler", Setup: s.Setup}} },
		"did you mean reconciler":     func(s *simtest.Scenario) { s.Faults = []simtest.Fault{simtest.Crash(0).In("reconcilr")} },
		`such as "db-*"`:              func(s *simtest.Scenario) { s.Interchangeable = []string{"db-1"} },
		"no-such.yaml":                func(s *simtest.Scenario) { s.File = "no-such.yaml" },
		"no CustomResourceDefinition": func(s *simtest.Scenario) { s.CRDs = []string{t.TempDir()} },
		"is negative":                 func(s *simtest.Scenario) { s.Settle = -1 },
	} {
		s := doing(idle)
		spoil(&s)
		if _, err := s.Run(); err == nil {
			t.Errorf("no error, want %q", want)
		} else {
			mentions(t, err.Error(), want)
		}
	}
	for want, search := range map[string]simtest.Search{
		"did you mean crash": {Classes: []string{"crush"}}, "cannot be searched": {Classes: []string{"drain-node"}}, "from 1 to Shards": {Shard: 3, Shards: 2},
	} {
		if _, err := doing(idle).Explore(search); err == nil {
			t.Errorf("no error, want %q", want)
		} else {
			mentions(t, err.Error(), want)
		}
	}
}
