package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/scenarios/internal/pattern"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// maxHints is how many errors get a suggestion, because finding one is slow.
const maxHints = 100

// decoder stores nodes through their declarations, and collects the errors. It rewrites each key and value that it
// understands to its canonical spelling.
type decoder struct {
	file             string
	lines            []string
	errors, warnings Problems
	// failures counts the errors found, even those that were found before.
	failures int
	reported map[Problem]bool
	// sealed means that the document comes from a recording, and so must not refer to files.
	sealed bool
	// noun names the format of a file that is not a scenario.
	noun string
	// settingsFrom is [Options.SettingsFrom].
	settingsFrom string
	// clock is the clock of the scenario being read.
	clock *clock
	// kinds, if not nil, are a harness's kinds, which replace the plant's.
	kinds []*kube.Kind
	// declared are the kinds that the scenario declares.
	declared []*kube.Kind
	// manifests are the paths of the manifests and scripts that were read.
	manifests []string
	// unanchored are the series of clock times that were read with no start.
	unanchored []unanchoredSeries
	scripts    *scripts
	// read, if set, is what the CSV files held when a sweep last read them.
	read *readLoads
}

func (d *decoder) problem(at tree.Place, what, remedy string) Problem {
	p := Problem{File: d.file, Line: at.Line, Column: at.Column, What: what, Hint: remedy}
	if at.Flag != "" {
		p.File = at.Flag
	} else if at.Line >= 1 && at.Line <= len(d.lines) {
		p.Source = d.lines[at.Line-1]
		if curlyQuotedValue().MatchString(p.Source) {
			p.Hint = `type straight quotes (") in place of the curly ones; otherwise, ` + p.Hint
		}
	}
	return p
}

// curlyQuotedValue matches a value that a word processor has put in quotes.
var curlyQuotedValue = pattern.Lazy(`[:,\[-] *[“‘]`)

// report adds a problem to a list, unless it is there already. An alias or a lane's override can cause the same
// text to be read many times.
func (d *decoder) report(list *Problems, p Problem) {
	if d.reported == nil {
		d.reported = map[Problem]bool{}
	}
	if !d.reported[p] {
		d.reported[p], *list = true, append(*list, p)
	}
}

func (d *decoder) fail(at tree.Place, what, remedy string) { d.addError(d.problem(at, what, remedy)) }

func (d *decoder) addError(p Problem) {
	d.failures++
	d.report(&d.errors, p)
}

func (d *decoder) failAll(errs []tree.Error) {
	for _, e := range errs {
		d.fail(e.Place, e.What, e.Hint)
	}
}

func (d *decoder) warn(at tree.Place, what, remedy string) {
	d.report(&d.warnings, d.problem(at, what, remedy))
}

// failIn reports a problem with a mapping, at the key that it names if that is there.
func (d *decoder) failIn(n *tree.Node, p *decl.Problem) {
	at := n.Place
	if value := n.Get(p.Key); value != nil {
		at = value.Place
	}
	d.fail(at, p.What, p.Hint)
}

// value stores the value of the key called name.
func (d *decoder) value(n *tree.Node, name string, t decl.Type) {
	if isShorthand(n, t) {
		n.Wrap(t.Shorthand)
	}
	switch {
	case t.Data != nil:
		d.data(n, name, t)
	case t.Scalar == nil && t.Fields == nil && t.Item == nil: // read by code of its own
	case t.Item != nil:
		if t.Begin != nil {
			t.Begin()
		}
		for _, item := range n.Each() {
			d.value(item, name, t.Item())
		}
	case n.Kind == tree.Scalar && t.Scalar != nil:
		usual, problem := t.Scalar.Set(n.Text)
		if problem != nil {
			d.fail(n.Place, name+": "+problem.What, problem.Hint)
			return
		}
		n.Text, n.Literal = usual, t.Scalar.IsLiteral(usual)
	case (n.Kind == tree.Mapping || n.Kind == tree.Null) && t.Fields != nil:
		before := d.failures
		d.mapping(n, name, t.Fields(), nil)
		if d.failures == before && t.Forms != nil {
			d.checkForms(n, name, t.Forms)
		}
		if d.failures == before && t.Check != nil {
			if problem := t.Check(); problem != nil {
				d.failIn(n, problem)
			}
		}
	case t.Scalar != nil && t.Scalar.Syntax == decl.AnyText:
		d.fail(n.Place, fmt.Sprintf("%s is text, and this reads as %s", name, n.Kind), "put it in quotes")
	case t.Scalar != nil:
		d.fail(n.Place, fmt.Sprintf("%s cannot be %s", name, n.Kind), "give a single value ("+t.Name+")")
	default:
		names := decl.FieldNames(t.Fields())
		d.fail(n.Place, fmt.Sprintf("%s is a mapping, and this is %s", name, n.Kind),
			fmt.Sprintf("write %s: {KEY: VALUE}, with a space after each colon; its keys are %s", name, decl.And(names)))
	}
}

