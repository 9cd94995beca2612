package upgrade_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

type object = map[string]any

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	packed, err := os.ReadFile(filepath.Join("testdata", "v1", name+".json.gz"))
	must(t, err)
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	must(t, err)
	data, err := io.ReadAll(unpacked)
	must(t, err)
	return data
}

func open(t testing.TB, name string) *record.Recording {
	t.Helper()
	r, err := upgrade.Decode(fixture(t, name))
	must(t, err)
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eachFixture(t *testing.T, test func(t *testing.T, name string)) {
	files, _ := filepath.Glob("testdata/v1/*.json.gz")
	if len(files) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".json.gz")
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

func raw(t testing.TB, data []byte) (o object) {
	t.Helper()
	must(t, json.Unmarshal(data, &o))
	return o
}

func saved(t testing.TB, r *record.Recording) []byte {
	t.Helper()
	var b bytes.Buffer
	must(t, record.Write(&b, r))
	return b.Bytes()
}

func list(v any) (objects []object) {
	items, _ := v.([]any)
	for _, item := range items {
		objects = append(objects, item.(object))
	}
	return objects
}

// missing returns the first place at which now lacks something that old has, or has another value.
func missing(old, now any, path string) string {
	switch old := old.(type) {
	case object:
		fields, _ := now.(object)
		for key, value := range old {
			if lost := missing(value, fields[key], path+"."+key); lost != "" {
				return lost
			}
		}
	case []any:
		items, _ := now.([]any)
		if len(items) != len(old) {
			return fmt.Sprintf("%s had %d items, and has %d", path, len(old), len(items))
		}
		for i := range old {
			if lost := missing(old[i], items[i], fmt.Sprintf("%s[%d]", path, i)); lost != "" {
				return lost
			}
		}
	default:
		if old != now {
			return fmt.Sprintf("%s was %v, and is %v", path, old, now)
		}
	}
	return ""
}

// Every field of the old file must be in the new one, but for those that are taken out here, which other tests follow.
func TestNothingIsLost(t *testing.T) {
	eachFixture(t, func(t *testing.T, name string) {
		old := raw(t, fixture(t, name))
		old["version"] = float64(record.FormatVersion)
		for _, lane := range list(old["lanes"]) {
			summary := lane["summary"].(object)
			summary["verdict"] = map[any]string{true: "failed", false: "ok"}[summary["failed"]]
			delete(summary, "failed")
			for _, e := range list(lane["events"]) {
				if e["type"] == "read" && (e["reason"] == "postgres" || e["reason"] == "cloud") {
					e["reason"] = "peer"
				}
			}
			delete(lane, "database")
			delete(lane, "partitions")
			for _, key := range []string{"cpuTarget", "limits", "maxSize", "noise", "burst"} { // the last two are in the scenario too
				delete(lane["loop"].(object), key)
			}
		}
		again, err := upgrade.Decode(saved(t, open(t, name)))
		must(t, err)
		if lost := missing(old, raw(t, saved(t, again)), ""); lost != "" {
			t.Error(lost)
		}
	})
}

func seconds(v any) record.Time {
	if v == nil {
		return record.Never
	}
	return record.FromSeconds(v.(float64))
}

func number(v any) float64 {
	x, _ := v.(float64)
	return x
}

func TestInstanceHistoriesBecomeEntities(t *testing.T) {
	checked := 0
	eachFixture(t, func(t *testing.T, name string) {
		r := open(t, name)
		for i, lane := range list(raw(t, fixture(t, name))["lanes"]) {
			database, _ := lane["database"].(object)
			entries := list(database["instances"])
			for j, entry := range entries {
				replaced := func(later object) bool {
					return later["name"] == entry["name"] && later["at"] == entry["at"] && later["after"] == entry["after"]
				}
				if !slices.ContainsFunc(entries[j+1:], replaced) {
					checkInstance(t, &r.Lanes[i], entry)
					checked++
				}
			}
		}
	})
	if checked < 100 {
		t.Errorf("only %d entries were checked", checked)
	}
}

func checkInstance(t *testing.T, l *record.Lane, entry object) {
	now := record.Instant{At: seconds(entry["at"]), After: record.ID(number(entry["after"]))}
	all := l.EntitiesAt(now)
	i := slices.IndexFunc(all, func(s record.Snapshot) bool { return s.Kind.Name == "Postgres" && s.Name == entry["name"] })
	if (i < 0) != (entry["role"] == "gone") {
		t.Fatalf("%v: the entity is at %d", entry, i)
	}
	if i < 0 {
		return
	}
	s := all[i]
	state, _ := entry["state"].(string)
	if s.Role != entry["role"] || s.State != state || s.Parent.Name != entry["node"] || entry["amiss"] == true && s.Health == record.Healthy {
		t.Errorf("%v became %+v", entry, s.Condition)
	}
	for key, gauge := range map[string]string{"used": "disk", "lag": "lag", "wal": "WAL", "sent": "sent", "flushed": "flushed", "replayed": "replayed", "size": "disk size", "timeline": "timeline"} {
		want := record.Ramp{Value: number(entry[key])}
		if ramp, ok := entry[key].(object); ok {
			want = record.Ramp{Value: number(ramp["value"]), Slope: number(ramp["slope"])}
		}
		if got := s.Gauges[s.Kind.GaugeIndex(gauge)]; got.Slope != want.Slope || math.Abs(got.Value-want.Value) > 1e-5+2e-9*math.Abs(want.Value) {
			t.Errorf("at %s, the %s of %s is %v, want %v", now.At, gauge, s.Name, got, want)
		}
	}
	for key, label := range map[string]string{"routed": "routes to", "written": "write to"} {
		linked := slices.ContainsFunc(l.LinksAt(now), func(k record.LinkSnapshot) bool { return k.Label == label && k.To == s.Entity.Ref })
		if linked != (entry[key] == true) {
			t.Errorf("at %s, %s is %s: %v", now.At, s.Name, key, linked)
		}
	}
}

func TestOutagesPartitionsLossesAndLevelsSurvive(t *testing.T) {
	seen := map[string]int{}
	eachFixture(t, func(t *testing.T, name string) {
		r := open(t, name)
		for i, lane := range list(raw(t, fixture(t, name))["lanes"]) {
			l, loop := &r.Lanes[i], lane["loop"].(object)
			database, _ := lane["database"].(object)
			has := func(what string, old any, found bool) {
				seen[what]++
				if !found {
					t.Errorf("it has lost the %s %v", what, old)
				}
			}
			for _, o := range list(database["outages"]) {
				has("outage", o, slices.ContainsFunc(l.Spans, func(s record.Span) bool {
					staged := s.Stages == nil && o["promoted"] == nil ||
						len(s.Stages) >= 4 && s.Stages[1].From == seconds(o["detected"]) && s.Stages[2].From == seconds(o["ordered"]) && s.Stages[3].From == seconds(o["promoted"])
					return s.From == seconds(o["from"]) && s.To == seconds(o["to"]) && float64(s.Began) == number(o["began"]) && float64(s.Ended) == number(o["ended"]) && staged
				}))
			}
			for _, p := range list(lane["partitions"]) {
				has("partition", p, slices.ContainsFunc(l.Spans, func(s record.Span) bool {
					return s.From == seconds(p["from"]) && s.To == seconds(p["to"]) && s.Text == p["text"] && fmt.Sprint(s.Affects, s.Others) == fmt.Sprint(p["cut"], p["rest"])
				}))
			}
			for _, loss := range list(database["losses"]) {
				has("loss", loss, slices.ContainsFunc(l.Findings, func(f record.Finding) bool {
					return f.From == seconds(loss["at"]) && f.Size == loss["writes"] && f.Because == loss["detail"]
				}))
			}
			levels, _ := loop["limits"].([]any)
			for _, level := range slices.DeleteFunc(append(levels, loop["cpuTarget"], loop["maxSize"]), func(v any) bool { return v == nil }) {
				has("level", level, slices.ContainsFunc(l.Loop.Guides, func(g record.Guide) bool { return g.Value == level }))
			}
		}
	})
	if len(seen) != 4 {
		t.Errorf("the fixtures have only %v", seen)
	}
}

func TestTheDiagnosisKeepsTheStoredVerdictAndHasNoWaits(t *testing.T) {
	eachFixture(t, func(t *testing.T, name string) {
		r := open(t, name)
		for i := range r.Lanes {
			l := &r.Lanes[i]
			d := diagnosis.Of(r, l)
			if d.Verdict() != l.Summary.Verdict {
				t.Errorf("%s is %s, and was %s", l.Name, d.Verdict(), l.Summary.Verdict)
			}
			if l.Summary.Verdict == record.Failed && len(d.Explain()) == 0 {
				t.Errorf("%s failed, and has no explanation", l.Name)
			}
			if l.KernelEvents != 0 || slices.ContainsFunc(l.Findings, func(f record.Finding) bool { return f.Waits != nil }) {
				t.Errorf("%s has waits, or could be run again", l.Name)
			}
		}
	})
}

func TestOldEventsGainTheirAttributes(t *testing.T) {
	for _, c := range []struct {
		fixture, what string
		is, has       func(*record.Event) bool
	}{
		{"failover", "a command names its instance", func(e *record.Event) bool { return e.Verb == "promote" }, (*record.Event).ToEntity},
		{"leaked-resource", "a call names the cloud", func(e *record.Event) bool { return e.Type == record.Call && e.Kind == "Cloud" }, func(e *record.Event) bool { return e.Peer == "the cloud" }},
		{"leaked-resource", "a known token is a safeguard", func(e *record.Event) bool { return e.Reason == "replayed" }, func(e *record.Event) bool { return e.Safeguard }},
		{"failover", "a promotion is notable", func(e *record.Event) bool { return strings.Contains(e.Text, "promoted") && e.Type != record.Read }, func(e *record.Event) bool { return e.Notable }},
		{"self-healing", "a Pod's readiness is not", func(e *record.Event) bool { return e.Type == record.Change && e.Text == "Ready" }, func(e *record.Event) bool { return !e.Notable && e.StatusOnly }},
		{"double-create", "a list is the count", func(e *record.Event) bool { return e.Type == record.Read && e.Kind == "Pod" }, func(e *record.Event) bool { return e.Signal == "replicas" }},
		{"hpa-delay", "a gauge names its signal", func(e *record.Event) bool { return e.Reason == record.FromGauge }, func(e *record.Event) bool { return e.Signal == "utilization" }},
	} {
		matched := 0
		for _, l := range open(t, c.fixture).Lanes {
			for i := range l.Events {
				if e := &l.Events[i]; c.is(e) && !c.has(e) {
					t.Errorf("%s: %+v", c.what, e)
				} else if c.is(e) {
					matched++
				}
			}
		}
		if matched == 0 {
			t.Errorf("%s: no event shows it", c.what)
		}
	}
}

// The old signals were counted as the run went, so they are outside truth for what is rebuilt here.
func TestRebuiltFactsAgreeWithTheOldSignals(t *testing.T) {
	counts := map[string]func(record.Snapshot) bool{
		"replicas":   func(s record.Snapshot) bool { return s.Kind.Name == "Pod" && s.Phase != record.Stopping },
		"resources":  func(s record.Snapshot) bool { return s.Kind.Name == "resource" },
		"unrecorded": func(s record.Snapshot) bool { return s.Kind.Name == "resource" && s.Health == record.Warning },
	}
	for _, name := range []string{"double-create", "self-healing", "finalizer", "leaked-resource", "rolling-update", "hpa-delay"} {
		r := open(t, name)
		for i := range r.Lanes {
			l := &r.Lanes[i]
			for signal, counted := range counts {
				for _, p := range r.Series(l, signal) {
					entities := slices.DeleteFunc(l.EntitiesAt(record.EndOf(p.At)), func(s record.Snapshot) bool { return !counted(s) })
					if want := r.Series(l, signal).At(p.At); float64(len(entities)) != want {
						t.Fatalf("%s, %s: at %s %s is %v, and there are %d such entities", name, l.Name, p.At, signal, want, len(entities))
					}
				}
			}
			count, deletions := r.Series(l, "replicas")[0].Value, 0
			for _, e := range l.Events {
				if v := l.Version(e.Version); e.Type == record.Change {
					count += float64(e.Effect)
					deletions += map[bool]int{true: 1}[v.Deleting && v.Kind == "Pod"]
				}
			}
			if want := r.Series(l, "replicas").At(l.End); count != want || name == "rolling-update" && deletions == 0 {
				t.Errorf("%s, %s: the effects add up to %v, want %v; %d deletions began", name, l.Name, count, want, deletions)
			}
		}
	}
}

func TestAnOldLaneHasItsBeliefs(t *testing.T) {
	r := open(t, "missed-event")
	spec := r.Belief(&r.Lanes[0], "desired").At(record.EndOf(record.Time(time.Minute)))
	if truth := r.Series(&r.Lanes[0], "desired").At(r.Duration); spec.Value != 1 || truth != 3 {
		t.Errorf("it believes %v of a spec of %v", spec.Value, truth)
	}
}

func TestDamageIsRefusedWithItsPlace(t *testing.T) {
	old, present := string(fixture(t, "split-brain")), string(saved(t, open(t, "split-brain")))
	for _, c := range []struct{ file, from, to, want string }{
		{old, `"instances":[{"at":0`, `"instances":[{"at":9999`, "lane 1: its instances are out of order"},
		{old, `"instances":[`, `"instances":[7,`, "cannot unmarshal number"},
		{string(fixture(t, "failover")), `"began":`, `"began":99999,"was":`, "is out of place"},
		{old, `"partitions":[{"from":`, `"partitions":[{"from":9999,"was":`, "is out of place"},
		{present, `"entities":[{"kind":"`, `"entities":[{"kind":"x`, "entity 1 is out of place"},
		{present, `"gauges":[[`, `"gauges":[[],[`, "is out of place"},
		{present, `"states":[{"at":0`, `"states":[{"after":-1,"at":0`, "1 is out of place"},
		{present, `"spans":[{`, `"spans":[{"from":9999,"to":null},{`, "span 1 is out of place"},
		{present, `"ceiling":"diskSize"`, `"ceiling":"sky"`, `the signal "diskUsed" refers to a missing signal`},
		{present, `"measures":["`, `"measures":["x`, "refers to a missing signal"},
	} {
		_, err := upgrade.Decode([]byte(strings.Replace(c.file, c.from, c.to, 1)))
		if err == nil || !strings.Contains(err.Error(), "the recording is damaged") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.to, err, c.want)
		}
	}
}

