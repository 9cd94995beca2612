package simtest_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// diary is what a controller has seen, each with its time.
type diary []string

func (d *diary) add(format string, args ...any) {
	*d = append(*d, elapsed().Round(100*time.Microsecond).String()+" "+fmt.Sprintf(format, args...))
}

// told runs a scenario once, and returns the diary.
func (d *diary) told(t *testing.T, s simtest.Scenario) string {
	t.Helper()
	s.Skip = []string{simtest.Converges, simtest.Idempotent}
	if r := simtest.Run(t, s); strings.Contains(fmt.Sprint(r.Warnings), "affected nothing") {
		t.Error(r.Warnings)
	}
	return strings.Join(*d, ", ")
}

func TestFaultsInWatchesAndInTheProcess(t *testing.T) {
	const start = "0s setup, 5ms add 1, "
	for name, c := range map[string]struct {
		fault simtest.Fault
		want  string
	}{
		"stall":     {simtest.StallWatch("Pool", 10*time.Second), "19s 1→2, 19.001s 2→3"},
		"break":     {simtest.BreakWatch("pools", 10*time.Second), "19.005s 1→3"},
		"drop":      {simtest.DropEvents("Pool"), "11.0025s 2→3"},
		"drop two":  {simtest.DropEvents("").Times(2), ""},
		"duplicate": {simtest.DuplicateEvents("Pool"), "10.0025s 1→2, 10.0025s 1→2, 11.0025s 2→3"},
		"reorder":   {simtest.ReorderEvents("Pool"), "11.0025s 2→3, 11.0025s 1→2"},
		"pause":     {simtest.Pause(5 * time.Second), "14s 1→2, 14.001s 2→3"},
		"crash":     {simtest.Crash(5 * time.Second), "14s setup, 14.005s add 3"},
		"stale":     {simtest.StaleRestart(5*time.Second, 6*time.Second), "14s setup, 14.005s add 1, 16s 1→2, 17s 2→3"},
	} {
		t.Run(name, func(t *testing.T) {
			var d diary
			s := settingUp(func(mgr ctrl.Manager) error {
				d.add("setup")
				return ctrl.NewControllerManagedBy(mgr).For(new(Pool)).WithEventFilter(predicate.Funcs{
					CreateFunc: func(e event.CreateEvent) bool { d.add("add %d", e.Object.(*Pool).Spec.Replicas); return false },
					UpdateFunc: func(e event.UpdateEvent) bool {
						d.add("%d→%d", e.ObjectOld.(*Pool).Spec.Replicas, e.ObjectNew.(*Pool).Spec.Replicas)
						return false
					},
				}).Complete(new(PoolReconciler))
			})
			s.Steps, s.Faults = []simtest.Step{scale(10*time.Second, 2), scale(11*time.Second, 3)}, []simtest.Fault{c.fault.At(9 * time.Second)}
			equal(t, "diary", d.told(t, s), strings.TrimSuffix(start+c.want, ", "))
		})
	}
}

func TestFaultsInCalls(t *testing.T) {
	for name, c := range map[string]struct {
		fault simtest.Fault
		want  string
	}{
		"fail":       {simtest.FailCalls(simtest.CreateCall, "ConfigMap", metav1.StatusReasonTooManyRequests).Times(2), "10ms TooManyRequests, 20ms TooManyRequests, 35ms made"},
		"lost reply": {simtest.LoseReplies(simtest.AnyWrite, ""), "10ms Timeout, 20ms AlreadyExists"},
		"slow":       {simtest.SlowCalls(simtest.CreateCall, "", 500*time.Millisecond), "505ms made"},
		"too slow":   {simtest.SlowCalls(simtest.CreateCall, "", 1500*time.Millisecond), "1.005s deadline, 1.015s AlreadyExists"},
	} {
		t.Run(name, func(t *testing.T) {
			var d diary
			s := doing(func(ctx context.Context, cl client.Client, _ *Pool) error {
				ctx, cancel := context.WithTimeout(ctx, time.Second)
				defer cancel()
				err := cl.Create(ctx, &corev1.ConfigMap{ObjectMeta: named("c")})
				switch {
				case err == nil:
					d.add("made")
				case errors.Is(err, context.DeadlineExceeded):
					d.add("deadline")
				default:
					d.add("%s", apierrors.ReasonForError(err))
				}
				return client.IgnoreAlreadyExists(err)
			})
			s.Faults = []simtest.Fault{c.fault}
			equal(t, "diary", d.told(t, s), c.want)
		})
	}
}

