package simtest_test

import (
	"context"
	"crypto/rand"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/simtest"
)

// The peaks are those that controller-runtime reached on a real API server, through a Pod watch 2.5 s late.
func TestTheMeasuredDoubleCreates(t *testing.T) {
	for name, c := range map[string]struct {
		reconciler PoolReconciler
		ownWrites  bool
		peak       int
	}{
		"naive":            {PoolReconciler{RequeueAfter: time.Second}, false, 8},
		"with no timer":    {PoolReconciler{}, false, 4},
		"fixed names":      {PoolReconciler{RequeueAfter: time.Second, FixedNames: true}, false, 3},
		"read your writes": {PoolReconciler{RequeueAfter: time.Second}, true, 3},
	} {
		t.Run(name, func(t *testing.T) {
			s := pooled(c.reconciler)
			settled := &corev1.Pod{ObjectMeta: named("web-0"), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "nginx:1"}}}}
			settled.Labels = map[string]string{"pool": "web"}
			s.Objects, s.APIOnly, s.Skip = append(s.Objects, settled), true, []string{simtest.Converges}
			s.WatchDelays = []simtest.WatchDelay{{Kind: "Pod", Delay: 2500 * time.Millisecond}}
			if c.ownWrites {
				s.ManagerOptions.Client.Cache = new(client.CacheOptions)
				option := reflect.ValueOf(s.ManagerOptions.Client.Cache).Elem().FieldByName("EnableReadYourWritesConsistency")
				if !option.IsValid() {
					t.Skip("the option needs controller-runtime v0.25")
				}
				option.Set(reflect.ValueOf(new(true)))
			}
			equal(t, "Pods", pods(t.Context(), simtest.Run(t, s).Reader), c.peak)
		})
	}
}

func TestAnInvariantSeesWhatLastsOnlyAnInstant(t *testing.T) {
	s := doing(func(context.Context, client.Client, *Pool) error { return nil })
	pod := &corev1.Pod{ObjectMeta: named("brief"), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "nginx:1"}}}}
	s.Steps, s.Always = []simtest.Step{simtest.Create(time.Second, pod), simtest.Delete(time.Second, pod)}, atMost(0)
	breaks(t, run(t, s), "few Pods", `"few Pods" is broken at 1s: there are 1`, "It needs no fault")

	s.Always, s.Finally = nil, atMost(0)
	simtest.Run(t, s)
	s.Steps = s.Steps[:1]
	breaks(t, run(t, s), "few Pods")
}

func note(text func(*Pool) string) func(context.Context, client.Client, *Pool) error {
	return func(ctx context.Context, c client.Client, p *Pool) error {
		p.Status.Note = text(p)
		return c.Status().Update(ctx, p)
	}
}

func TestAHotLoopIsStoppedAndNamed(t *testing.T) {
	lessontest.Slow(t)
	s := doing(note(func(*Pool) string { return elapsed().String() }))
	breaks(t, run(t, s), simtest.GoesQuiet, "did not settle", "Pool default/web had status.note changed")
}

func TestAHeartbeatIsNotQuietUnlessItIsIgnored(t *testing.T) {
	s := passing(func(ctx context.Context, mgr ctrl.Manager, p *Pool) (ctrl.Result, error) {
		return ctrl.Result{RequeueAfter: time.Minute}, note(func(*Pool) string { return elapsed().Truncate(time.Minute).String() })(ctx, mgr.GetClient(), p)
	})
	breaks(t, run(t, s), simtest.GoesQuiet, "status.note")
	s.Ignore = []string{"Pool.status.replicas", "ConfigMap", "status.no"}
	breaks(t, run(t, s), simtest.GoesQuiet)
	for _, rule := range []string{"Pool", "status", "Pool.status.note"} {
		s.Ignore = []string{rule}
		simtest.Run(t, s)
	}
}

func TestAPassThatAlwaysWritesIsNotIdempotent(t *testing.T) {
	s := doing(func(ctx context.Context, c client.Client, _ *Pool) error {
		secret := &corev1.Secret{ObjectMeta: named("password")}
		_, err := controllerutil.CreateOrUpdate(ctx, c, secret, func() error {
			secret.Data = map[string][]byte{"password": []byte(rand.Text())}
			return nil
		})
		return err
	})
	breaks(t, run(t, s), simtest.Idempotent, "Secret default/password had data.password changed")
	s.Skip = []string{simtest.Idempotent}
	simtest.Run(t, s)
}

func TestAPassThatKeepsFailingHasNotConverged(t *testing.T) {
	breaks(t, run(t, doing(func(context.Context, client.Client, *Pool) error { return errors.New("no luck") })),
		simtest.Converges, "the reconcile of default/web still fails: no luck")
	simtest.Run(t, doing(func(context.Context, client.Client, *Pool) error {
		return reconcile.TerminalError(errors.New("no luck"))
	}))
}