// isShorthand reports whether n stands for the value of t's shorthand field.
func isShorthand(n *tree.Node, t decl.Type) bool {
	if t.Shorthand == "" || n.Kind == tree.Null || n.Kind == tree.List {
		return false
	}
	if n.Kind == tree.Scalar {
		return true
	}
	inner := typeOf(t, t.Shorthand)
	return len(n.Pairs) > 0 && !slices.ContainsFunc(n.Pairs, func(p tree.Pair) bool {
		return decl.Index(slices.Concat(inner.Forms...), p.Key) < 0
	})
}

// typeOf returns the type of one of t's fields, or the zero Type.
func typeOf(t decl.Type, key string) decl.Type {
	if t.Fields != nil {
		fields := t.Fields()
		if i := decl.Index(decl.FieldNames(fields), key); i >= 0 {
			return fields[i].Type
		}
	}
	return decl.Type{}
}

// mapping stores a mapping's keys, and the defaults of those left out. For an
// unknown key, hint may offer a better hint than the nearest name.
func (d *decoder) mapping(n *tree.Node, name string, fields []decl.Field, hint func(key string) string) {
	names := decl.FieldNames(fields)
	if d.noun != "" { // the usual hint looks for the key elsewhere in a scenario
		hint = func(key string) string { return decl.Suggest(key, names) }
	}
	given := make([]*tree.Pair, len(fields))
	var misspelt []string
	inText := false // the last key known was a note, in braces and without quotes
	for i := range n.Pairs {
		p := &n.Pairs[i]
		f := decl.Index(names, p.Key)
		switch {
		case inText && (f < 0 && decl.Nearest(p.Key, names) == "" || p.Value.Kind == tree.Null):
			d.fail(p.Place, fmt.Sprintf("%q reads as a key of %s", p.Key, name), "inside {…} a comma ends the note: put the note in quotes")
			continue
		case f < 0 && len(d.errors) >= maxHints:
			d.fail(p.Place, fmt.Sprintf("unknown key %q in %s", p.Key, name), "remove it")
		case f < 0:
			d.fail(p.Place, fmt.Sprintf("unknown key %q in %s", p.Key, name), unknownKeyHint(p.Key, names, hint))
			misspelt = append(misspelt, decl.Nearest(p.Key, names))
		case given[f] != nil:
			d.failTwice(p, given[f])
		default:
			p.Key, given[f] = names[f], p
		}
		inText = n.Flow && p.Key == "note" && p.Value.Plain
	}
	for i, f := range fields {
		switch p := given[i]; {
		case p != nil && p.Value.Kind != tree.Null:
			d.value(p.Value, f.Name, f.Type)
		case f.Required && p != nil:
			d.fail(p.Place, f.Name+" is empty", fmt.Sprintf("give it a value (%s)", f.Type.Name))
		case f.Required && !slices.Contains(misspelt, f.Name):
			d.fail(n.Place, fmt.Sprintf("%s has no %s", name, f.Name), fmt.Sprintf("add the key %s (%s)", f.Name, f.Type.Name))
		default:
			decl.SetDefaults(fields[i : i+1])
		}
	}
}

func unknownKeyHint(key string, names []string, hint func(key string) string) string {
	if name, _, ok := strings.Cut(key, ":"); ok && decl.Index(names, name) >= 0 {
		return "put a space after the colon"
	}
	if hint != nil {
		if remedy := hint(key); remedy != "" {
			return remedy
		}
	}
	if decl.Nearest(key, names) == "" {
		if home := homeOf(key); home != "" {
			return "there is such a key at " + home + "; check the indentation"
		}
	}
	return decl.Suggest(key, names)
}

func (d *decoder) failTwice(second, first *tree.Pair) {
	d.fail(second.Place, fmt.Sprintf("%s is given twice, here and on line %d", second.Key, first.Line), "remove one, or merge the two")
}

func (d *decoder) checkForms(n *tree.Node, name string, forms [][]string) {
	var ways []string
	for _, form := range forms {
		if len(n.Pairs) == len(form) && !slices.ContainsFunc(form, func(key string) bool { return n.Get(key) == nil }) {
			return
		}
		ways = append(ways, "{"+strings.Join(form, ", ")+"}")
	}
	d.fail(n.Place, name+" is not a complete distribution", "give a duration, "+decl.Or(ways))
}

// checkCutShort warns if an unquoted # has truncated a text. An intended comment has more space before the #, and
// a space after it.
func (d *decoder) checkCutShort(n *tree.Node, key string) {
	p := n.Find(key)
	if p == nil || p.Value.Line < 1 || p.Value.Line > len(d.lines) || p.Value.Kind == tree.Scalar && !p.Value.Plain || p.Value.Kind > tree.Scalar {
		return
	}
	code, comment, found := strings.Cut(d.lines[p.Value.Line-1], " #")
	standsOff := strings.HasSuffix(code, " ") && (comment == "" || comment[0] == ' ')
	if found && !standsOff && strings.HasSuffix(strings.TrimSpace(code), p.Value.Text) {
		at := tree.Place{Line: p.Value.Line, Column: len([]rune(code)) + 2}
		d.warn(at, fmt.Sprintf("the %s is cut short: this # starts a comment", key), "put the "+key+" in quotes or, if a comment is intended, put two spaces before it")
	}
}
