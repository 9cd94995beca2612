package spec_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

const clean = `title: Café
duration: 2h30m
cluster:
  replicas: 10
api:
  watchDelay:
    Pod: 1m30s
controllers:
  - open-loop
  - type: cached
    guard: read-your-writes
    resync: off
timeline:
  - at: 10s
    dropEvents: {kind: PostgresCluster, probability: 0.5}
expect:
  cached: {replicas.settlingTime: {atMost: 30s}}
`

// meaning returns all that a scenario says, in a form that can be compared.
func meaning(t *testing.T, data string, set ...string) string {
	t.Helper()
	s, err := spec.Parse("a.yaml", []byte(data), spec.Options{Set: set})
	if err != nil || len(s.Warnings) > 0 {
		t.Fatalf("%v\nin:\n%s", err, data)
	}
	var b strings.Builder
	fmt.Fprintln(&b, s.Title, s.Duration, s.Seed)
	for _, l := range s.Lanes {
		fmt.Fprintln(&b, l.Name, l.Type, l.Design.Loop(), l.Plant, l.API.Latency, l.API.WatchDelay, l.Expect)
		for kind, delay := range l.API.KindDelays {
			fmt.Fprintln(&b, kind.Name, *delay)
		}
	}
	for _, e := range s.Timeline {
		fmt.Fprintln(&b, e.Content, e.Action.Describe())
	}
	return b.String()
}

