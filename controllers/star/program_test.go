package star

import (
	"fmt"
	"strings"
	"testing"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/loopsim/loopsim/plant/api"
)

const idle = "\ndef reconcile(ctx, key):\n  pass\n"

// The plain interpreter is the outside truth: metering must change no result, and no order of evaluation.
func TestMeteringLeavesTheLanguageAsItIs(t *testing.T) {
	for _, source := range []string{
		"a = [1]\nb = a\na += [2]\nx = (a, b, a + b, 2 * a)",
		"a = {1: 2}\nb = a\na |= {3: 4}\nx = (b, a | {5: 6}, {k: v for k, v in a.items() if k > 1})",
		"seen = []\ndef f(v):\n  seen.append(v)\n  return v\nd = {0: [0]}\nf(d)[f(0)] += f([1])\n(d[0])[1] -= 3\nx = (d, len(seen), seen[1:])",
		"def f(a, b = 1 + 2, *c, d = 'x' * 2, **e):\n  return a, b, c, d, e\nx = f(1), f(*[1, 2, 3], **{'z': 4}), (lambda a, *, b = [1][0]: a - b)(3)",
		"x = 7 // 2, 7 % -2, 7 / 2, -7 >> 1, 1 << 70, 5 & 3, 5 ^ 3, ~5, 1.5 * 2, (1 << 70) * (1 << 70), '' * (1 << 30), [] * -1",
		"x = 1 in [1], 2 not in (1,), 'a' in 'ab', 3 in range(1 << 30), 1 < 2.5, [1] <= [1, 0], None == None, 1 != 'a', not 1 == 2",
		"x = 'a,b'.split(','), ' a '.strip(), 'a-b'.partition('-'), '-'.join(['a', 'b']), 'aa'.replace('a', 'b', 1), '{} {x}'.format(1, x = 2), '%s %d' % ('a', 1), list('ab'.elems())",
		"x = sorted([3, 1, 2], key = lambda v: -v), sorted(['bb', 'a'], len), max('a', 'bb', key = len), dict(key = len), zip([1], [2]), enumerate('ab'.elems())",
		"l = [1, 2, 3]\nadd = l.append\nadd(4)\ngetattr(l, 'insert')(0, 0)\nl.pop(1)\nl[0], [l[1], y] = 7, (8, 9)\nx = l, y, l[::-1], (1, 2)[:1], b'ab'[1:], type(add), str(len)",
		"s = set([1, 2])\ns.add(3)\nx = s | set([4]), s - set([1]), s.union([5]), 0 or 'a', 0 and 1 // 0, 1 if s else 2",
		"def len(v):\n  return 'mine'\nx = len([])",
	} {
		options := &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true}
		plain, err := starlark.ExecFileOptions(options, new(starlark.Thread), "plain.star", source, nil)
		if err != nil {
			t.Fatalf("%v in:\n%s", err, source)
		}
		p, failures := Compile("metered.star", source+idle, nil)
		if failures != nil || p.Overrun != nil {
			t.Errorf("%v in:\n%s", failures, source)
		} else if got, want := p.reconcile.Globals()["x"].String(), plain["x"].String(); got != want {
			t.Errorf("got %s, want %s, from:\n%s", got, want, source)
		}
	}
}