// damage replaces one value, at any depth, with one of the same type or with none.
func damage(t *rapid.T, v any) any {
	switch v := v.(type) {
	case object:
		if keys := reflect.ValueOf(v).MapKeys(); len(keys) > 0 && rapid.IntRange(0, 19).Draw(t, "stop") > 0 {
			slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
			key := rapid.SampledFrom(keys).Draw(t, "key").String()
			v[key] = damage(t, v[key])
			return v
		}
	case []any:
		if len(v) > 0 && rapid.IntRange(0, 9).Draw(t, "stop") > 0 {
			i := rapid.IntRange(0, len(v)-1).Draw(t, "item")
			v[i] = damage(t, v[i])
			return v
		}
	case float64:
		return rapid.SampledFrom([]any{nil, 0, -1, v + 1, 1e6}).Draw(t, "number")
	case string:
		return rapid.SampledFrom([]string{"", "Pod", "read", "change", "primary", "replicas"}).Draw(t, "text")
	case bool:
		return !v
	}
	return nil
}

func TestADamagedFileIsRefusedOrCanBeFollowed(t *testing.T) {
	var files [][]byte
	for _, name := range []string{"ephemeral-storage", "leaked-resource", "missed-event", "trial-crash"} {
		files = append(files, fixture(t, name), saved(t, open(t, name)))
	}
	rapid.Check(t, func(rt *rapid.T) {
		file := raw(t, files[rapid.IntRange(0, len(files)-1).Draw(rt, "file")])
		file["lanes"].([]any)[0] = damage(rt, file["lanes"].([]any)[0])
		data, _ := json.Marshal(file)
		r, err := upgrade.Decode(data)
		if err != nil {
			return
		}
		for i := range r.Lanes {
			l := &r.Lanes[i]
			diagnosis.Of(r, l).Explain()
			r.Spans(l)
			l.LinksAt(record.EndOf(l.End))
			l.EntitiesAt(record.EndOf(l.End))
			for _, s := range r.Signals {
				if b := r.Belief(l, s.Name); b != nil {
					b.At(record.EndOf(l.End)).Age(l.End)
				}
			}
		}
	})
}
