package explore

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func TestFindsTheKnownBugs(t *testing.T) {
	for _, c := range []struct {
		name, scenario string
		classes        Classes
		breaks         string
	}{
		{"edge", fmt.Sprintf(pods, "edge"), All(), "converges"},
		{"edge's missed event", fmt.Sprintf(pods, "edge"), Of(Drop), "converges"},
		{"double-create", fmt.Sprintf(pods, "cached"), All(), "no-double-create"},
		{"expectations", fmt.Sprintf(pods, "{type: cached, guard: expectations}"), All(), "no-double-create"},
		{"expectations expire", fmt.Sprintf(pods, "{type: cached, guard: expectations}"), Of(Stall), "no-double-create"},
		{"leak", fmt.Sprintf(cloud, "{type: provisioner, once: act-first}"), All(), "no-leaks"},
		{"time travel", fmt.Sprintf(reborn, "{type: janitor, deleteBy: name}"), All(), "no-lost-volume"},
		{"split brain", fmt.Sprintf(database, "{type: operator, fencing: false}", ""), All(), "one-primary"},
		{"a drain that a budget blocks", fmt.Sprintf(drainable, "nodes: 6", "{type: operator, switchover: false}"), All(), "converges"},
		{"two budgets for one Pod", fmt.Sprintf(drainable, "maintenance: {minAvailable: 2}", "operator"), All(), "no-failed-drain"},
		{"a bound of its own", `{duration: 3m, cluster: {replicas: 3}, controllers: [level], invariants: {ready: {atLeast: 2}}}`, All(), "ready-bounds"},
	} {
		for seed := 1; seed <= 3; seed++ {
			t.Run(fmt.Sprint(c.name, ", seed ", seed), func(t *testing.T) {
				r := explore(t, fmt.Sprintf("{seed: %d, %s", seed, c.scenario[1:]), Options{Trials: 3000, Classes: c.classes})
				if r.Finding == nil {
					t.Fatalf("nothing in %d trials", r.Made())
				}
				faults, text := len(r.Finding.Faults), r.Example.File
				ran := lab.Run(parse(t, text), record.Off)
				if lane := &ran.Lanes[0]; ran.Passed() || !slices.Contains(lane.Broken(), c.breaks) || !slices.Contains(lane.Broken(), r.Finding.Violation.Invariant) || faults < 1 || faults > 3 {
					t.Fatalf("want %s from 1 to 3 faults, and got %v from:\n%s", c.breaks, lane.Violations, text)
				}
				for i := range faults {
					without := lab.Run(parse(t, text, fmt.Sprintf("timeline.fault-%d.skip=true", i+1)), record.Off)
					if slices.Contains(without.Lanes[0].Broken(), r.Finding.Violation.Invariant) {
						t.Errorf("fault %d is not needed in:\n%s", i+1, text)
					}
				}
				if len(r.Example.Why) == 0 {
					t.Errorf("no explanation of:\n%s", text)
				}
			})
		}
	}
}

func TestRaisesNoFalseAlarm(t *testing.T) {
	lessontest.Slow(t)
	operator := func(timeline string) string { return fmt.Sprintf(database, "operator", timeline) }
	for name, c := range map[string]struct {
		scenario string
		quick    int
	}{
		"level":                 {fmt.Sprintf(pods, "level"), 2000},
		"level, up and down":    {`{duration: 3m, controllers: [level], timeline: [{at: 10s, every: 40s, set: {replicas: 5}}, {at: 30s, every: 40s, set: {replicas: 2}}]}`, 500},
		"operator":              {operator(""), 300},
		"operator, up and down": {operator("{at: 10s, set: {replicas: 5}}, {at: 90s, set: {replicas: 2}}"), 600},
		"operator, in zones":    {fmt.Sprintf(drainable, "nodes: 6", "operator"), 300},
		"operator, restarts":    {operator("{at: 10s, set: {parameters: {max_connections: 200}}}"), 100},
	} {
		t.Run(name, func(t *testing.T) {
			if lessontest.Thorough {
				c.quick = 20_000
			}
			if r := explore(t, c.scenario, Options{Trials: c.quick}); r.Finding != nil {
				t.Errorf("found:\n%s", r.Example.File)
			} else if r.Made() != c.quick {
				t.Errorf("made %d trials, want %d", r.Made(), c.quick)
			}
		})
	}
}

