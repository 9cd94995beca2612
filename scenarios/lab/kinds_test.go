package lab_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const idleScript = "controller(reconciles = 'App')\ndef reconcile(ctx, key): pass"

// appScenario has an App that owns a Disk, one script and one invariant.
func appScenario(script, check, when, more string) string {
	return `duration: 1m
kinds: [App, {name: Disk, signals: {size: spec.size}}]
objects:
  - {kind: App, name: a, labels: {team: x}, spec: {n: 1, deep: {keep: "1", drop: 2, list: [1, {k: -2.5}]}}}
  - {kind: Disk, name: d, ownerReferences: {kind: App, name: a}, finalizers: [f], spec: {size: 5}}
controllers: [{name: c, source: ` + strconv.Quote(script) + `}]
invariants: {mine: {when: ` + when + `, source: ` + strconv.Quote("def check(world):\n  "+check) + "}}\n" + more
}

func TestDeclaredKinds(t *testing.T) {
	const app, reconcile = `world.get("App", "a")`, "controller(reconciles = 'App', owns = ['Pod'])\ndef reconcile(ctx, key):\n  a, _ = ctx.get('App', key)\n  "
	for name, c := range map[string]struct {
		script, check, more string
		broken              []string
	}{
		"a patch merges": {
			idleScript, `a = ` + app + `; return (a.spec, a.status, a.metadata.generation) == ({"n": 1, "deep": {"keep": "1", "list": [3]}}, {"ok": True}, 2)`,
			`timeline: [{at: 1s, patchCustom: {kind: App, selector: team=x, spec: {deep: {drop: null, list: [3]}}, status: {ok: true}}}]`, nil,
		},
		"a finalizer holds a collected dependent": {
			idleScript, `return world.get("Disk", "d").terminating`, `timeline: [{at: 1s, deleteCustom: {kind: App}}]`, []string{"converges"},
		},
		"stripping the finalizer lets it go": {
			idleScript, `return not world.list("Disk")`, `timeline: [{at: 1s, deleteCustom: {kind: App}}, {at: 2s, patchCustom: {kind: Disk, finalizers: []}}]`, nil,
		},
		"a create keeps its status": {
			idleScript, `return world.get("Disk", "e").status.phase == "Bound"`,
			"timeline: [{at: 1s, createCustom: {kind: Disk, name: e, spec: {size: 2}, status: {phase: Bound}}}]\nexpect: {c: {size.final: 7, disks.final: 2}}", nil,
		},
		"a stale update conflicts, and a stale patch merges": {
			reconcile + "if a.spec.n > 1: return\n  ctx.sleep(2)\n  a.spec.n += 1\n  a.spec.deep.list[1].k = ctx.update(a).reason\n  return ctx.patch(a)",
			`s = ` + app + `.spec; return (s.n, s.other, s.deep.list[1].k) == (2, 7, "Conflict")`, `timeline: [{at: 1s, patchCustom: {kind: App, spec: {other: 7}}}]`, nil,
		},
		"it owns a Pod": {
			reconcile + "return ctx.ignore(ctx.create(ctx.new('Pod', a, 'p')), 'AlreadyExists')", `return world.get("Pod", "p").status.ready and not world.list("PostgresCluster")`, "", nil,
		},
		"a stale status does not converge": {
			idleScript, `pass`, `timeline: [{at: 1s, patchCustom: {kind: App, spec: {n: 2}, status: {observedGeneration: 1}}}]`, []string{"converges"},
		},
		"beside a cluster": {
			idleScript, `return len(world.list("Pod")) == 3`, "cluster: {replicas: 2}\ntimeline: [{at: 1s, set: {replicas: 3}}]", nil,
		},
		"False is a violation": {idleScript, `return False`, "", []string{"mine"}},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := spec.Parse("app.yaml", []byte(appScenario(c.script, c.check, "end", c.more)), spec.Options{})
			if err != nil {
				t.Fatal(err)
			}
			run := lab.Run(s, record.Full)
			// The scenario that a recording holds must mean the same.
			text, err := spec.Revise(run, spec.Revision{})
			if err != nil {
				t.Fatal(err)
			}
			again, err := spec.Parse("again.yaml", []byte(text), spec.Options{Sealed: true})
			if err != nil {
				t.Fatal(err)
			}
			for _, lane := range []*record.Lane{&run.Lanes[0], &lab.Run(again, record.Off).Lanes[0]} {
				if lane.Stopped != "" || !slices.Equal(lane.Broken(), c.broken) {
					t.Errorf("stopped by %q with violations %+v, want %v", lane.Stopped, lane.Violations, c.broken)
				}
				for _, x := range lane.Expectations {
					if !x.OK {
						t.Errorf("missed %+v", x)
					}
				}
			}
		})
	}
}

