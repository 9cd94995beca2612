package simtest_test

import (
	"context"
	"crypto/rand"
	mathrand "math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/simtest"
)

// The tests of knownbugs have a reconciler that breaks each comparison, and one that does not.

func creating(objects func() []client.Object) simtest.Scenario {
	return doing(func(ctx context.Context, c client.Client, _ *Pool) error {
		for _, obj := range objects() {
			if err := c.Create(ctx, obj); client.IgnoreAlreadyExists(err) != nil {
				return err
			}
		}
		return nil
	})
}

func TestAOneOffRandomChoiceRaisesNoAlarm(t *testing.T) {
	lessontest.Slow(t)
	for _, odds := range []int{2, 3, 10, 40} {
		s := creating(func() []client.Object {
			return []client.Object{config("default", "zone", strconv.FormatBool(mathrand.IntN(odds) == 0))}
		})
		s.Parallel = true
		for range effort(5, 100) {
			if r := explore(t, s, simtest.Search{Trials: 60}); r.Failure != nil {
				t.Fatalf("with a choice of 1 in %d: %s", odds, r)
			}
		}
	}
}

func TestAPassListsWhatWasMasked(t *testing.T) {
	s := creating(func() []client.Object {
		return []client.Object{&corev1.Secret{ObjectMeta: named("login"), StringData: map[string]string{"user": "app", "password": rand.Text()}}}
	})
	r := explore(t, s, simtest.Search{Trials: 3})
	equal(t, "masked", strings.Join(r.Masked, ", "), "Secret.data.password")
	mentions(t, r.String(), "Not compared, because they differ between runs without faults:\n  Secret.data.password")
}

func isLate() bool { return elapsed() > time.Second && elapsed() < time.Minute }

func TestAReportHasEveryDifferenceAndTheLineThatAllowsThem(t *testing.T) {
	s := creating(func() []client.Object {
		late := strconv.FormatBool(isLate())
		objects := []client.Object{&corev1.ConfigMap{ObjectMeta: named("c"), Data: map[string]string{"a": late, "b": late, "same": "x"}}}
		if isLate() {
			objects = append(objects, &corev1.ServiceAccount{ObjectMeta: named("stray")})
		}
		return objects
	})
	s.Faults = []simtest.Fault{simtest.Crash(5 * time.Second)}
	r := run(t, s)
	breaks(t, r, simtest.Converges, `data.a "true"`, `data.b "true"`, "default/stray is left over", `Ignore: []string{"ConfigMap.data.a", "ConfigMap.data.b", "ServiceAccount"},`)
	s.Ignore = r.Failure.Ignore
	simtest.Run(t, s)
}

// roles makes three Pods and two ConfigMaps that name the primary. If it is late, it picks another.
func roles(primaries int) simtest.Scenario {
	s := creating(func() (objects []client.Object) {
		first := 0
		if isLate() {
			first = 1
		}
		primary := "db-" + strconv.Itoa(first)
		for i := range 3 {
			pod := &corev1.Pod{ObjectMeta: named("db-" + strconv.Itoa(i)), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "postgres:18"}}}}
			pod.Labels = map[string]string{"serial": strconv.Itoa(i), "primary": strconv.FormatBool(i == first || isLate() && i > first && i < first+primaries)}
			objects = append(objects, pod)
		}
		return append(objects, config("default", "current", primary), &corev1.ConfigMap{ObjectMeta: named("by-name"), Data: map[string]string{primary: "leads"}})
	})
	s.Faults = []simtest.Fault{simtest.Crash(5 * time.Second)}
	return s
}

func TestAnotherPrimaryTakesOneLineToAllow(t *testing.T) {
	s := roles(1)
	breaks(t, run(t, s), simtest.Converges, `Interchangeable: []string{"db-*"},`)
	s.Interchangeable = []string{"db-*"}
	simtest.Run(t, s)

	s = roles(2)
	s.Interchangeable = []string{"db-*"}
	breaks(t, run(t, s), simtest.Converges, `Pod default/db-* has metadata.labels.primary "false", "true", "true", but`)
}

func TestACopyOfAPasswordMustMatchButACopyOfTheTimeNeedNot(t *testing.T) {
	copies := func(value func() string) simtest.Scenario {
		s := creating(func() []client.Object {
			v := value()
			return []client.Object{
				&corev1.Secret{ObjectMeta: named("server"), StringData: map[string]string{"password": v}},
				&corev1.ConfigMap{ObjectMeta: named("url"), Data: map[string]string{"url": "postgres://app:" + v + "@db"}},
			}
		})
		s.Faults = []simtest.Fault{simtest.Crash(5*time.Second).After(simtest.CreateCall, "Secret", 1)}
		return s
	}
	s := copies(rand.Text)
	breaks(t, run(t, s), simtest.CopiesMatch, "ConfigMap default/url does not have the same value", "Secret default/server has in data.password")
	s.Skip = []string{simtest.CopiesMatch}
	simtest.Run(t, s)
	simtest.Run(t, copies(func() string { return strconv.FormatInt(time.Now().Unix(), 10) }))
}

func TestAPodThatIsNeverReplacedHasNotRecovered(t *testing.T) {
	s := doing(func(ctx context.Context, c client.Client, p *Pool) error {
		if p.Status.Note != "" {
			return nil
		}
		pod := &corev1.Pod{ObjectMeta: named("db"), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "postgres:18"}}}}
		if err := c.Create(ctx, pod); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
		return note(func(*Pool) string { return "created" })(ctx, c, p)
	})
	breaks(t, explore(t, s, simtest.Search{Trials: 100}), simtest.Recovers, "Pod default/db is missing", "db is deleted")
	s.Skip = []string{simtest.Recovers}
	simtest.Explore(t, s, simtest.Search{Trials: 100})
}

func TestTheTestsOwnPodNeedNotComeBack(t *testing.T) {
	s := pooled(PoolReconciler{FixedNames: true})
	s.Objects = append(s.Objects, &corev1.Pod{ObjectMeta: named("client"), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "psql:18"}}}})
	s.Faults = []simtest.Fault{simtest.FailNode("client", 10*time.Minute).At(20 * time.Second)}
	equal(t, "Pods", pods(t.Context(), simtest.Run(t, s).Reader), 3)
}

func TestNoFaultIsAimedAtAWriteThatChangesNothing(t *testing.T) {
	s := polling(time.Second, note(func(*Pool) string { return "always the same" }))
	s.Duration, s.Settle = 20*time.Second, 20*time.Second
	mentions(t, explore(t, s, simtest.Search{Trials: 2}).String(), "at its 1 write")
}
