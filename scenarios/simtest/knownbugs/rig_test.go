package knownbugs

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/explore"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/simtest"
)

const (
	page = "../../../docs/known-bugs.md"
	// searchTrials is within how many trials a bug must be found.
	searchTrials = 300
)

// setup returns the Setup of a reconciler with its bug, or of its twin.
type setup func(fixed bool) func(ctrl.Manager) error

// mechanism is a pair of reconcilers and a workload. It has no room for a hint to the search.
type mechanism struct {
	// file is the name of its source, without _test.go, by which its row in the docs is found.
	file  string
	setup setup
	// second, unless nil, runs in a process of its own.
	second  setup
	objects []client.Object
	steps   []simtest.Step

	// invariant is the one that must report the bug.
	invariant string
	// says is a part of the report, or "".
	says string
	// race means that the report must blame the order alone, and needsNoFault that a calm run has the bug.
	race, needsNoFault bool
}

// oneController is the setup of a single controller, which also watches some kinds.
func oneController(do keyFunc, kinds ...client.Object) setup {
	return func(fixed bool) func(ctrl.Manager) error {
		return func(mgr ctrl.Manager) error {
			return watching(mgr, kinds...).Complete(newOperator(mgr, fixed).reconciler(do))
		}
	}
}

func named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name}
}

func database(spec DatabaseSpec) *Database { return &Database{ObjectMeta: named("db"), Spec: spec} }

func edit(at time.Duration, change func(*DatabaseSpec)) simtest.Step {
	return simtest.Edit(at, database(DatabaseSpec{}), func(db *Database) { change(&db.Spec) })
}

func scaleTo(at time.Duration, replicas int32) simtest.Step {
	return edit(at, func(spec *DatabaseSpec) { spec.Replicas = replicas })
}

func switchProxy(at time.Duration, on bool) simtest.Step {
	return edit(at, func(spec *DatabaseSpec) { spec.Proxy = on })
}

func (m mechanism) scenario(fixed bool, seed uint64) simtest.Scenario {
	s := simtest.Scenario{Scheme: scheme, Setup: m.setup(fixed), Objects: m.objects, Steps: m.steps, Seed: seed, Parallel: true}
	if m.second != nil {
		s.Processes = []simtest.Process{{Name: "second", Setup: m.second(fixed)}}
	}
	return s
}

func (m mechanism) check(t *testing.T) {
	lessontest.Slow(t)
	seeds, twinTrials := uint64(1), 100
	if lessontest.Thorough {
		seeds, twinTrials = 5, 5000
	}
	t.Run("bug", func(t *testing.T) {
		if !m.needsNoFault {
			simtest.Run(t, m.scenario(false, 1))
		}
		var faults []string
		worst := 0
		for seed := range seeds {
			f := m.find(t, seed+1)
			faults, worst = append(faults, classesOf(f)), max(worst, f.Trial)
		}
		slices.Sort(faults)
		m.checkRow(t, slices.Compact(faults), worst)
	})
	t.Run("twin", func(t *testing.T) {
		r := simtest.Explore(t, m.scenario(true, 1), simtest.Search{Trials: twinTrials})
		if len(r.Warnings) > 0 {
			t.Errorf("a correct reconciler got warnings: %q", r.Warnings)
		}
	})
}

// find returns the failure that the default search reports for the bug.
func (m mechanism) find(t *testing.T, seed uint64) *simtest.Failure {
	r, err := m.scenario(false, seed).Explore(simtest.Search{Trials: searchTrials})
	if err != nil {
		t.Fatal(err)
	}
	if r.Failure == nil || r.Failure.Invariant != m.invariant || !strings.Contains(r.String(), m.says) {
		t.Fatalf("want a failure of %s that says %q, got: %s", m.invariant, m.says, r)
	}
	t.Log(r)
	if race := strings.Contains(r.String(), "It is a race"); race != m.race {
		t.Errorf("with seed %d, blamed on the order alone: got %t, want %t", seed, race, m.race)
	}
	if noFault := len(r.Failure.Faults) == 0; noFault != m.needsNoFault {
		t.Errorf("with seed %d, needs no fault: got %t, want %t", seed, noFault, m.needsNoFault)
	}
	return r.Failure
}

// classesOf names the classes of a failure's faults, as the docs' table does.
func classesOf(f *simtest.Failure) string {
	// These share their action with another class, and have an option that it lacks.
	options := map[explore.Class]string{explore.Stale: "staleBy:", explore.LostReply: "applied:"}
	var names []string
	for line := range strings.Lines(f.YAML) {
		name := ""
		for c := range explore.All().Each() {
			if strings.Contains(line, c.Action()+":") && strings.Contains(line, options[c]) && (name == "" || options[c] != "") {
				name = "`" + c.String() + "`"
			}
		}
		if name != "" {
			names = append(names, name)
		}
	}
	return cmp.Or(strings.Join(names, " and "), "none")
}

// checkRow compares the last three cells of the mechanism's row with what was found. The table is for five seeds,
// so the result of one need only lie within it.
func (m mechanism) checkRow(t *testing.T, faults []string, worst int) {
	row := regexp.MustCompile(`(?m)knownbugs/` + m.file + `_test\.go\).*\| (.+) \| (.+) \| (\d+) \|$`).FindStringSubmatch(readPage(t))
	found := []string{"`" + m.invariant + "`", strings.Join(faults, " or "), strconv.Itoa(worst)}
	agrees := row != nil && slices.Equal(row[1:], found)
	if row != nil && !lessontest.Thorough {
		listed, _ := strconv.Atoi(row[3]) // it is all digits
		agrees = row[1] == found[0] && slices.Contains(strings.Split(row[2], " or "), found[1]) && worst <= listed
	}
	if !agrees {
		t.Errorf("in %s, the row of %s should end in: | %s |", page, m.file, strings.Join(found, " | "))
	}
}

func readPage(t *testing.T) string {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestThePageHasEachOfSievesReportsOnce(t *testing.T) {
	const reports = 46
	links := regexp.MustCompile(`https://\S+/(issues|browse)/[\w-]+`).FindAllString(readPage(t), -1)
	slices.Sort(links)
	if all, distinct := len(links), len(slices.Compact(links)); all != reports || distinct != reports {
		t.Errorf("it has %d links to %d reports, want %d", all, distinct, reports)
	}
}
