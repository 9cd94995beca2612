package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lessontest"
)

// numbered repeats a text that has a place for its number.
func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func put(t *testing.T, file, text string) {
	t.Helper()
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, limit string, args ...string) {
	t.Helper()
	if output, status := loopsim(args...); status != 2 || !strings.Contains(strings.Join(strings.Fields(output), " "), limit) {
		t.Errorf("got exit status %d, want 2 and %q, in:\n%.600s", status, limit, output)
	}
}

const minute = "duration: 1m\ncontrollers: [level]\n"

func lanes(n int, keys string) string {
	return "duration: 1s\ncontrollers:\n" + numbered("- {name: l%d, "+keys+"}\n", n)
}

func TestAScenarioPastALimitIsRefused(t *testing.T) {
	lessontest.Slow(t)
	t.Chdir(t.TempDir())
	put(t, "long.star", "def reconcile(ctx, key):\n    pass\n#"+strings.Repeat("x", 200_000))
	put(t, "huge.star", strings.Repeat("#", 300_000))
	put(t, "wide.csv", "time"+strings.Repeat(",a", 2001)+"\n0s"+strings.Repeat(",1", 2001))
	repeat := strings.Repeat
	const year, fleet = "duration: 300d\ncontrollers: [level]\n", "cluster: {count: 100000, replicas: 1}\n"
	for name, c := range map[string]struct{ text, limit string }{
		"size":             {minute + repeat("#", 1<<20), "limit of 1 MiB"},
		"brackets":         {minute + "x: " + repeat("[", 200_000), "limit of 64 levels"},
		"dashes":           {minute + "x:\n" + repeat("- ", 100), "limit of 64 levels"},
		"aliases in depth": {minute + "x-a: &a " + repeat("[", 40) + repeat("]", 40) + "\nx-b: " + repeat("[", 40) + "*a" + repeat("]", 40), "limit of 64 levels"},
		"aliases of lists": {minute + "x-a: &a [" + repeat("a,", 1000) + "]\nx-b: [" + repeat("*a,", 1000) + "]", "limit of 250000 values"},
		"aliases of text":  {minute + "x-a: &a " + repeat("a", 10_000) + "\nx-b: [" + repeat("*a,", 1000) + "]", "aliases expand this file past the limit of 1 MiB"},
		"values":           {minute + "x-a: [" + repeat("a,", 250_000) + "]", "the file is past the limit of 250000 values"},
		"keys":             {minute + numbered("x-%d: 1\n", 1000), "limit of 1000 keys"},
		"keys in braces":   {minute + "x-a: {" + numbered("a%d: 1, ", 1001) + "}", "limit of 1000 keys"},
		"merged keys":      {minute + "x-a: {<<: [{" + numbered("a%d: 1, ", 600) + "}, {" + numbered("b%d: 1, ", 600) + "}]}", "limit of 1000 keys"},
		"long keys":        {minute + "x-" + repeat("a", 300) + ": {" + repeat("b", 300) + ": 1}", "limit of 512 bytes"},
		"empty values":     {minute + "x-a:\n" + repeat("-\n", 20_002), "limit of 20000 empty values"},
		"documents":        {minute + repeat("---\n", 101), "limit of 100 documents"},
		"replicas":         {minute + "cluster: {replicas: 2000000000}", "limit of 1000"},
		"nodes":            {minute + "plant: {nodes: 2000000000}", "limit of 10000"},
		"clusters":         {minute + "cluster: {count: 100001}", "limit of 100000"},
		"Pods":             {minute + "cluster: {count: 100000, replicas: 2}", "limit of 150000"},
		"Pods by an edit":  {minute + fleet + "timeline: [{at: 1s, set: {replicas: 1000, clusters: 1%}}]", "limit of 150000"},
		"Pods in lanes":    {lanes(16, "type: level") + fleet, "limit of 1500000"},
		"lanes":            {lanes(257, "type: level"), "lane is past the limit of 256"},
		"controllers":      {lanes(256, "type: level") + "alongside: [" + repeat("edge,", 8) + "]", "limit of 2048 controllers"},
		"entries":          {minute + "timeline:\n" + repeat("- {at: 1s}\n", 20_001), "timeline entry is past the limit of 20000"},
		"repeats":          {year + "timeline: [{at: 0s, every: 1ns, note: a}]", "limit of 10000000 times"},
		"repeats in all":   {year + "timeline:\n" + repeat("- {at: 0s, every: 3s, note: a}\n", 2), "limit of 10000000 times in all"},
		"duration":         {"duration: 3651d\ncontrollers: [level]", "limit of 3650d"},
		"alerts":           {minute + "alerts:\n" + numbered("- {name: a%d}\n", 257), "alert is past the limit of 256"},
		"invariants":       {minute + "invariants:\n" + numbered("- {name: a%d}\n", 257), "invariant is past the limit of 256"},
		"script":           {lanes(1, "file: huge.star"), "limit of 256 KiB"},
		"scripts in all":   {lanes(5, "file: long.star"), "limit of 896 KiB"},
		"columns":          {minute + "load: {writes: wide.csv}", "limit of 2000 columns"},
	} {
		t.Run(name, func(t *testing.T) {
			put(t, "a.yaml", c.text)
			refused(t, c.limit, "run", "a.yaml")
		})
	}
}

func TestARequestPastALimitIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	const recording = `{"format": "loopsim recording", "version": 1, "lanes": [`
	put(t, "lanes.json", recording+strings.Repeat("{},", 256)+"{}]}")
	put(t, "events.json", recording+`{"events": [`+strings.Repeat("{},", 1000)+"{}]}]}")
	put(t, "huge.json", recording)
	if err := os.Truncate("huge.json", 1<<30+1); err != nil {
		t.Fatal(err)
	}
	put(t, "many.yaml", lanes(101, "type: level"))
	for command, limit := range map[string]string{
		"why lanes.json":  "limit of 256 lanes",
		"why events.json": "its events or versions are empty",
		"why huge.json":   "limit of 1 GiB",
		"plot missed-event --out a.png --size 100000x100000":                            "8192",
		"plot many.yaml --out a.png":                                                    "room for 16 lanes",
		"plot many.yaml --out a.png --kind timeline --build lanes":                      "limit of 100 frames",
		"sweep missed-event --vary api.latency=1ns..300d:1ns":                           "limit of 10000 points",
		"sweep missed-event --vary api.latency=1s..200s:1s --vary duration=1s..200s:1s": "limit of 10000 points",
		"sweep missed-event --vary api.latency=1s..200s:1s --seeds 10000":               "limit of 1000000",
		"sweep missed-event --vary api.latency=1s,2s --seeds 2000000000":                "limit of 10000",
	} {
		t.Run(command, func(t *testing.T) { refused(t, limit, strings.Fields(command)...) })
	}
}