// Passwords, times, UIDs and names of its own making differ in every run, and are no failure.
func TestWhatAReconcilerMakesUpIsNotCompared(t *testing.T) {
	s := passing(func(ctx context.Context, mgr ctrl.Manager, p *Pool) (ctrl.Result, error) {
		var secrets corev1.SecretList
		if err := mgr.GetAPIReader().List(ctx, &secrets); err != nil || len(secrets.Items) > 0 {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, mgr.GetClient().Create(ctx, &corev1.Secret{
			ObjectMeta: named("s-" + strings.ToLower(rand.Text())),
			Data:       map[string][]byte{"password": []byte(rand.Text()), "made": []byte(strconv.FormatInt(time.Now().Unix(), 10)), "for": []byte(p.UID)},
		})
	})
	s.Faults = []simtest.Fault{simtest.Crash(time.Minute)}
	simtest.Run(t, s)
}

// It takes the first write for both, so a crash between the two leaves the second unmade.
func halfDone(ctx context.Context, c client.Client, _ *Pool) error {
	if err := c.Create(ctx, &corev1.ConfigMap{ObjectMeta: named("first")}); err != nil {
		return client.IgnoreAlreadyExists(err)
	}
	return c.Create(ctx, &corev1.ConfigMap{ObjectMeta: named("second")})
}

func TestAnEndOtherThanTheCalmOneHasNotConverged(t *testing.T) {
	s := doing(halfDone)
	simtest.Run(t, s)
	s.Faults = []simtest.Fault{simtest.Outage(time.Second).At(5 * time.Second), simtest.Crash(0).After(simtest.CreateCall, "ConfigMap", 1), simtest.Pause(time.Second).At(time.Minute)}
	r := run(t, s)
	breaks(t, r, simtest.Converges, "ConfigMap default/second is missing", "It needs one fault", "just after ConfigMap create number 1")

	s = doing(func(ctx context.Context, c client.Client, p *Pool) error {
		if p.Status.Note != "" {
			return nil
		}
		return note(func(*Pool) string { return "saw " + strconv.Itoa(p.Spec.Replicas) })(ctx, c, p)
	})
	s.Steps, s.Faults = []simtest.Step{scale(time.Second, 2)}, []simtest.Fault{simtest.Crash(5 * time.Second)}
	breaks(t, run(t, s), simtest.Converges, `Pool default/web has status.note "saw 2", but a run without faults ends with "saw 1"`)
}

// late is a controller that creates one object, by whether its first pass was held up by a crash.
func late(object func(late bool) client.Object) simtest.Scenario {
	s := doing(func(ctx context.Context, c client.Client, _ *Pool) error {
		return client.IgnoreAlreadyExists(c.Create(ctx, object(elapsed() > time.Second && elapsed() < time.Hour)))
	})
	s.Faults = []simtest.Fault{simtest.Crash(5 * time.Second)}
	return s
}

func TestNamedItemsMayEndInAnyOrder(t *testing.T) {
	service := func(lateOnes ...corev1.ServicePort) simtest.Scenario {
		return late(func(late bool) client.Object {
			s := &corev1.Service{ObjectMeta: named("web"), Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Name: "a", Port: 1}, {Name: "b", Port: 2}}}}
			if late {
				s.Spec.Ports = lateOnes
			}
			return s
		})
	}
	simtest.Run(t, service(corev1.ServicePort{Name: "b", Port: 2}, corev1.ServicePort{Name: "a", Port: 1}))
	breaks(t, run(t, service(corev1.ServicePort{Name: "b", Port: 3}, corev1.ServicePort{Name: "a", Port: 1})), simtest.Converges, "spec.ports[b].port 3, but a run without faults ends with 2")
}

func TestALongValueIsShownWhereItDiffers(t *testing.T) {
	s := late(func(late bool) client.Object {
		return &corev1.ConfigMap{ObjectMeta: named("c"), Data: map[string]string{"conf": strings.Repeat("x", 200) + "late=" + strconv.FormatBool(late)}}
	})
	breaks(t, run(t, s), simtest.Converges, `xlate=true", but a run without faults ends with …x`, `xlate=false"`)
}

func TestAConditionThatIsLeftOverIsShownByItsStatus(t *testing.T) {
	s := late(func(late bool) client.Object {
		gadget := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "example.com/v1", "kind": "Gadget", "metadata": map[string]any{"namespace": "default", "name": "g"}}}
		if late {
			gadget.Object["conditions"] = []any{map[string]any{"type": "Degraded", "status": "True", "lastTransitionTime": time.Now().Format(time.RFC3339)}}
		}
		return gadget
	})
	breaks(t, run(t, s), simtest.Converges, `conditions[Degraded].status "True", but a run without faults ends with none`)
}