// The search's shortcuts, of entries that are built and trials that end early, must
// give what reading the file and running it to its end gives.
func TestATrialIsARunOfItsFile(t *testing.T) {
	lessontest.Slow(t)
	for _, text := range []string{
		fmt.Sprintf(pods, "cached"), fmt.Sprintf(pods, "edge"), fmt.Sprintf(pods, "{type: level, copies: 2, leaderElection: true}"),
		fmt.Sprintf(cloud, "{type: provisioner, once: act-first}"), fmt.Sprintf(database, "{type: operator, fencing: false}", "{at: 10s, set: {replicas: 4}}"),
		`{duration: 1m, plant: {linear: {num: [1], den: [5, 1]}}, controllers: [pid], timeline: [{at: 1s, set: {target: 1}}]}`,
	} {
		g := groundOf(t, text)
		targets := terrainOf(g)
		schedules := targets.singles()
		for n := range 60 {
			schedules = append(schedules, targets.random(n))
		}
		for _, faults := range schedules {
			c := spec.Case{Title: "A test", Duration: g.settled(faults), Comments: make([]string, len(faults))}
			for i := range faults {
				c.Faults = append(c.Faults, g.actions.Timed(&faults[i]))
			}
			read := parse(t, g.File(c))
			for i, built := range g.trialWith(t.Context(), faults, c.Duration).Scenario.Timeline {
				if built.Content != read.Timeline[i].Content {
					t.Fatalf("built %s, and read %s", built.Content, read.Timeline[i].Content)
				}
			}
			tried, ran := g.trial(t.Context(), faults, 0), g.outcome(&lab.Verdict{Lane: lab.Run(read, record.Off).Lanes[0]})
			if diff := cmp.Diff(ran.Violations, tried.Violations); diff != "" && !ran.overdue(g.Scenario.Duration) {
				t.Errorf("(-run +trial):\n%s\nof:\n%s", diff, g.File(c))
			}
		}
	}
}

func TestEveryClassHitsSomething(t *testing.T) {
	r := explore(t, fmt.Sprintf(pods, "level"), Options{Trials: 600})
	all := groundOf(t, fmt.Sprintf(pods, "level")).subject().Classes
	if len(r.Coverage) != len((all&^Of(Named("crash-pod"))).Names()) || len(r.Coverage) <= int(firstOfPlant) {
		t.Fatalf("covered only %v", r.Coverage)
	}
	for _, c := range r.Coverage {
		if c.Hit == 0 || c.Hit > c.Trials {
			t.Errorf("%s hit in %d of %d trials", c.Class, c.Hit, c.Trials)
		}
	}
	if r := explore(t, fmt.Sprintf(pods, "watchdog"), Options{Trials: 50, Classes: Of(Drop, Crash)}); r.Idle != Of(Drop) || len(r.Coverage) != 1 {
		t.Errorf("a poller has idle %v, and covered %v", r.Idle.Names(), r.Coverage)
	}
}

func TestEachWriteIsStruck(t *testing.T) {
	for _, text := range []string{fmt.Sprintf(pods, "level"), fmt.Sprintf(cloud, "saga"), fmt.Sprintf(database, "operator", "{at: 10s, set: {parameters: {max_connections: 200}}}")} {
		g := groundOf(t, text)
		targets := terrainOf(g)
		singles := slices.DeleteFunc(targets.singles(), func(s Schedule) bool { return !Of(Crash, Stall, LostReply).Has(s[0].Class) })
		if len(targets.writes) < 4 || len(singles) != 3*len(targets.writes) {
			t.Fatalf("%d schedules for %d writes", len(singles), len(targets.writes))
		}
		for i, faults := range singles {
			w, firing := targets.writes[i/3], g.trial(t.Context(), faults, 0).Firings[0]
			if late := time.Duration(firing.First) - w.Sent; firing.Hits == 0 || late < 0 || late > time.Second {
				t.Errorf("the %s at the %s of %s at %s: %+v", faults[0].Class, w.Verb, w.Kind.Name, w.Sent, firing)
			}
		}
	}
}

func TestTheFindingIsTheSameOnAnyNumberOfCores(t *testing.T) {
	text := fmt.Sprintf(pods, "{type: cached, guard: expectations}")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := explore(t, text, Options{Trials: 3000})
	runtime.GOMAXPROCS(8)
	many := explore(t, text, Options{Trials: 3000})
	if one.Example.File != many.Example.File || one.Made() != many.Made() || !slices.Equal(one.Coverage, many.Coverage) {
		t.Errorf("on one core %+v, and on eight %+v", one.Result, many.Result)
	}
}

func TestShardsTogetherAreOneRun(t *testing.T) {
	const shards, trials = 3, 400
	for _, lane := range []string{"level", "{type: cached, guard: expectations}"} {
		whole := explore(t, fmt.Sprintf(pods, lane), Options{Trials: trials})
		var first *Report
		made, hits := 0, make([]int, len(classes()))
		for i := range shards {
			r := explore(t, fmt.Sprintf(pods, lane), Options{Trials: trials, Shard: lab.Shard{Index: i, Count: shards}})
			made += r.Made()
			for j, c := range r.Coverage {
				hits[j] += c.Hit
			}
			if r.Finding != nil && (first == nil || r.Finding.Trial < first.Finding.Trial) {
				first = r
			}
		}
		if whole.Finding != nil {
			if first == nil || first.Example.File != whole.Example.File {
				t.Errorf("no shard has the finding of trial %d first", whole.Finding.Trial)
			}
			continue
		}
		for j, c := range whole.Coverage {
			if made != trials || hits[j] != c.Hit {
				t.Errorf("the shards made %d trials, and %s hit in %d; want %d and %d", made, c.Class, hits[j], trials, c.Hit)
			}
		}
	}
}

