package star

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/loopsim/loopsim/sim/record"
)

// mistake is a bug in a script. Unlike the error of a call, the script cannot handle it: it stops the lane.
type mistake struct {
	what, hint string
	// overrun means that the script exceeded a limit.
	overrun bool
}

func (m *mistake) Error() string { return m.what }

func newMistake(hint, format string, args ...any) error {
	return &mistake{what: fmt.Sprintf(format, args...), hint: hint}
}

func overrun(what, hint string) error { return &mistake{what, hint, true} }

const (
	referenceHint = "`loopsim explain ctx` lists everything that a script can call"
	// tracebackEnds is how many frames a long traceback keeps at each end.
	tracebackEnds = 5
	longestText   = 300
)

func shorten(text string) string {
	if len(text) <= longestText {
		return text
	}
	return strings.ToValidUTF8(text[:longestText], "") + "…"
}

func (p *Program) frame(function string, at syntax.Position) record.Frame {
	f := record.Frame{File: p.File, Line: int(at.Line), Column: int(at.Col), Function: function}
	if f.Line >= 1 && f.Line <= len(p.lines) {
		f.Source = shorten(p.lines[f.Line-1])
	}
	return f
}

// failure adds the position in the script to an error. An error without a call stack gets the position of the
// function in.
func (p *Program) failure(err error, in *starlark.Function) *record.Failure {
	f := &record.Failure{What: shorten(err.Error())}
	if m, ok := errors.AsType[*mistake](err); ok {
		f.What, f.Hint = shorten(m.what), m.hint
		if p.isInvariant && errors.Is(err, errSteps) { // an invariant cannot requeue
			f.Hint = "look for a loop that never ends"
		}
	} else {
		f.Hint = hintFor(f.What)
		if strings.Contains(f.What, "NoneType") && p.isInvariant {
			f.Hint = "an object or a field that is absent is None: check for that first"
		} else if strings.Contains(f.What, "NoneType") && p.settings.ownKinds != nil {
			f.Hint = "an absent field is None, and so is the result of a call that fails: check for that first"
		}
	}
	if failed, ok := errors.AsType[*starlark.EvalError](err); ok {
		for _, frame := range failed.CallStack {
			if frame.Pos.Line > 0 {
				f.Traceback = append(f.Traceback, p.frame(frame.Name, frame.Pos))
			}
		}
	}
	switch n := len(f.Traceback); {
	case n > 2*tracebackEnds:
		f.Traceback[tracebackEnds-1].Skipped = n - 2*tracebackEnds
		f.Traceback = append(f.Traceback[:tracebackEnds], f.Traceback[n-tracebackEnds:]...)
	case n == 0 && in != nil:
		f.Traceback = []record.Frame{p.frame(in.Name(), in.Position())}
	case n == 0:
		f.Traceback = []record.Frame{{File: p.File, Line: 1, Function: topLevel}}
	}
	return f
}

const topLevel = "<toplevel>"

const noFormats = "Starlark formats have no width or precision: write %s, %d or {}"

// hintFor returns a hint for the interpreter errors that beginners meet most often.
func hintFor(what string) string {
	for _, known := range [][2]string{
		{"frozen", "globals cannot change once the top level has run: keep state in ctx.memory"},
		{"tuple has no .", "this call returns a result and an error: write `answer, err = ctx.…`"},
		{"NoneType has no .", "a call that fails returns None as its result: check its error first"},
		{"NoneType value is not iterable", "a call that fails returns None as its result: check its error first"},
		{"NoneType in sequence assignment", "this call returns only an error: write `err = ctx.…`"},
		{"error in sequence assignment", "this call returns only an error: write `err = ctx.…`"},
		{"referenced before assignment", "a function cannot assign to a global: keep state in ctx.memory"},
		{"ctx has no .", referenceHint},
		{"dict has no .", "use brackets for a dict's entries, as in ctx.memory[\"name\"]"},
		{"field of dict", "use brackets for a dict's entries, as in ctx.memory[\"name\"]"},
		{"list has no .sort", "write items = sorted(items)"},
		{"index operation NoneType[", "a call that fails returns None as its result: check its error first"},
		{"[string]", "use dots for an object's fields, as in cluster.spec.replicas"},
		{"got float, want int", "/ gives a fraction: use //, or int(x)"},
		{"unknown conversion", noFormats},
		{"format spec features", noFormats},
		{"during iteration", "loop over a copy, as in `for name in list(names):`"},
		{"not in dict", "use .get(key, default): ctx.memory is empty at the start, and after a crash"},
	} {
		if strings.Contains(what, known[0]) {
			return known[1]
		}
	}
	return ""
}

