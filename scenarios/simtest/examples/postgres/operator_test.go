package postgres_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/simtest"
	"github.com/loopsim/loopsim/scenarios/simtest/examples/postgres"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

func build(name string, fencing bool) simtest.Build {
	return simtest.Build{Name: name, Setup: postgres.Operator{Fencing: fencing}.Setup, Programs: []simtest.Program{postgres.Agent{Fencing: fencing}.Program()}}
}

var fenced, unfenced = build("fenced", true), build("unfenced", false)

func scenario(b simtest.Build, faults ...simtest.Fault) simtest.Scenario {
	types := runtime.NewScheme()
	utilruntime.Must(scheme.AddToScheme(types))
	utilruntime.Must(postgres.AddToScheme(types))
	return simtest.Scenario{
		Scheme:          types,
		Setup:           b.Setup,
		Programs:        b.Programs,
		Database:        &simtest.Database{Service: "db"},
		Objects:         []client.Object{&postgres.Cluster{ObjectMeta: metav1.ObjectMeta{Name: "db"}, Spec: postgres.ClusterSpec{Synchronous: true}}},
		Interchangeable: []string{"db-*"},
		Ignore:          []string{"status.term"},
		Faults:          faults,
		Settle:          8 * time.Minute, // a container's longest back-off, and then time to go quiet
		Parallel:        true,
	}
}

// effort is one number for the usual tests, and another for the thorough ones.
func effort(quick, thorough int) int {
	if lessontest.Thorough {
		return thorough
	}
	return quick
}

func TestPostgresOperator(t *testing.T) {
	lessontest.Slow(t)
	for seed := 1; seed <= effort(1, 5); seed++ {
		t.Run(fmt.Sprint("without fencing, seed ", seed), func(t *testing.T) {
			s := scenario(unfenced)
			s.Seed = uint64(seed)
			s.Skip = []string{simtest.OnePrimary} // or the search would stop at a split brain that costs no write
			r, err := s.Explore(simtest.Search{Trials: 500})
			if err != nil {
				t.Fatal(err)
			}
			if f := r.Failure; f == nil || f.Invariant != simtest.NoLostWrites || len(f.Faults) > 3 || r.LostWrites == 0 {
				t.Fatalf("want lost writes, in at most three faults, but got:\n%s", r)
			}
			t.Log(r)
		})
	}
	t.Run("with fencing", func(t *testing.T) {
		simtest.Explore(t, scenario(fenced), simtest.Search{Trials: effort(80, 2000)})
	})
}

// isolation leaves the primary with only its clients.
var isolation = simtest.Partition("primary", 2*time.Minute).From("replicas", "controller", "api").At(time.Minute)

func asynchronous(s simtest.Scenario) simtest.Scenario {
	s.Objects[0].(*postgres.Cluster).Spec.Synchronous = false
	return s
}

func TestFencingAloneLosesOnlyWhatIsCommittedWithinTheLease(t *testing.T) {
	s := asynchronous(scenario(fenced, isolation))
	r, err := s.Run()
	if err != nil {
		t.Fatal(err)
	}
	// A hundred commits a second, for a lease of 10s that was renewed up to 3s before.
	if r.LostWrites < 700 || r.LostWrites > 1000 {
		t.Errorf("%d writes were lost: %s", r.LostWrites, r)
	}
}

func TestCompareWritesOneRecordingThatExplainsEachBuild(t *testing.T) {
	comparison, err := scenario(fenced, isolation).Compare(unfenced, fenced)
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := comparison.Record(&file); err != nil {
		t.Fatal(err)
	}
	r, err := upgrade.Decode(file.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Lanes) != 2 || len(r.Lanes[0].Violations) == 0 || len(r.Lanes[1].Violations) > 0 {
		t.Fatalf("want a lane that fails and one that passes, but got:\n%s", comparison)
	}
	account := fmt.Sprint(diagnosis.Of(r, &r.Lanes[0]).Explain())
	for _, want := range []string{"unfenced changed Cluster db", "agent in db-", "runs pg_ctl promote", "nothing fenced db-0"} {
		if !strings.Contains(account, want) {
			t.Errorf("%q is not in:\n%s", want, account)
		}
	}
}

func TestOneSeedGivesOneTrace(t *testing.T) {
	r := simtest.Run(t, scenario(fenced, isolation, simtest.KillPostgres("replica").At(2*time.Minute), simtest.FailNode("primary", time.Minute).At(4*time.Minute),
		simtest.DeletePod("primary").At(6*time.Minute), simtest.Outage(20*time.Second).At(8*time.Minute)))
	var first, again bytes.Buffer
	if err := r.Record(&first); err != nil {
		t.Fatal(err)
	}
	for i := range effort(5, 50) {
		again.Reset()
		if err := r.Record(&again); err != nil || !bytes.Equal(first.Bytes(), again.Bytes()) {
			t.Fatalf("run %d differs from the first; its error is %v", i+2, err)
		}
	}
}

func TestAClusterCanBeDeletedInTheForeground(t *testing.T) {
	s := scenario(fenced)
	s.Steps = []simtest.Step{simtest.Delete(time.Minute, s.Objects[0], client.PropagationPolicy(metav1.DeletePropagationForeground))}
	simtest.Run(t, s)
}
