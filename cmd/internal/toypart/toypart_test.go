package toypart

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/cmd/internal/cli"
	"github.com/loopsim/loopsim/plant/parts"
)

// asCommand, in the environment, makes the test binary act as loopsim.
const asCommand = "TOYPART_AS_COMMAND"

func TestMain(m *testing.M) {
	parts.All = append(parts.All, chillerPart)
	if os.Getenv(asCommand) != "" {
		os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

const (
	calm    = "duration: 2m\nplant: {chiller: {}}\ncontrollers: [level]\n"
	tripped = calm + "timeline: [{at: 20s, tripChiller: {}}]\n"
)

func save(t *testing.T, scenario string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "room.yaml")
	if err := os.WriteFile(path, []byte(scenario), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// loopsim runs a command that must end with some status, and returns all that it printed.
func loopsim(t *testing.T, status int, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	if got := cli.Main(args, strings.NewReader(""), &out, &out); got != status {
		t.Fatalf("loopsim %v: exit status %d, want %d\n%s", args, got, status, &out)
	}
	return out.String()
}

// contains ignores where lines were wrapped.
func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	flat := strings.Join(strings.Fields(text), " ")
	for _, want := range wanted {
		if !strings.Contains(flat, want) {
			t.Errorf("%q is missing from:\n%.3000s", want, text)
		}
	}
}

func TestTheResultsHaveItsSignalMetricInvariantAndFinding(t *testing.T) {
	var run struct {
		Controllers []struct {
			Verdict    string
			Metrics    map[string]any
			Violations []struct {
				Invariant string
				At        float64
			}
			Findings []struct {
				Code     string
				From, To any
			}
		}
	}
	if err := json.Unmarshal([]byte(loopsim(t, 0, "run", save(t, tripped), "-o", "json")), &run); err != nil {
		t.Fatal(err)
	}
	// It trips at 20s and is off for 40s. The room bears that for 30s, and warms by a degree a second.
	lane := run.Controllers[0]
	if lane.Verdict != "failed" || lane.Metrics["timeUncooled"] != 40.0 || lane.Metrics["roomHeat.peak"] != 40.0 {
		t.Errorf("the verdict is %s, with timeUncooled %v and roomHeat.peak %v", lane.Verdict, lane.Metrics["timeUncooled"], lane.Metrics["roomHeat.peak"])
	}
	if v := lane.Violations; len(v) != 1 || v[0].Invariant != staysCool || v[0].At != 50 {
		t.Errorf("the violations are %+v", v)
	}
	if f := lane.Findings; len(f) != 1 || f[0].Code != "no-cooling" || f[0].From != 20.0 || f[0].To != 60.0 {
		t.Errorf("the findings are %+v", f)
	}
}

func TestTheTableShowsIt(t *testing.T) {
	contains(t, loopsim(t, 0, "run", save(t, tripped)), "✗", "had no cooling for 40s", "timeUncooled", staysCool)
	contains(t, loopsim(t, 0, "run", save(t, tripped), "--set", "plant.chiller.resetTime=10s"), "✓", "had no cooling for 10s")
}

func TestWhyGivesItsCauseItsWaitAndAWhatIf(t *testing.T) {
	contains(t, loopsim(t, 0, "why", save(t, tripped)),
		"had no cooling for 40s", "the chiller's main breaker trips", "the chiller was being reset", "plant.chiller.resetTime set to 5s")
}

func TestAScenarioCanExpectItsMetricAndItsInvariant(t *testing.T) {
	loopsim(t, 0, "run", save(t, tripped+"expect: {level: {timeUncooled: 40s, violates: [stays-cool]}}"))
	loopsim(t, 1, "run", save(t, tripped+"expect: {level: {timeUncooled: 39s}}"))
}

func TestAPlantWithoutItSaysHowToGetIt(t *testing.T) {
	const without = "duration: 2m\ncontrollers: [level]\n"
	contains(t, loopsim(t, 2, "run", save(t, without+"timeline: [{at: 1s, tripChiller: {}}]")), "this plant has no chiller", "give plant a chiller")
	contains(t, loopsim(t, 2, "run", save(t, without+"signal: roomHeat")), "has no roomHeat", "give plant a chiller")
	if out := loopsim(t, 0, "run", save(t, without), "-o", "json"); strings.Contains(out, "roomHeat") {
		t.Error("a plant with no chiller has its signal")
	}
}

func TestTheSchemaAndExplainDescribeIt(t *testing.T) {
	contains(t, loopsim(t, 0, "schema"), `"resetTime"`, `"tripChiller"`, `"breaker"`, "roomHeat", `"timeUncooled"`, `"stays-cool"`)
	for topic, doc := range map[string]string{
		"plant.chiller": "How long the chiller takes to start again.",
		"tripChiller":   "The chiller loses power",
		"roomHeat":      "Degrees above normal",
		"timeUncooled":  "The time in which the chiller was off.",
		staysCool:       "The chiller is never off",
	} {
		contains(t, loopsim(t, 0, "explain", topic), doc)
	}
}

func TestExploreFindsItsFaultAndSavesAScenarioThatFails(t *testing.T) {
	found := filepath.Join(t.TempDir(), "found.yaml")
	contains(t, loopsim(t, 1, "explore", save(t, calm), "--trials", "200", "--out", found), staysCool, "the chiller's main breaker trips")
	contains(t, loopsim(t, 1, "run", found), "had no cooling")
	loopsim(t, 0, "explore", save(t, calm), "--trials", "200", "--faults", "no-trip-chiller")
}

func plot(t *testing.T, scenario, name string, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	loopsim(t, 0, append([]string{"plot", save(t, scenario), "--out", path}, flags...)...)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheFiguresDrawIt(t *testing.T) {
	contains(t, plot(t, tripped, "response.svg", "--signal", "roomHeat"), "room heat", "breaker trips")
	contains(t, plot(t, tripped, "timeline.svg", "--kind", "timeline"), "frosty")
	contains(t, plot(t, tripped, "cluster.svg", "--kind", "cluster"), ">frosty<", ">tripped<")
	contains(t, plot(t, tripped, "before.svg", "--kind", "cluster", "--at", "1s"), ">frosty<", ">humming<")
}

func TestThePlayerHasIt(t *testing.T) {
	contains(t, plot(t, tripped+"signal: roomHeat", "player.html"), "roomHeat", "frosty", "tripped", "had no cooling for 40s", "the chiller was being reset")
}