// compileFailures converts syntax errors and unresolved names to failures.
func (p *Program) compileFailures(err error) (all []*record.Failure) {
	add := func(at syntax.Position, what string) {
		frame := p.frame(topLevel, at)
		all = append(all, &record.Failure{What: shorten(what), Hint: syntaxHint(what, frame.Source), Traceback: []record.Frame{frame}})
	}
	if list, ok := errors.AsType[resolve.ErrorList](err); ok {
		seen := map[resolve.Error]bool{} // a rewritten x += y has x twice
		for _, e := range list {
			if !seen[e] {
				add(e.Pos, e.Msg)
			}
			seen[e] = true
		}
	} else if e, ok := errors.AsType[syntax.Error](err); ok {
		if strings.HasPrefix(e.Msg, "got newline") && e.Pos.Col == 1 && e.Pos.Line > 1 { // the parser has gone past it
			e.Pos.Line--
			e.Pos.Col = int32(utf8.RuneCountInString(p.frame(topLevel, e.Pos).Source)) + 1
		}
		add(e.Pos, e.Msg)
	} else {
		all = append(all, p.failure(err, nil))
	}
	return all
}

const noImports = "a script is one file, with no access to others, the network or the wall clock: it has ctx and math"

// syntaxHint explains how Starlark differs from Python, for an error in a line.
func syntaxHint(what, line string) string {
	word, _, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(line, ":", " ")), " ")
	switch {
	case strings.HasPrefix(what, "unexpected input character") && strings.ContainsAny(line, "“”‘’"):
		return `type straight quotes (") in place of the curly ones`
	case strings.HasPrefix(what, "unexpected input character") && strings.ContainsAny(line, "\u00a0\u200b"):
		return "this is an invisible character, as a web page has between words: delete it, or type a plain space"
	case word == "import", word == "from", what == "undefined: open", what == "undefined: time":
		return noImports
	case word == "try", word == "except", word == "raise":
		return "Starlark has no exceptions: a call returns its error, and a reconcile that returns an error is retried"
	case word == "global", word == "nonlocal", word == "class":
		return "Starlark has no " + word + ": keep state in ctx.memory, which is a dict"
	case word == "del":
		return "Starlark has no del: write items.pop(key)"
	case word == "assert":
		return `Starlark has no assert: write if not x: fail("why")`
	case strings.HasPrefix(what, "undefined: isinstance"):
		return `write type(x) == "string"`
	case strings.HasPrefix(what, "undefined: sum"):
		return "Starlark has no sum: add the items up in a loop"
	case strings.HasPrefix(what, "undefined: round"):
		return "write int(math.round(x))"
	case strings.HasPrefix(what, "undefined:"):
		return "check the spelling, or define it; True, False and None have capitals"
	case strings.Contains(line, " is "):
		return "Starlark has no `is`: write == or !="
	case strings.Contains(what, "'**'"):
		return "Starlark has no **: write math.pow(x, y)"
	case strings.Contains(what, "string literal") && (strings.Contains(line, `f"`) || strings.Contains(line, "f'")):
		return `Starlark has no f-strings: write "%s" % x`
	case strings.Contains(what, "got for"):
		return "Starlark has no generators: put [ ] around the comprehension"
	case what == "got newline, want ':'":
		return "end the line with a colon"
	case word == "def" && (what == "got ':', want ')'" || strings.Contains(line, "->")):
		return "Starlark has no type annotations: leave them out"
	case what == "got ',', want ':'":
		return "a dict is {key: value}, and a set is set([a, b])"
	case strings.Contains(what, "does not associate"):
		return "Starlark does not chain comparisons: write a < b and b < c"
	case strings.Contains(what, "indent"):
		return "indent every line of a block equally; a tab advances to the next multiple of 8"
	default:
		return "a script is Starlark, a small Python; `loopsim new FILE.star` writes one to start from"
	}
}
