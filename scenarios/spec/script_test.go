package spec_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/loopsim/loopsim/controllers/star"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

const idleScript = "# café: \"idle\"\n\ndef reconcile(ctx, key):\n\tif key:\n\t\treturn None  # done\n"

func withScript(t *testing.T, text, file, script string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte(text), spec.Options{With: []spec.Script{{File: file, Data: []byte(script)}}})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func sourceOf(c spec.Controller) string { return c.Design.(*star.Design).Program().Source }

func TestAScriptReadsTheSameHoweverItWasSaved(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(idleScript, "\n", "\r\n"))
	for name, saved := range map[string]string{
		"BOM": "\ufeff" + idleScript, "CRLF": strings.ReplaceAll(idleScript, "\n", "\r\n"), "UTF-16": wide, "Windows-1252": strings.ReplaceAll(idleScript, "é", "\xe9"),
		"no last line feed": strings.TrimSpace(idleScript), "spaces at the ends": strings.ReplaceAll(idleScript, "\n", " \t\n") + "\n\n",
	} {
		if got := sourceOf(withScript(t, "duration: 1s", "mine.star", saved).Lanes[0].Controller); got != idleScript {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestWithReplacesALanesScriptAndKeepsTheRest(t *testing.T) {
	s := withScript(t, "duration: 1s\ncontrollers: [level, {file: absent/mine.star, copies: 2}]\nexpect: {mine: {creates: 0}}", "other/mine.star", idleScript)
	if l := s.Lanes[1]; len(s.Lanes) != 2 || l.Name != "mine" || l.Deployed.Copies != 2 || len(l.Expect) != 1 || sourceOf(l.Controller) != idleScript {
		t.Errorf("got %+v", s.Lanes)
	}
}

func TestWithReplacesTheCopiesOfItsFileUnderAnyName(t *testing.T) {
	const old = `source: "def reconcile(ctx, key): pass"`
	s := withScript(t, "duration: 1s\ncontrollers: [{name: a, file: v1/x.star, "+old+"}, {name: b, file: v2/x.star, "+old+", alongside: [{file: v1/x.star, "+old+"}]}]", "./v1/x.star", idleScript)
	if len(s.Lanes) != 2 {
		t.Fatalf("got %d lanes, want 2", len(s.Lanes))
	}
	if a, b := s.Lanes[0], s.Lanes[1]; sourceOf(a.Controller) != idleScript || sourceOf(b.Controller) == idleScript || sourceOf(b.Alongside[0]) != idleScript {
		t.Errorf("got %q, %q and %q; want only the second as it was", sourceOf(a.Controller), sourceOf(b.Controller), sourceOf(b.Alongside[0]))
	}
}

func TestALaneIsNamedForItsFile(t *testing.T) {
	for file, want := range map[string]string{"a/b/mine.star": "mine", `a\mine.STAR`: "mine", "mine.v2.star": "mine-v2", "level.star": "level-script"} {
		if got := withScript(t, "duration: 1s\ncontrollers: [level]", file, idleScript).Lanes[1].Name; got != want {
			t.Errorf("%s: got %s, want %s", file, got, want)
		}
	}
}

func TestASavedScenarioHoldsItsScriptsAsBlocks(t *testing.T) {
	folder := t.TempDir()
	script := filepath.Join(folder, "mine.star")
	if err := os.WriteFile(script, []byte(idleScript), 0o644); err != nil {
		t.Fatal(err)
	}
	s, err := spec.Parse(filepath.Join(folder, "test.yaml"), []byte("duration: 1s\ncontrollers: [mine.star, {type: level, alongside: [mine.star]}]"), spec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(script); err != nil {
		t.Fatal(err)
	}
	text, err := spec.Revise(lab.Run(s, record.Off), spec.Revision{Set: "controllers.mine.resync=5s"})
	if err != nil || strings.Count(text, "source: |\n") != 2 {
		t.Fatalf("%v, in:\n%s", err, text)
	}
	if s, err = spec.Parse("saved.yaml", []byte(text), spec.Options{}); err != nil {
		t.Fatal(err)
	}
	if sourceOf(s.Lanes[0].Controller) != idleScript || sourceOf(s.Lanes[1].Alongside[0]) != idleScript {
		t.Errorf("the scripts have changed, in:\n%s", text)
	}
}

func TestAScriptIsCheckedWithoutItsScenario(t *testing.T) {
	const reconcile = "\ndef reconcile(ctx, key): pass"
	for script, want := range map[string]string{
		`controller(reconciles = "Order", owns = ["CertificateRequest", "Pod"], watches = ["Release"])` + reconcile: "",
		"def on(ctx, event): pass\ncontroller(handlers = {'Order': on})":                                            "",
		"def few(world): return len(world.list('Order')) < 3":                                                       "",
		`controller(reconciles = "Order", resync = "soon")` + reconcile:                                             "resync",
		`controller(owns = ["Sevrice"])` + reconcile:                                                                "did you mean Service?",
		`controller(owns = ["my order"])` + reconcile:                                                               "unknown value",
		`controller(reconciles = "Order")`:                                                                          "no function called reconcile",
		"def helper(x): pass":                                                                                       "no function called reconcile",
	} {
		err := spec.CheckScript(spec.Script{File: "mine.star", Data: []byte(script)})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", script, err, want)
		}
	}
}
