package simtest_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/simtest"
)

func TestEachProcessLagsAndCrashesOnItsOwn(t *testing.T) {
	var d diary
	noting := func(name string) func(ctrl.Manager) error {
		return doing(func(_ context.Context, _ client.Client, p *Pool) error {
			d.add("%s sees %d", name, p.Spec.Replicas)
			return nil
		}).Setup
	}
	s := settingUp(noting("main"))
	s.Processes = []simtest.Process{{Name: "backup", Setup: noting("backup")}}
	s.Steps = []simtest.Step{scale(10*time.Second, 2)}
	s.Faults = []simtest.Fault{simtest.StallWatch("Pool", 3*time.Second).In("backup").At(9 * time.Second), simtest.Crash(time.Second).In("backup").At(20 * time.Second)}
	equal(t, "diary", d.told(t, s), "5ms main sees 1, 5ms backup sees 1, 10.0025s main sees 2, 12s backup sees 2, 21.005s backup sees 2")
}

func TestASearchCrashesTheProcessThatWrites(t *testing.T) {
	s := doing(idle)
	s.Processes = []simtest.Process{{Name: "backup", Setup: doing(halfDone).Setup}}
	breaks(t, explore(t, s, simtest.Search{Trials: 50}), simtest.Converges, "second is missing", "the process backup crashes")
}

// everywhere is a runnable that a standby runs too.
type everywhere func()

func (everywhere) NeedLeaderElection() bool { return false }

func (e everywhere) Start(context.Context) error {
	e()
	return nil
}

// client-go's standby takes over between 15 s and 15 s + 2 × 4.4 s after the last renewal, which is at most 2 s before the crash.
func TestAStandbyTakesOverWhenTheLeaseExpires(t *testing.T) {
	var started int
	var led []time.Duration
	s := settingUp(func(mgr ctrl.Manager) error {
		return errors.Join(mgr.Add(everywhere(func() { started++ })), mgr.Add(manager.RunnableFunc(func(context.Context) error {
			<-mgr.Elected()
			led = append(led, elapsed())
			return nil
		})))
	})
	s.ManagerOptions.LeaderElection, s.Skip = true, []string{simtest.Converges}
	s.Faults = []simtest.Fault{simtest.Crash(5 * time.Minute).At(time.Minute)}
	simtest.Run(t, s)
	if started != 3 || len(led) != 2 || led[0] != 0 || led[1] < 73*time.Second || led[1] > 84*time.Second {
		t.Errorf("%d managers started, and they began to lead at %v", started, led)
	}
}

func TestASoundReconcilerRaisesNoAlarmWithAnElection(t *testing.T) {
	lessontest.Slow(t)
	s := pooled(PoolReconciler{FixedNames: true, WritesStatus: true})
	s.ManagerOptions.LeaderElection = true
	simtest.Explore(t, s, simtest.Search{Trials: effort(120, 2000)})
}

func TestBaseContextGivesItsValues(t *testing.T) {
	type key struct{}
	base, cancel := context.WithCancel(context.WithValue(t.Context(), key{}, "given"))
	defer cancel()
	var got any
	s := doing(func(ctx context.Context, _ client.Client, _ *Pool) error {
		got = ctx.Value(key{})
		return nil
	})
	s.ManagerOptions.BaseContext = func() context.Context { return base }
	simtest.Run(t, s)
	equal(t, "the value", got, any("given"))
}

func TestHandleErrorDoesNotHangAndIsReported(t *testing.T) {
	var returned time.Duration
	s := doing(func(context.Context, client.Client, *Pool) error {
		for range 3 {
			utilruntime.HandleError(errors.New("cannot sync"))
		}
		returned = elapsed()
		return nil
	})
	s.Skip = []string{simtest.Idempotent}
	s.Finally = []simtest.Invariant{{Name: "never", Check: func(context.Context, client.Reader) error { return errors.New("no") }}}
	breaks(t, run(t, s), "never", "HandleError was last called", "cannot sync")
	if returned > 10*time.Millisecond {
		t.Errorf("it returned at %s", returned)
	}
}

func TestANameIsLookedUpOnlyInTheTrial(t *testing.T) {
	const name = "db.simtest.invalid"
	s := doing(func(ctx context.Context, _ client.Client, _ *Pool) error {
		_, byHost := net.DefaultResolver.LookupHost(ctx, name)
		_, withoutContext := net.LookupIP(name) //nolint:noctx // as some operators do
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+name, http.NoBody)
		_, byDial := new(http.Transport).RoundTrip(request) //nolint:bodyclose // there is no response
		for _, err := range []error{byHost, withoutContext, byDial} {
			if dns, is := errors.AsType[*net.DNSError](err); !is || !dns.IsNotFound {
				return fmt.Errorf("want no such host, got: %w", err)
			}
		}
		return nil
	})
	s.Parallel = true
	mentions(t, strings.Join(simtest.Explore(t, s, simtest.Search{Trials: 40}).Warnings, ""), "the DNS name "+name)
}

func TestAStepsGoroutineKeepsItsContext(t *testing.T) {
	s := doing(idle)
	s.Steps = []simtest.Step{{Do: func(ctx context.Context, c client.Client) error {
		go func() {
			select {
			case <-time.After(time.Minute):
				_ = c.Create(ctx, &corev1.ConfigMap{ObjectMeta: named("later")})
			case <-ctx.Done():
			}
		}()
		return nil
	}}}
	must(t, simtest.Run(t, s).Reader.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: "later"}, new(corev1.ConfigMap)))
}
