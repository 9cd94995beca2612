package simtest_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/simtest"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

// effort is one number for the usual tests, and another for the thorough ones.
func effort(quick, thorough int) int {
	if lessontest.Thorough {
		return thorough
	}
	return quick
}

func TestASoundReconcilerRaisesNoAlarm(t *testing.T) {
	s := pooled(PoolReconciler{FixedNames: true, WritesStatus: true, Workers: 2})
	s.Always = atMost(3)
	trials := effort(300, 3000)
	r := simtest.Explore(t, s, simtest.Search{Trials: trials})
	equal(t, "trials", r.Trials, trials)
	if regexp.MustCompile(` 0\b|drop|reorder`).MatchString(r.String()) {
		t.Errorf("a class never hit, or was not asked for: %s", r)
	}
}

func TestAReconcilerWithManyWritesMeetsRandomFaultsToo(t *testing.T) {
	s := doing(func(ctx context.Context, c client.Client, _ *Pool) error {
		for i := range 12 {
			if err := c.Create(ctx, &corev1.ConfigMap{ObjectMeta: named("c" + strconv.Itoa(i))}); client.IgnoreAlreadyExists(err) != nil {
				return err
			}
		}
		return nil
	})
	report := explore(t, s, simtest.Search{Trials: 260}).String()
	mentions(t, report, "230 systematic", "30 random", "more systematic ones were planned")
}

func TestLostEventsAreTriedOnlyOnRequest(t *testing.T) {
	r := explore(t, pooled(PoolReconciler{FixedNames: true}), simtest.Search{Classes: []string{"drop"}})
	breaks(t, r, simtest.Converges, "Pod default/web-1 is missing", "It needs one fault")
}

func TestAFindingIsTheSameOnAnyCoresAndInItsShard(t *testing.T) {
	s := doing(halfDone)
	search := simtest.Search{Classes: []string{"fail"}}
	serial := explore(t, s, search)
	breaks(t, serial, simtest.Converges, "second is missing")
	s.Parallel = true
	equal(t, "on all cores", explore(t, s, search).String(), serial.String())
	search.Shard, search.Shards = (serial.Failure.Trial-1)%3+1, 3
	equal(t, "in its shard", explore(t, s, search).String(), serial.String())
}

// stage is a test that is meant to fail.
type stage struct {
	testing.TB
	said string
}