func encoded(e encoding.Encoding, text string) string {
	data, _ := e.NewEncoder().String(text)
	return data
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	crlf := replace("\n", "\r\n")
	want := meaning(t, clean)
	for name, text := range map[string]string{
		"BOM":              "\ufeff" + clean,
		"CRLF":             crlf,
		"CR":               replace("\n", "\r"),
		"UTF-16LE":         encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), crlf),
		"UTF-16BE":         encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean),
		"UTF-16, no BOM":   encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), clean),
		"Windows-1252":     encoded(charmap.Windows1252, clean),
		"markers":          "%YAML 1.2\n---\n" + clean + "...\n",
		"Markdown fence":   "```yaml\n" + clean + "```\n",
		"empty documents":  "# a comment\n---\n" + clean + "---\n",
		"no final newline": strings.TrimSpace(clean),
		"trailing blanks":  replace("\n", " \t\n\t\n"),
		"no-break spaces":  replace("  ", "\u00a0\u00a0"),
		"letter case": replace("duration", "Duration", "watchDelay", "WATCHDELAY", "cached", "Cached", "Pod", "pod", "dropEvents", "dropevents",
			"off", "OFF", "settlingTime", "SettlingTime"),
		"snake case": replace("watchDelay", "watch_delay", "open-loop", "open_loop", "dropEvents", "drop-events", "atMost", "at_most",
			"read-your-writes", "readYourWrites", "PostgresCluster", "postgres_cluster", "settlingTime", "settling_time"),
		"durations":      replace("2h30m", "150 minutes", "1m30s", "1.5 min", "10s", "10000ms", "off", "false"),
		"numbers":        replace("replicas: 10", `replicas: "010"`, "0.5", "50%"),
		"empty sections": clean + "plant:\nsensors: {}\nalongside: []\nseed:\n",
		"anchors":        "x-defaults: &d {resync: off, guard: names}\n" + replace("resync: off", "<<: *d"),
		"JSON": "{\n\t\"title\": \"Caf\\u00e9\", \"duration\":\"2h30m\",\n\t\"cluster\": {\"replicas\": 10}, \"api\": {\"watchDelay\": {\"Pod\": \"90s\"}},\n" +
			`"controllers": ["open-loop", {"type": "cached", "guard": "read-your-writes", "resync": false}],` +
			`"timeline": [{"at": "10s", "dropEvents": {"kind": "PostgresCluster", "probability": 5e-1}}],` +
			`"expect": {"cached": {"replicas.settlingTime": {"atMost": "30s"}}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			if got := meaning(t, text); got != want {
				t.Errorf("got:\n%swant:\n%s", got, want)
			}
		})
	}
}

func TestASettingIsAnEditOfTheFile(t *testing.T) {
	const base = "duration: 1m\n"
	for _, c := range []struct{ file, set, edited string }{
		{"controllers: [level]", "controllers.level.resync=off", "controllers: [{type: level, resync: off}]"},
		{"controllers: [level]", "Controllers.LEVEL.type=edge", "controllers: [{name: level, type: edge}]"},
		{"controllers: edge\napi: {watchDelay: 1s}", "api.watchDelay.Pod=4s", "controllers: edge\napi: {watchDelay: {default: 1s, Pod: 4s}}"},
		{"controllers: edge\napi: {watchDelay: {Pod: 1s}}", "api.watchDelay=0s", "controllers: edge"},
		{"controllers: edge\napi: {watchDelay: {min: 1s, max: 2s}}", "api.watchDelay.max=3s", "controllers: edge\napi: {watchDelay: {min: 1s, max: 3s}}"},
		{"controllers: edge\napi: {latency: {min: 1s, max: 2s}}", "api.latency={median: 1s, p99: 2s}", "controllers: edge\napi: {latency: {median: 1s, p99: 2s}}"},
		{"controllers: edge", "controllers.edge.override.cluster.replicas=4", "controllers: edge\ncluster: {replicas: 4}"},
		{"controllers: edge\ntimeline: [{name: x, at: 1s, deletePod: replica}]", "timeline.x.deletePod.count=2",
			"controllers: edge\ntimeline: [{at: 1s, deletePod: {target: replica, count: 2}}]"},
		{"controllers: edge\ntimeline: [{at: 1s, deletePod: }]", "timeline.1.skip=true", "controllers: edge"},
		{"controllers: edge", "title=a: b # c", "controllers: edge\ntitle: 'a: b # c'"},
	} {
		if got, want := meaning(t, base+c.file, c.set), meaning(t, base+c.edited); got != want {
			t.Errorf("%s gave:\n%swant:\n%s", c.set, got, want)
		}
	}
}

func TestMistakesHaveAPlaceAndACure(t *testing.T) {
	const head = "duration: 1m\ncontrollers: [level]\n"
	entry := func(text string) string { return head + "timeline:\n- " + text }
	for text, want := range map[string]string{
		"":                                   "1:1: the file is empty",
		"# only a comment\n":                 "1:1: the file is empty",
		"- a":                                "1:1: this is a list, not a scenario",
		"duration: 1m":                       "1:1: the scenario has no controllers",
		"duraton: 1m\ncontrollers: [level]":  `1:1: unknown key "duraton" in the scenario: did you mean duration?`,
		"duration: 60\ncontrollers: [level]": "1:11: duration: 60 has no unit: write 60s",
		"duration: 1m\ncontrollers: []":      "2:14: controllers is empty",
		"duration: 1m\ncontrollers: [levl]":  `2:15: unknown controller type "levl": did you mean level?`,
		"duration: 1m\ncontrollers: [edge, edge]":                 `2:21: two lanes are named "edge"`,
		"duration: 1m\ncontrollers: [{type: edge, resync: 1m}]":   "it is an option of level, cached, ",
		"duration: 1m\ncontrollers: [{type: edge, name: a.b}]":    "use a-b",
		"duration: 1m\ncontrollers:\n- level: {resync: 1m}":       "write {type: level}",
		head + "Duration: 2m":                                     "3:1: Duration is given twice, here and on line 1",
		head + "replicas: 3":                                      "there is such a key at cluster.replicas",
		head + "version: 2":                                       "upgrade loopsim",
		head + "cluster: {replicas: 2.7}":                         "3:21: replicas: 2.7 is a fraction",
		head + "cluster: {replicas: -1}":                          "3:21: replicas: -1 is negative",
		head + "cluster: {replicas: 2000000000}":                  "past the limit of 1000",
		head + "cluster:\n\treplicas: 2\n\tmemory: 1Gi":           "4:1: 2 lines are indented with tabs, from this one to line 5",
		head + "cluster:\n\treplicas: 2":                          "4:1: this line is indented with a tab",
		head + "cluster:\n  replicas:2":                           "with a space after each colon",
		head + "api: {latency: {min: 1s}}":                        "not a complete distribution",
		head + "api: {latency: {min: 2s, max: 1s}}":               "3:31: max is below min",
		head + "api: {watchDelay: {Pods: 1s}}":                    "did you mean Pod?",
		head + "title: a: b":                                      "put a text that contains a colon in quotes",
		head + "title: 'a":                                        "close the quote",
		head + "title: *a":                                        "no anchor &a",
		head + "measureFrom: 2m":                                  "after the end",
		head + "---\n" + head:                                     "4:1: a second document",
		head + "expect: {levle: {creates: 1}}":                    `3:10: unknown lane "levle": did you mean level?`,
		head + "expect: {level: {replicas.finl: 1}}":              "did you mean replicas.final?",
		head + "expect: {level: {replicas.riseTime: 5}}":          "has no unit",
		head + "expect: {level: {creates: 1.5}}":                  "is a fraction",
		head + "expect: {level: {cacheLag.iae: 1}}":               "cacheLag has no setpoint",
		entry("at: 1s\n  set:\n  replicas: 1"):                    "indent it under the action's name",
		entry("{at: 1s, deletePod: {target: primary, count: 2}}"): "there is only one primary",
		head + "expect: {level: {creates: {}}}":                   "cannot fail",
		head + "expect: {level: {violates: [converge]}}":          "did you mean converges?",
		head + "x: " + strings.Repeat("[", 200_000):               "nested past the limit",
		head + strings.Repeat("#\n", spec.MaxBytes):               "past the limit of 1 MiB",
		head + aliasBomb():                                        "aliases expand this file past the limit",
		entry("{set: {replicas: 1}}"):                             "4:3: this entry does not say when",
		entry("{at: 1s}"):                                         "4:3: this entry does nothing",
		entry("{at: 1s, set: {colour: 1}}"):                       `unknown key "colour" in set`,
		entry("{at: 1s, dropEvent: {}}"):                          "did you mean dropEvents?",
		entry("{at: 1s, deletePod: , killPostgres: {}}"):          "two actions",
		entry("{at: 1s, lanes: [edge], note: a}"):                 `unknown lane "edge"`,
		entry("{at: 1s, every: 1ns, note: a}"):                    "repeat past the limit",
		entry("{at: 1s, note: one, two}"):                         "inside {…} a comma ends the note",
		entry("{at: 1s, note: Pod #2}"):                           "hides the closing brace",
		entry("{at: 1s, deletePod: node-1}"):                      "deletePod does not apply: node-1 is a node",
		entry("{at: 1s, deletePod: primry}"):                      "did you mean primary?",
		entry("{at: 1s, failNode: node-4}\nplant: {nodes: 3}"):    "4:22: failNode does not apply: this plant has no node-4",
	} {
		_, err := spec.Parse("a.yaml", []byte(text), spec.Options{})
		problems, _ := errors.AsType[spec.Problems](err)
		if len(problems) == 0 || !strings.Contains(err.Error(), want) || problems[0].Hint == "" {
			t.Errorf("%.120q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func aliasBomb() string {
	text := "x-0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		text += fmt.Sprintf("x-%d: &a%d [*a%d, *a%[3]d]\n", i, i, i-1)
	}
	return text
}

func TestWarnings(t *testing.T) {
	const head = "duration: 1m\ncontrollers: [level]\n"
	for text, want := range map[string]string{
		"title: Incident #42":                      "a.yaml:3:17: the title is cut short",
		"title: Incident # 42":                     "a.yaml:3:17: the title is cut short",
		"timeline:\n- at: 1s\n  note: #1 dies":     "a.yaml:5:9: the note is cut short",
		"timeline: [{at: 2m, note: late}]":         "a.yaml:3:17: this entry never fires",
		"timeline: [{at: 1m, deletePod: }]":        "a.yaml:3:17: this entry fires at the very end",
		"title: 'Incident #42'":                    "",
		"title: Incident   # a comment":            "",
		"title: C#":                                "",
		"lesson: |\n  code:\n  \tindented by tab ": "",
	} {
		s, err := spec.Parse("a.yaml", []byte(head+text), spec.Options{})
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := s.Warnings.Error(); !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range scenarios.Names() {
		_, data, _ := scenarios.Lesson(name)
		f.Add(data, "seed=2")
	}
	f.Add([]byte(clean), "controllers.cached.override.api.watchDelay={min: 1s, max: 2s}")
	f.Fuzz(func(t *testing.T, data []byte, setting string) {
		s, err := spec.Parse("a.yaml", data, spec.Options{Set: []string{setting}})
		if err != nil {
			return
		}
		resolved, _ := s.Resolved.MarshalJSON()
		if _, err := spec.Parse("a.json", resolved, spec.Options{}); err != nil {
			t.Errorf("the resolved scenario does not read back: %v\n%s", err, resolved)
		}
		r := &record.Recording{Scenario: record.JSON{Source: s.Resolved}}
		for _, l := range s.Lanes {
			r.Lanes = append(r.Lanes, record.Lane{Name: l.Name})
		}
		text, err := spec.Revise(r, spec.Revision{})
		again, parseErr := spec.Parse("a.yaml", []byte(text), spec.Options{})
		if err != nil || parseErr != nil || again.Title != s.Title || again.Lesson != s.Lesson || again.Name != s.Name {
			t.Errorf("the scenario does not survive being saved: %v, %v\n%s", err, parseErr, text)
		}
	})
}

func TestTextPastedFromAWebPage(t *testing.T) {
	const text = "title: 5\u00a0Pods\nduration:\u00a01m\u200b\ncontrollers: [level]\u00a0\ntimeline:\n\u00a0\u00a0-\u00a0{at:\u00a010s,\u00a0set:\u00a0{replicas:\u00a02\u00a0}}\u00a0#\u00a0up\n"
	if s, err := spec.Parse("test.yaml", []byte(text), spec.Options{}); err != nil || s.Title != "5\u00a0Pods" || len(s.Timeline) != 1 {
		t.Errorf("got %v", err)
	}
	if _, err := spec.Parse("test.yaml", []byte("duration: “1m”\ncontrollers: [level]"), spec.Options{}); err == nil || !strings.Contains(err.Error(), "straight quotes") {
		t.Errorf("got %v", err)
	}
}

func TestACSVFileIsNamedAsOne(t *testing.T) {
	for _, text := range []string{"time,rate\n0,1\n", "\"Time\",\"rate\"\n0,1\n", "time,pod: web\n"} {
		_, err := spec.Parse("load.CSV", []byte(text), spec.Options{})
		if err == nil || !strings.Contains(err.Error(), "this is a CSV file") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