func TestMistakeInAnInvariantStopsTheLane(t *testing.T) {
	for check, want := range map[string]string{
		`world.list("Dsk")`:                 `unknown kind "Dsk"`,
		`world.delete(1)`:                   "world has no field delete",
		`[x for x in range(1 << 30) if 0]`:  "past the limit",
		`return world.get("App", "b").spec`: "NoneType has no .spec",
	} {
		for _, when := range []string{"write", "end"} {
			s, err := spec.Parse("app.yaml", []byte(appScenario(idleScript, check, when, "")), spec.Options{})
			if err != nil {
				t.Fatal(err)
			}
			f := lab.Run(s, record.Off).Lanes[0].ScriptFailure
			if f == nil || !strings.Contains(f.What, want) || f.Innermost().Line != 2 {
				t.Errorf("%s at %s failed with %+v, want %q on line 2", check, when, f, want)
			}
		}
	}
}

func TestMistakesInDeclaredKinds(t *testing.T) {
	for set, want := range map[string]string{
		"kinds=[App, Disk, Pod]":                         "Pod is a built-in name",
		"kinds=[App, Disk, Replica]":                     "has a signal named replicas already",
		"kinds=[App, Disk, app]":                         "is not a valid kind name",
		"objects.d.ownerReferences={kind: App, name: z}": "there is no App z to own d",
		"objects.a.labels.n=3":                           "must be text",
		"timeline=[{at: 1s, deleteCustom: {kind: Dsk}}]": "did you mean Disk?",
		"timeline=[{at: 1s, patchCustom: {kind: Disk}}]": "this changes nothing",
		"timeline=[{at: 1s, set: {replicas: 2}}]":        "has no PostgresCluster",
		"invariants.mine.function=chek":                  "did you mean function: check?",
	} {
		_, err := spec.Parse("app.yaml", []byte(appScenario(idleScript, "pass", "end", "")), spec.Options{Set: []string{set}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", set, err, want)
		}
	}
}

func runApp(t *testing.T, script, check, more string) *record.Recording {
	t.Helper()
	s, err := spec.Parse("app.yaml", []byte(appScenario(script, check, "end", more)), spec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return lab.Run(s, record.Full)
}

func TestADeclaredSignalCanBeObserved(t *testing.T) {
	run := runApp(t, idleScript, "pass", `observed: {size: {data: "time,size\n0s,5\n30s,7\n"}}`)
	if len(run.Observed) != 1 || run.Observed[0].Signal != "size" || run.Observed[0].Samples[1].Value != 7 {
		t.Errorf("observed %+v, want size at 5 and then 7", run.Observed)
	}
}

func TestOnlyANoticeableDeletionIsAFinding(t *testing.T) {
	for stripAt, want := range map[string]int{"1005ms": 0, "3s": 1} {
		run := runApp(t, idleScript, "pass", "timeline: [{at: 1s, deleteCustom: {kind: Disk}}, {at: "+stripAt+", patchCustom: {kind: Disk, finalizers: []}}]")
		if got := run.Lanes[0].Findings; len(got) != want {
			t.Errorf("with the finalizer removed at %s: findings %+v, want %d", stripAt, got, want)
		}
	}
}

func TestAnEndlessInvariantIsNotToldToRequeue(t *testing.T) {
	if f := runApp(t, idleScript, "while True: pass", "").Lanes[0].ScriptFailure; f == nil || f.Hint != "look for a loop that never ends" {
		t.Errorf("failed with %+v", f)
	}
}

// The viewers escape what they show. This checks that free-form data reaches them quoted, and that it is stored unchanged.
func TestControlCharactersInFieldsAreQuotedAndKept(t *testing.T) {
	const inYAML, inStarlark = `"</b>\"\e[31m\a\n\u202e\u009b😀"`, `"</b>\"\x1b[31m\a\n\u202e\u009b😀"`
	run := runApp(t, idleScript, `return world.get("App", "a").spec[`+inStarlark+`] == [`+inStarlark+`]`,
		"timeline: [{at: 1s, patchCustom: {kind: App, spec: {"+inYAML+": ["+inYAML+"]}, status: {phase: "+inYAML+"}}}]")
	lane, mentions := &run.Lanes[0], 0
	if lane.Stopped != "" || len(lane.Broken()) > 0 {
		t.Errorf("the text changed: stopped by %q with violations %+v", lane.Stopped, lane.Violations)
	}
	for _, e := range lane.Events {
		mentions += strings.Count(e.Text, "</b>")
		if strings.ContainsAny(e.Text, "\x1b\a\n\u202e\u009b") {
			t.Errorf("an event has a control character: %q", e.Text)
		}
	}
	if mentions == 0 {
		t.Error("no event shows the text")
	}
}

func TestTheSummaryOfAHealthyLaneGivesATimeOnce(t *testing.T) {
	const script = "controller(reconciles = 'App')\ndef reconcile(ctx, key):\n  a, _ = ctx.get('App', key)\n  if a.spec.n > 1: return ctx.create(ctx.new('Disk', a, 'e'))"
	run := runApp(t, script, "pass", "timeline: [{at: 10s, patchCustom: {kind: App, spec: {n: 2}}}]")
	if got, want := run.Lanes[0].Summary.Cause, "at 10s the update of a triggered a reconcile, which created e"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWithNoClusterNoViewerIsPointedAtItsPods(t *testing.T) {
	r := run(t, appScenario(idleScript, "return True", "end", ""))
	equal(t, "the controlled signal", r.Controlled(), "")
	for _, s := range r.Charted() {
		if s.Unit == decl.Pods {
			t.Errorf("%s is charted", s.Name)
		}
	}
}
