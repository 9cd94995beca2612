package simtest_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func firstTest(t testing.TB) {
	pool := &Pool{ObjectMeta: metav1.ObjectMeta{Name: "web"}, Spec: PoolSpec{Replicas: 1}}
	simtest.Explore(t, simtest.Scenario{
		Scheme: scheme,
		Setup: func(mgr ctrl.Manager) error {
			return (&PoolReconciler{Client: mgr.GetClient()}).SetupWithManager(mgr)
		},
		Objects: []client.Object{pool},
		Steps:   []simtest.Step{simtest.Edit(10*time.Second, pool, func(p *Pool) { p.Spec.Replicas = 2 })},
	}, simtest.Search{})
}

func TestTheHowToShowsCodeThatRunsAndWhatItPrints(t *testing.T) {
	page, err := os.ReadFile("../../docs/simtest.md")
	must(t, err)
	source, err := os.ReadFile("howto_test.go")
	must(t, err)
	blocks := regexp.MustCompile("(?s)```(?:go|text)\n(.*?)\n```").FindAllStringSubmatch(string(page), -1)
	unspaced := func(code string) string { return strings.Join(strings.Fields(code), "") }
	_, body, _ := strings.Cut(blocks[0][1], "func TestPool(t *testing.T)")
	mentions(t, unspaced(string(source)), "firstTest(ttesting.TB)"+unspaced(body), unspaced(blocks[2][1]))

	t.Setenv("SIMTEST_OUT", t.TempDir())
	said := regexp.MustCompile(`[^ =]*simtest-[^/\\]*[/\\]`).ReplaceAllString(failing(t, firstTest), "/tmp/simtest-TestPool-1234/")
	equal(t, "the report", strings.ReplaceAll(said, t.Name(), "TestPool"), blocks[1][1])

	s := simtest.Scenario{
		Faults: []simtest.Fault{
			simtest.Crash(5*time.Second).After(simtest.CreateCall, "Pod", 1),
			simtest.LoseReplies(simtest.AnyWrite, "").At(10 * time.Second).Times(2),
			simtest.StallWatch("Pod", time.Minute).At(10 * time.Second),
		},
	}
	sound := pooled(PoolReconciler{FixedNames: true})
	sound.Faults = s.Faults
	equal(t, "warnings", len(simtest.Run(t, sound).Warnings), 0)
}
