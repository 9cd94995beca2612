//go:build linux && !race

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lessontest"
)

// Each runaway is run by a process that may map 2 GB, of which Go's runtime reserves half.
func TestARunawayScriptStopsItsLaneUnderAMemoryCap(t *testing.T) {
	lessontest.Slow(t)
	const steps, calls, depth, memory, bits, nested, kept = "steps", "calls", "deep", "MiB of memory", "bits", "nested", "ctx.memory grew"
	const bomb = "b = [1]\nfor _ in range(90):\n  b = [b, b]\n"
	const tuples = "b = (1,)\nfor _ in range(90):\n  b = (b, b)\n"
	const long = "s = 'x' * 1000000\n"
	grow := func(start, step string) string { return start + "\nwhile True:\n  " + step }
	for name, c := range map[string]struct{ top, pass, want string }{
		"while":             {"", "while True:\n  pass", steps},
		"for":               {"", "for i in range(1 << 40):\n  pass", steps},
		"top level":         {"while True:\n  pass", "pass", steps},
		"top-level string":  {grow("s = 'x'", "s += s"), "pass", memory},
		"top-level tuples":  {tuples, "pass", memory},
		"live reads":        {"", grow("", "ctx.get('PostgresCluster', key, live = True)"), calls},
		"creates":           {"", grow("c, _ = ctx.get('PostgresCluster', key)", "ctx.create(ctx.new('Pod', c))"), calls},
		"cached reads":      {"", grow("", "ctx.list('Pod')"), "limit"},
		"sleeps":            {"", grow("", "ctx.sleep(0)"), calls},
		"prints":            {"", grow("", "print('x' * 200)"), "limit"},
		"recursion":         {"def f(n):\n  return f(n + 1)", "f(0)", depth},
		"recursion by key":  {"def f(n):\n  return sorted([n], key = f)", "f(0)", depth},
		"recursion at once": {"", "def f():\n  ctx.together([f, f])\nf()", calls},
		"list of a range":   {"", "list(range(1 << 40))", memory},
		"max of a range":    {"", "max(range(1 << 40))", steps},
		"sorted range":      {"", "sorted(range(1 << 40))", memory},
		"zip":               {"", "zip(range(1 << 40), range(1 << 40))", memory},
		"spread":            {"", "max(*range(1 << 40))", memory},
		"list += range":     {"", "l = []\nl += range(1 << 40)", memory},
		"comprehension":     {"", "[{} for _ in range(1 << 40)]", "limit"},
		"closures":          {"", grow("l = []", "l.append(lambda: l)"), "limit"},
		"s + s":             {"", grow("s = 'x'", "s = s + s"), memory},
		"a len of its own":  {"def len(s):\n  return s", grow("s = 'x'", "s = len(s) + len(s)"), memory},
		"item += item":      {"", grow("d = {0: 'x'}", "d[0] += d[0]"), memory},
		"string repeat":     {"", "'x' * 1000000000", memory},
		"list repeat":       {"", "1000000000 * [0]", memory},
		"extend":            {"", grow("l = [0]", "l.extend(l)"), memory},
		"bound extend":      {"", grow("l = [0]\ne = getattr(l, 'extend')", "e(l)"), memory},
		"join":              {"", long + "s.join([''] * 100000)", memory},
		"join as a key":     {"", long + "max([[''] * 100000], key = s.join)", memory},
		"replace":           {"", long + "s.replace('x', s)", memory},
		"format":            {"", long + "('{0}' * 100000).format(s)", memory},
		"percent":           {"", long + "('%(a)s' * 100000) % {'a': s}", memory},
		"slices":            {"", grow("l, kept = [0] * 100000, []", "kept.append(l[:])"), memory},
		"squaring":          {"", grow("n = 3", "n *= n"), bits},
		"shifting":          {"", grow("n = 3", "n = n << 500"), bits},
		"parsing a number":  {"", "int('9' * 10000000)", bits},
		"str of a bomb":     {"", bomb + "str(b)", memory},
		"log of a bomb":     {"", bomb + "ctx.log(b)", memory},
		"bomb in metadata":  {"", bomb + "c, _ = ctx.get('PostgresCluster', key)\nc.metadata.finalizers.append(b)\nstr(c.metadata)", memory},
		"hash of a bomb":    {"", tuples + "{b: 1}", steps},
		"wide comparison":   {"", "b = [0]\nfor _ in range(8):\n  b = [b] * 1000\nb == b", steps},
		"deep list":         {"", "b = []\nfor _ in range(100000):\n  b = [b]\nstr(b)", nested},
		"memory":            {"", "ctx.memory[ctx.now()] = 'x' * 100000\nreturn ctx.requeue(0.01)", kept},
		"memory in closure": {"", "old, s = ctx.memory.get(0), 'x' * 100000\nctx.memory[0] = lambda: (old, s)\nreturn ctx.requeue(0.01)", kept},
	} {
		t.Run(name, func(t *testing.T) {
			script := c.top + "\ndef reconcile(ctx, key):\n    " + strings.ReplaceAll(c.pass, "\n", "\n    ") + "\n"
			file := filepath.Join(t.TempDir(), "runaway.star")
			if err := os.WriteFile(file, []byte(script), 0o644); err != nil {
				t.Fatal(err)
			}
			cmd := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -v 2000000 && exec loopsim run missed-event --only runaway --with "$0"`, file)
			var stderr strings.Builder
			cmd.Stderr = &stderr
			err := cmd.Run()
			_, stop, _ := strings.Cut(stderr.String(), "lane runaway was stopped")
			stop, _, _ = strings.Cut(stop, "\n")
			_, reason, named := strings.Cut(stop, "runaway.star:")
			if cmd.ProcessState.ExitCode() != 1 || !named || !strings.Contains(reason, c.want) || strings.Contains(stderr.String(), "Starlark failed") {
				t.Errorf("got %v, want exit status 1, the file's name and %q, in:\n%.2000s", err, c.want, stderr.String())
			}
		})
	}
}
