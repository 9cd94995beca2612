package simtest_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func TestAChangeToANodeIsCompared(t *testing.T) {
	s := doing(func(ctx context.Context, c client.Client, _ *Pool) error {
		node := new(corev1.Node)
		node.Name = "simtest-2"
		_ = c.Patch(ctx, node, client.RawPatch("application/merge-patch+json", []byte(`{"metadata": {"labels": {"pool": "web"}}}`)))
		return nil
	})
	s.Faults = []simtest.Fault{simtest.LoseReplies(simtest.PatchCall, "Node")}
	simtest.Run(t, s)
	s.Faults = []simtest.Fault{simtest.FailCalls(simtest.PatchCall, "Node", "InternalError")}
	breaks(t, run(t, s), simtest.Converges, "Node simtest-2 has no metadata.labels.pool")
}

func TestBeforeTrialSeesTheClockOfItsTrial(t *testing.T) {
	var began time.Time
	s := doing(func(context.Context, client.Client, *Pool) error {
		if age := time.Since(began); age > time.Hour {
			t.Errorf("BeforeTrial was called %s ago", age)
		}
		return nil
	})
	s.BeforeTrial, s.Faults = func() { began = time.Now() }, []simtest.Fault{simtest.Crash(time.Second).At(time.Second)}
	simtest.Run(t, s)
}

func TestNoAllowanceIsOfferedWhereItWouldNotHelp(t *testing.T) {
	s := pooled(PoolReconciler{})
	s.Always, s.Faults = atMost(3), []simtest.Fault{simtest.StallWatch("Pod", 30*time.Second).After(simtest.CreateCall, "Pod", 1)}
	r := run(t, s)
	breaks(t, r, "few Pods")
	equal(t, "an allowance is offered", strings.Contains(r.String(), "allow it"), false)
}

func TestAnErrorThatIsHandledToTheEndGetsAWarning(t *testing.T) {
	r := simtest.Run(t, passing(func(context.Context, ctrl.Manager, *Pool) (ctrl.Result, error) {
		utilruntime.HandleError(errors.New("the name is taken"))
		return ctrl.Result{RequeueAfter: time.Minute}, nil
	}))
	if !slices.ContainsFunc(r.Warnings, func(w string) bool { return strings.Contains(w, "the name is taken") }) {
		t.Errorf("the warnings are %q", r.Warnings)
	}
}