func TestAScriptThatCannotRunIsRefusedWithItsLineAndACure(t *testing.T) {
	for source, want := range map[string]string{
		"":                                         "1: the script has no function called reconcile: add `def reconcile(ctx, key):`",
		"\ndef Reconcile(ctx, key):\n  pass":       "2: the script has no function called reconcile: rename Reconcile to reconcile",
		"def reconcile(ctx):\n  pass":              "1: reconcile must take two arguments",
		"def reconcile(a, b, c):\n  pass":          "1: reconcile must take two arguments",
		"\nimport os" + idle:                       "no access to others, the network or the wall clock",
		`load("other.star", "x")` + idle:           "1: a script cannot load another",
		"open('/etc/passwd')" + idle:               "1: undefined: open: a script is one file",
		"x = time.now()" + idle:                    "1: undefined: time",
		"try:\n  pass" + idle:                      "Starlark has no exceptions",
		"x = 10 ** 9" + idle:                       "math.pow",
		"x = 1\ny = x is None" + idle:              "write == or !=",
		`x = f"{1}"` + idle:                        "no f-strings",
		"x = max(i for i in [1])" + idle:           "no generators",
		"d = {}\ndel d[1]" + idle:                  "items.pop(key)",
		"assert 1" + idle:                          "no assert",
		"x = {1, 2}" + idle:                        "set([a, b])",
		"x = 1 < 2 < 3" + idle:                     "does not chain",
		"x = isinstance(1, int)" + idle:            "type(x)",
		"def f(x: int):\n  pass" + idle:            "no type annotations",
		"def f(x) -> int:\n  pass" + idle:          "no type annotations",
		"\nif 1  # é\n  pass" + idle:               "2: got newline, want ':': end the line with a colon",
		"def reconcile(ctx, key)\n":                "1: got newline, want ':'",
		idle + "  ctx.requeue(30)":                 "4: ctx.requeue does nothing unless it is returned",
		idle + "  while key:\n    ctx.error('no')": "5: ctx.error does nothing unless it is returned",
		"\n\nx = 1 // 0" + idle:                    "3: floored division by zero",

		`controller(resink = "1m")` + idle:                     "did you mean resync?",
		`controller(resync = "soon")` + idle:                   `1: resync: "soon"`,
		`controller(owns = ["Servise"])` + idle:                "did you mean Service?",
		`controller(owns = [None])` + idle:                     "owns has None in it",
		`controller(workers = 2.5)` + idle:                     "is a fraction",
		`controller(backoff = {"maks": "1s"})` + idle:          `unknown setting "maks"`,
		`controller(autoscales = 3)` + idle:                    "autoscales cannot be an int",
		`controller(autoscales = {"minReplicas": 200})` + idle: "minReplicas is above maxReplicas",
		`controller(linear = True)` + idle:                     "runs on a timer",
		`controller(handlers = {"Pod": len})` + idle:           "not a function of two arguments",
		`controller("1m")` + idle:                              "only named arguments",
		"controller()\ncontroller()" + idle:                    "2: controller() cannot be called here",
		strings.Repeat("#", maxScriptBytes) + idle:             "past the limit of 256 KiB",
	} {
		p, failures := Compile("mine.star", source, nil)
		if p != nil || len(failures) != 1 {
			t.Errorf("got %v, want one failure, from:\n%.200s", failures, source)
			continue
		}
		if f := failures[0]; !strings.Contains(fmt.Sprintf("%s: %s: %s", f.Innermost().Where(), f.What, f.Hint), want) {
			t.Errorf("got %v: %s\nwant %s", f, f.Hint, want)
		}
	}
}

func TestAGlobalThatCannotBeFrozenIsAnOverrun(t *testing.T) {
	p, failures := Compile("mine.star", "def outer():\n  def inner():\n    return inner\n  return inner\nf = outer()"+idle, nil)
	if failures != nil || p.Overrun == nil || !strings.Contains(p.Overrun.What, "contains itself") {
		t.Errorf("got %v and %+v", failures, p)
	}
}

func TestAnEndlessLoopIsPutAtItsLine(t *testing.T) {
	p, _ := Compile("mine.star", "x = len([])\n\nwhile True:\n  pass"+idle, nil)
	if got := p.Overrun.Innermost().Line; got != 3 {
		t.Errorf("got line %d, want 3", got)
	}
}

func TestAScriptReachesEveryKind(t *testing.T) {
	w := newVocabulary(nil)
	for _, k := range api.Kinds {
		for _, name := range append([]string{k.Name}, k.Aliases...) {
			if got, err := w.named(name); err != nil || got.Kind != k {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(Starter)
	f.Add("controller(predicate = {'Pod': 'generation'}, autoscales = True, owns = 'Pod')\nd = {0: 1}\nd[0] += 1" + idle)
	f.Fuzz(func(t *testing.T, source string) {
		p, failures := Compile("fuzz.star", source, nil)
		if (p == nil) == (failures == nil) {
			t.Fatalf("got %v and %v, want one of them", p, failures)
		}
		for _, failure := range failures {
			if failure.Innermost().File != "fuzz.star" {
				t.Fatalf("%v names no file", failure)
			}
		}
	})
}
