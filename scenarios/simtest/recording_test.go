package simtest_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/simtest"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

var update = flag.Bool("update", false, "rewrite the recording that the viewers' tests open")

// The viewers' tests may not import this package, so they open a saved file.
func TestTheViewersRecordingIsCurrent(t *testing.T) {
	const fixture = "../lessontest/trial.json"
	t.Setenv("SIMTEST_OUT", t.TempDir())
	s := pooled(PoolReconciler{})
	s.Steps, s.APIOnly = []simtest.Step{scale(10*time.Second, 2)}, true
	s.Faults = []simtest.Fault{simtest.StallWatch("Pod", 15*time.Second).After(simtest.CreateCall, "Pod", 1)}
	said := failing(t, func(t testing.TB) { simtest.Run(t, s) })
	got, err := os.ReadFile(strings.Trim(said[strings.LastIndex(said, "loopsim step ")+len("loopsim step "):], "'"))
	must(t, err)
	got = regexp.MustCompile(`SIMTEST_REPLAY=\S+`).ReplaceAll(got, []byte("SIMTEST_REPLAY=/tmp/simtest-TestPool-1234/faults.yaml"))
	got = bytes.ReplaceAll(got, []byte(t.Name()), []byte("TestPool"))
	if *update {
		must(t, os.WriteFile(fixture, got, 0o644))
	}
	if want, _ := os.ReadFile(fixture); !bytes.Equal(got, want) {
		t.Errorf("%s is out of date: use -update, and then run the tests of cmd and plots", fixture)
	}
}

// explained returns a result's recording, and what `loopsim why` makes of it.
func explained(t *testing.T, result *simtest.Result) (*record.Recording, string) {
	t.Helper()
	var saved bytes.Buffer
	must(t, result.Record(&saved))
	r, err := upgrade.Decode(saved.Bytes())
	must(t, err)
	for _, e := range r.Lanes[0].Events {
		if e.Type == record.Reconcile && e.Cause == 0 {
			t.Errorf("nothing woke the pass at %s", e.At)
		}
	}
	var lines []string
	for _, x := range diagnosis.Of(r, &r.Lanes[0]).Explain() {
		lines = append(lines, x.Question)
		for _, link := range x.Links {
			lines = append(lines, link.Text)
		}
	}
	return r, strings.Join(lines, "\n")
}

func TestWhyLeadsFromAViolationToItsCause(t *testing.T) {
	lessontest.Slow(t)
	under := func(s simtest.Scenario, faults ...simtest.Fault) simtest.Scenario {
		s.Faults = faults
		return s
	}
	bounded := pooled(PoolReconciler{RequeueAfter: time.Second})
	bounded.Always = atMost(3)
	panics := doing(func(_ context.Context, _ client.Client, p *Pool) error {
		if p.Spec.Replicas > 1 {
			panic("too many")
		}
		return nil
	})
	panics.Steps = []simtest.Step{scale(10*time.Second, 3)}
	once := doing(func(ctx context.Context, c client.Client, p *Pool) error {
		return client.IgnoreAlreadyExists(c.Create(ctx, &corev1.ConfigMap{ObjectMeta: named("web"), Data: map[string]string{"size": strings.Repeat("x", p.Spec.Replicas)}}))
	})
	once.Steps = []simtest.Step{scale(time.Second, 2)}

	deploys := doing(func(ctx context.Context, c client.Client, _ *Pool) error {
		d, labels := &appsv1.Deployment{ObjectMeta: named("web")}, map[string]string{"app": "web"}
		d.Spec.Replicas, d.Spec.Selector, d.Spec.Template.Labels = new(int32(2)), &metav1.LabelSelector{MatchLabels: labels}, labels
		d.Spec.Template.Spec.Containers = []corev1.Container{{Name: "main", Image: "nginx:1"}}
		return client.IgnoreAlreadyExists(c.Create(ctx, d))
	})
	deploys.Always = atMost(1)
	polls := pooled(PoolReconciler{RequeueAfter: time.Minute})
	polls.Finally = atMost(2)

	for name, c := range map[string]struct {
		scenario simtest.Scenario
		charted  string
		// story is a pattern, with … for anything.
		story string
	}{
		"an invariant": {
			under(bounded, simtest.StallWatch("Pod", 5*time.Second).At(9*time.Second)), "Pod",
			`"few Pods"…the Pod watch stalls…did not reach the cache until 14s…counted 1 Pod in a cache…while the API server had 3…created Pod web-…there are 4`,
		},
		"a crash": {
			under(doing(halfDone), simtest.Crash(5*time.Second).After(simtest.CreateCall, "ConfigMap", 1)), "ConfigMap",
			"second is missing…the controller crashes…restarted…create of ConfigMap first failed…no error and no requeue",
		},
		"a lost event": {
			under(pooled(PoolReconciler{FixedNames: true}), simtest.DropEvents("Pool").At(5*time.Second)), "Pod",
			"web-1 is missing…the last reconcile…the next Pool event is dropped…Pool web \\(spec.replicas 1 → 3\\)…was dropped",
		},
		"a field": {
			under(once, simtest.Crash(5*time.Second)), "writes",
			"the controller crashes…restarted…created ConfigMap web…data.size",
		},
		"a hot loop": {
			doing(note(func(*Pool) string { return elapsed().String() })), "writes",
			"goes-quiet…similar reconciles…triggered by the event “Pool web \\(status.note",
		},
		"a built-in loop": {deploys, "Pod", "reconciler created Deployment web…replicaset controller created Pod web-…there are 2"},
		"the end":         {polls, "writes", "there are 3…Pool web is edited…created Pod web-…a requeue in 1m"},
		"a panic":         {panics, "writes", "Pool web is edited…spec.replicas 1 → 3…too many…recording_test.go:"},
		"an error": {
			doing(func(context.Context, client.Client, *Pool) error { return errors.New("no luck") }), "writes",
			"still fails…similar reconciles…failed: no luck…backoff",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := run(t, c.scenario)
			r, story := explained(t, result)
			equal(t, "when it broke", time.Duration(r.Lanes[0].Violations[0].At), result.Failure.At)
			if !regexp.MustCompile("(?s)" + strings.ReplaceAll(c.story, "…", ".*")).MatchString(story) {
				t.Errorf("want %s, got:\n%s", c.story, story)
			}
			equal(t, "the signal charted", r.Output, c.charted)
		})
	}
}

func TestARecordingOfASoundRunHasNoViolationToExplain(t *testing.T) {
	r, story := explained(t, run(t, pooled(PoolReconciler{FixedNames: true})))
	equal(t, "whether the story has a violation", strings.Contains(story, "invariant"), false)
	equal(t, "the outcome", r.Lanes[0].Summary.Outcome, "broke no invariant")
	if horizon := time.Duration(r.Horizon()); horizon < 10*time.Second || horizon > 30*time.Second {
		t.Errorf("the charts end at %s, and the last step is at 10s", horizon)
	}
}