func TestTheWorkloadEndsWithTheScenario(t *testing.T) {
	r := explore(t, `{duration: 1m, controllers: [edge, level], timeline: [{at: 5s, every: 20s, set: {replicas: 2}}, {at: 2m, set: {replicas: 9}},
		{at: 9s, skip: true, set: {replicas: 7}}, {at: 8s, lanes: [level], set: {replicas: 8}}, {at: 3s, name: fault-1, note: "Mine: # all of it"}]}`, Options{Trials: 100})
	s := parse(t, r.Example.File)
	if len(s.Lanes) != 1 || len(s.Timeline) != 3 || s.Timeline[0].Until != 45*time.Second || s.Timeline[1].Note != "Mine: # all of it" || s.Timeline[2].Name != "fault-2" {
		t.Errorf("got:\n%s", r.Example.File)
	}
}

func TestALaneKeepsThePlantThatAnotherBrought(t *testing.T) {
	r := explore(t, `{duration: 1m, controllers: [edge, operator], timeline: [{at: 5s, set: {replicas: 2}}]}`, Options{Trials: 300})
	if r.Example.Alone || !parse(t, r.Example.File).Has(api.DatabasePart) {
		t.Errorf("got:\n%s", r.Example.File)
	}
}

func TestAScenarioThatFailsAsItStandsNeedsNoFault(t *testing.T) {
	r := explore(t, `{duration: 1m, controllers: [edge], timeline: [{at: 5s, dropEvents: {}}, {at: 5s, set: {replicas: 2}}]}`, Options{Trials: 100})
	if r.Made() != 1 || len(r.Finding.Faults) != 0 || !strings.Contains(r.Example.File, "duration: 1m\n") {
		t.Errorf("after %d trials:\n%s", r.Made(), r.Example.File)
	}
}

// Each of these needs more trials to find than the quick tests make.
func TestTheOperatorSurvivesRareSchedules(t *testing.T) {
	for name, timeline := range map[string]string{
		"a leaver goes on confirming commits": `{at: 10s, set: {replicas: 2}}, {at: 10s, partition: {cut: replica, from: api, for: 2m}},
			{at: 2m, partition: {cut: primary, from: [replicas, controller, api], for: 20s}}`,
		"a leaver is wanted again": `{at: 10s, set: {replicas: 2}}, {at: 1m, set: {replicas: 3}}, {at: 5s, partition: {cut: replica, from: api, for: 1m}},
			{at: 1m1s, partition: {cut: primary, from: replicas, for: 20s}}, {at: 1m, partition: {cut: primary, from: api, for: 30s}}`,
		"its cache lacks a larger spec": `{at: 10s, set: {replicas: 5}}, {at: 90s, set: {replicas: 3}}, {at: 1m, partition: {cut: primary, from: [replicas, controller, api], for: 10m}},
			{at: 90s, crashController: {staleBy: 30s}}, {at: 2m, crashController: {staleBy: 2m}}, {at: 2m10s, apiOutage: {for: 6m}}`,
		"clones wait for a fenced primary": `{at: 10s, set: {version: 18}}, {when: {command: clone, nth: 2}, partition: {cut: primary, for: 20s}}, {at: 15s, apiOutage: {for: 1m}}`,
	} {
		if r := lab.Run(parse(t, fmt.Sprintf(database, "operator", timeline), "duration=40m"), record.Off); r.Lanes[0].Violations != nil {
			t.Errorf("%s: %+v", name, r.Lanes[0].Violations)
		}
	}
}

// The script does harm only after a restart, when its requeue fires long after all has gone quiet.
func TestATrialWaitsForASlowTimer(t *testing.T) {
	const scenario = `
duration: 1m
invariants: {replicas: {atMost: 1}}
controllers:
  - name: slow
    source: |
      def reconcile(ctx, key):
          cluster, err = ctx.get("PostgresCluster", key)
          started = ctx.memory.setdefault("started", ctx.now())
          if started > 1 and ctx.now() >= started + %[1]d:
              ctx.memory["started"] = 0
              return ctx.create(ctx.new("Pod", cluster))
          return ctx.requeue(%[1]d)
`
	for wait, found := range map[time.Duration]bool{10 * time.Minute: true, 25 * time.Minute: true, time.Hour: false} {
		r := explore(t, fmt.Sprintf(scenario, wait/time.Second), Options{Trials: 50, Classes: Of(Crash)})
		if (r.Finding != nil) != found {
			t.Errorf("with a requeue of %s, got %+v", wait, r.Finding)
		} else if found && time.Duration(r.Example.Violation.At) < wait {
			t.Errorf("with a requeue of %s, got %+v", wait, r.Example.Violation)
		}
	}
}