// The waits double from 5 ms, as controller-runtime documents, on either queue.
func TestBackoffIsTheRealOneInVirtualTime(t *testing.T) {
	for _, priority := range []bool{true, false} {
		var d diary
		equal(t, "passes", d.told(t, settingUp(func(mgr ctrl.Manager) error {
			return ctrl.NewControllerManagedBy(mgr).For(new(Pool)).WithOptions(controller.Options{UsePriorityQueue: &priority}).
				Complete(reconcile.Func(func(context.Context, ctrl.Request) (ctrl.Result, error) {
					d.add("pass")
					if len(d) < 5 {
						return ctrl.Result{}, errors.New("not yet")
					}
					return ctrl.Result{RequeueAfter: 20 * time.Minute}, nil
				}))
		})), "5ms pass, 10ms pass, 20ms pass, 40ms pass, 80ms pass, 20m0.08s pass")
	}
}

func TestNothingOfACrashedReconcilerLands(t *testing.T) {
	var d diary
	s := doing(func(ctx context.Context, c client.Client, _ *Pool) error {
		if len(d) > 0 {
			return nil
		}
		d.add("began")
		defer func() { _ = c.Create(context.Background(), &corev1.ConfigMap{ObjectMeta: named("deferred")}) }()
		for _, name := range []string{"first", "second"} {
			_ = c.Create(ctx, &corev1.ConfigMap{ObjectMeta: named(name)})
		}
		return nil
	})
	s.Faults, s.Skip = []simtest.Fault{simtest.Crash(time.Second).After(simtest.CreateCall, "", 1)}, []string{simtest.Converges}
	var left corev1.ConfigMapList
	must(t, simtest.Run(t, s).Reader.List(t.Context(), &left))
	if len(left.Items) != 1 || left.Items[0].Name != "first" {
		t.Errorf("got %v", left.Items)
	}
}

// A controller gives up on its caches after two minutes, and its process exits.
func TestAManagerThatExitsInAnOutageIsRestarted(t *testing.T) {
	var d diary
	s := pooled(PoolReconciler{FixedNames: true})
	setup := s.Setup
	s.Setup = func(mgr ctrl.Manager) error {
		d.add("setup")
		return setup(mgr)
	}
	s.Faults, s.Finally = []simtest.Fault{simtest.Outage(3 * time.Minute).At(5 * time.Second), simtest.Crash(0).At(6 * time.Second)}, atMost(3)
	equal(t, "lives", d.told(t, s), "0s setup, 6s setup, 2m16s setup")
}

func TestACrashWhileTheCachesFillDoesNoHarm(t *testing.T) {
	s := pooled(PoolReconciler{FixedNames: true})
	setup := s.Setup
	s.Setup = func(mgr ctrl.Manager) error {
		return errors.Join(mgr.GetFieldIndexer().IndexField(context.Background(), new(Pool), "x", func(client.Object) []string { return nil }), setup(mgr))
	}
	s.Faults = []simtest.Fault{simtest.Crash(0).At(time.Millisecond), simtest.Crash(0).At(2 * time.Millisecond)}
	equal(t, "Pods", pods(t.Context(), simtest.Run(t, s).Reader), 3)
}

func TestAFaultThatHitsNothingIsWarnedOf(t *testing.T) {
	s := pooled(PoolReconciler{FixedNames: true})
	s.Faults = []simtest.Fault{simtest.LoseReplies(simtest.DeleteCall, "Pod"), simtest.Crash(0).After(simtest.CreateCall, "Pod", 9)}
	equal(t, "warnings", len(run(t, s).Warnings), 2)
}

func file(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "faults.yaml")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestFaultsFromAFile(t *testing.T) {
	s := pooled(PoolReconciler{})
	s.Steps, s.Always = []simtest.Step{scale(10*time.Second, 2)}, atMost(2)
	s.File = file(t, "\ufeffseed: 7\r\ntimeline:\r\n  - {at: 1s, note: A remark.}\r\n  - at: 9s\r\n    failCalls: {verb: create, kind: Pod, applied: true}\r\n  - {at: 9s, stallWatch: {kind: Pod, for: 5s}}\r\n  - {at: 20s, apiOutage: {for: 1s}}\r\n")
	breaks(t, run(t, s), "few Pods", "The seed is 7", "each of these 2 faults")

	for text, want := range map[string]string{
		"controllers: [edge]":                                                "faults.yaml:1:1",
		"timeline: [{at: 1s, set: {replicas: 2}}]":                           "add a Step in Go",
		"timeline: [{at: 1s, deletePod: {clusters: 2}}]":                     "a real reconciler has no fleet",
		"{plant: {scheduleTime: never}, timeline: [{at: 1s, failNode: {}}]}": "this test has no Nodes",
		"timeline: [{at: 1s, dropEvents: {kind: Poo}}]":                      "did you mean Po",
	} {
		s.File = file(t, text)
		if _, err := s.Run(); err == nil {
			t.Errorf("%s is accepted", text)
		} else {
			mentions(t, err.Error(), want)
		}
	}
}