func (s *stage) Fatalf(format string, args ...any) {
	s.said = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func failing(t *testing.T, test func(testing.TB)) string {
	s, done := &stage{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(s)
	}()
	<-done
	return s.said
}

func TestAFailureIsSavedAndReplayed(t *testing.T) {
	t.Setenv("SIMTEST_OUT", filepath.Join(t.TempDir(), "new"))
	s := pooled(PoolReconciler{})
	s.Steps, s.Always, s.Seed = []simtest.Step{scale(10*time.Second, 2)}, atMost(2), 5
	s.Faults, s.WatchDelays = []simtest.Fault{simtest.Pause(time.Second).At(20 * time.Second)}, []simtest.WatchDelay{{Kind: "Pool", Delay: time.Millisecond}}
	said := failing(t, func(t testing.TB) { simtest.Explore(t, s, simtest.Search{}) })
	mentions(t, said, "with seed 5", "It needs one fault", "go test -run '^TestAFailureIsSavedAndReplayed$'")

	saved := regexp.MustCompile(`SIMTEST_REPLAY=(\S+) (?s:.*)loopsim why (\S+)`).FindStringSubmatch(said)
	if saved == nil {
		t.Fatal(said)
	}
	data, err := os.ReadFile(saved[2])
	must(t, err)
	recording, err := upgrade.Decode(data)
	must(t, err)
	equal(t, "the recording's", recording.Lanes[0].Violations[0].Invariant, "few Pods")

	t.Setenv("SIMTEST_REPLAY", saved[1])
	headline := regexp.MustCompile(`^.*`)
	equal(t, "the replay", headline.FindString(failing(t, func(t testing.TB) { simtest.Explore(t, s, simtest.Search{}) })), headline.FindString(said))
	s.Setup = pooled(PoolReconciler{FixedNames: true}).Setup
	simtest.Explore(t, s, simtest.Search{})
}

func TestAFailureThatDoesNotRepeatSaysSo(t *testing.T) {
	t.Setenv("SIMTEST_OUT", t.TempDir())
	passes := 0
	s := doing(func(context.Context, client.Client, *Pool) error {
		passes++
		if passes == 1 {
			panic("only once")
		}
		return nil
	})
	mentions(t, failing(t, func(t testing.TB) { simtest.Run(t, s) }), "only once", "has a different result when it is repeated")
}

// busy has four workers, with ties everywhere, and a fault of each sort.
func busy() simtest.Scenario {
	s := pooled(PoolReconciler{WritesStatus: true, RequeueAfter: 10 * time.Second, Workers: 4})
	for i := range 5 {
		s.Objects = append(s.Objects, pool("p"+strconv.Itoa(i), 2))
	}
	s.Steps = append(s.Steps, simtest.Delete(10*time.Second, pool("p0", 0)), simtest.Create(10*time.Second, &corev1.ConfigMap{ObjectMeta: named("c")}))
	s.Faults = []simtest.Fault{
		simtest.StallWatch("Pod", time.Second).After(simtest.CreateCall, "Pod", 2), simtest.LoseReplies(simtest.AnyWrite, "").Times(3),
		simtest.Crash(time.Second).After(simtest.CreateCall, "Pod", 9), simtest.Pause(time.Second).At(10 * time.Second), simtest.BreakWatch("", time.Second).At(12 * time.Second),
	}
	s.Skip, s.Duration, s.Settle = []string{simtest.Converges}, 15*time.Second, 20*time.Second
	return s
}

func TestOneSeedGivesOneTrace(t *testing.T) {
	trace := func(r *simtest.Result) [sha256.Size]byte {
		var b bytes.Buffer
		must(t, r.Record(&b))
		return sha256.Sum256(b.Bytes())
	}
	s := busy()
	r := simtest.Run(t, s)
	first, runs := trace(r), effort(20, 1000)
	for i := range runs - 1 {
		if trace(r) != first {
			t.Fatalf("run %d differs from the first", i+2)
		}
	}
	s.Seed = 2
	if trace(simtest.Run(t, s)) == first {
		t.Error("another seed gives the same trace")
	}
}

func TestRecordingChangesNothing(t *testing.T) {
	var made []diary
	s := busy()
	s.BeforeTrial = func() { made = append(made, nil) }
	s.Always = []simtest.Invariant{{Name: "diary", Check: func(ctx context.Context, r client.Reader) error {
		var list corev1.PodList
		err := r.List(ctx, &list)
		for i := range list.Items {
			made[len(made)-1].add("%s %s", list.Items[i].Name, list.Items[i].ResourceVersion)
		}
		return err
	}}}
	must(t, simtest.Run(t, s).Record(new(bytes.Buffer)))
	if len(made) != 2 || len(made[0]) < 100 || fmt.Sprint(made[0]) != fmt.Sprint(made[1]) {
		t.Errorf("%d trials, with %d and %d entries that are not the same", len(made), len(made[0]), len(made[len(made)-1]))
	}
}

// The controller does harm only after a restart, and long after all has gone quiet.
func TestASearchWaitsForSlowTimers(t *testing.T) {
	const wait = 10 * time.Minute
	for timer, setTimer := range map[string]func(context.Context, func()) ctrl.Result{
		"a requeue": func(context.Context, func()) ctrl.Result { return ctrl.Result{RequeueAfter: wait} },
		"a timer of its own": func(ctx context.Context, harm func()) ctrl.Result {
			own := time.AfterFunc(wait, harm)
			context.AfterFunc(ctx, func() { own.Stop() })
			return ctrl.Result{}
		},
	} {
		t.Run(timer, func(t *testing.T) {
			var starts int
			var started time.Time
			s := passing(func(ctx context.Context, mgr ctrl.Manager, _ *Pool) (ctrl.Result, error) {
				harm := func() { _ = mgr.GetClient().Create(ctx, config("default", "stray", "red")) }
				switch {
				case starts == 1:
					return ctrl.Result{}, nil
				case time.Since(started) >= wait:
					harm()
					return ctrl.Result{}, nil
				default:
					return setTimer(ctx, harm), nil
				}
			})
			setup := s.Setup
			s.BeforeTrial = func() { starts = 0 }
			s.Setup = func(mgr ctrl.Manager) error {
				starts, started = starts+1, time.Now()
				return setup(mgr)
			}
			s.Skip = []string{simtest.Idempotent}
			breaks(t, explore(t, s, simtest.Search{Trials: 20, Classes: []string{"crash"}}), simtest.Converges, "stray")
		})
	}
}
