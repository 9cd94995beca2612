package scenarios_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/parts"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
)

// general are the folders whose code must work for any part, known or not. Those in them are too,
// but for sim/record/upgrade, whose job is to know the parts of an old release.
var general = []string{"sim/record", "sim/diagnosis", "cmd/internal/tui", "cmd/internal/report", "cmd/internal/chart", "cmd/internal/diagram", "plots"}

// vocabulary is what the general code may not name.
type vocabulary struct {
	// names has what each one is: "a signal". No name may be used as a key.
	names map[string]string
	// inText matches the names that are not ordinary English, and so may not be in a string at all.
	inText *regexp.Regexp
	// words are the kinds of object, in lower case, which may not be a word of an identifier.
	words map[string]bool
}

func newVocabulary() vocabulary {
	v := vocabulary{names: map[string]string{}, words: map[string]bool{}}
	for _, p := range parts.All {
		v.names[string(p.Name)] = "a part"
	}
	for _, a := range catalog.Actions() {
		v.names[a.Name] = "an action"
	}
	for _, s := range catalog.Everything().Signals {
		v.names[s.Name] = "a signal"
	}
	for _, m := range catalog.Everything().Metrics {
		v.names[m.Name] = "a metric"
	}
	for _, i := range catalog.Invariants() {
		v.names[i.Name] = "an invariant"
	}
	for _, t := range catalog.Types {
		v.names[t.Name] = "a controller type"
	}
	for _, k := range catalog.CallKinds() {
		v.names[k.Name], v.words[strings.ToLower(k.Name)] = "a kind of object", true
	}
	delete(v.words, "node") // a syntax tree has nodes too
	var distinct []string
	for name := range v.names {
		// Leader election, which any controller may have, is by a Lease too.
		if strings.ContainsAny(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-") && name != api.Leases.Name {
			distinct = append(distinct, regexp.QuoteMeta(name))
		}
	}
	slices.Sort(distinct)
	v.inText = regexp.MustCompile(`\b(` + strings.Join(distinct, "|") + `)s?\b`)
	return v
}

// wording are the fields that hold words for a reader.
var wording = []string{
	"Text", "Short", "Detail", "What", "Because", "State", "Role", "Change", "Error", "Summary", "Outcome", "Calm", "Doc", "Phrase", "Label",
	"Wakes", "Decides", "Actuator", "ActuatorDelay", "Plant", "PlantDelay", "Sensor", "SensorDelay", "Stopped", "Note", "Topic",
}

var (
	searches = regexp.MustCompile(`^(Contains|Has|Cut|Index|LastIndex|Split|Trim(Pre|Suf)fix|Replace|EqualFold|Match|Find)`)
	matches  = regexp.MustCompile(`^(Match|Find)\w*String`)
	// lookups take the name of a signal, a metric, a kind or an invariant.
	lookups = regexp.MustCompile(`^(Series|Signal|SignalIndex|MetricIndex|Value|Unit|Setpoint|Belief|Guides|Aim|EntityKind|EntitiesOf|Violation|Bound|ObservedOf|Expects|Contains|Index|signal|metric)$`)
	camel   = regexp.MustCompile(`[A-Z]?[a-z]+`)
)

func text(e ast.Expr) string {
	if literal, ok := e.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		s, _ := strconv.Unquote(literal.Value)
		return s
	}
	return ""
}

func isLiteral(e ast.Expr) bool {
	_, ok := e.(*ast.BasicLit)
	return ok
}

func isWording(e ast.Expr) (found bool) {
	for n := range ast.Preorder(e) {
		if field, ok := n.(*ast.SelectorExpr); ok && slices.Contains(wording, field.Sel.Name) {
			found = true
		}
	}
	return found
}

// keys returns the expressions that a node compares, looks up, or declares as a plain constant.
func keys(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		if n.Op == token.EQL || n.Op == token.NEQ {
			return []ast.Expr{n.X, n.Y}
		}
	case *ast.CaseClause:
		return n.List
	case *ast.IndexExpr:
		return []ast.Expr{n.Index}
	case *ast.KeyValueExpr:
		return []ast.Expr{n.Key}
	case *ast.ValueSpec:
		if n.Type == nil {
			return n.Values
		}
	case *ast.CallExpr:
		if method, ok := n.Fun.(*ast.SelectorExpr); ok && lookups.MatchString(method.Sel.Name) {
			all := slices.Clone(n.Args)
			for _, arg := range n.Args {
				if list, ok := arg.(*ast.CompositeLit); ok {
					all = append(all, list.Elts...)
				}
			}
			return all
		}
	}
	return nil
}

// readsWording reports whether a node takes a decision from the words of a field.
func readsWording(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		return (n.Op == token.EQL || n.Op == token.NEQ) && (isWording(n.X) && text(n.Y) != "" || isWording(n.Y) && text(n.X) != "")
	case *ast.SwitchStmt:
		hasText := func(s ast.Stmt) bool {
			return slices.ContainsFunc(s.(*ast.CaseClause).List, func(e ast.Expr) bool { return text(e) != "" })
		}
		return n.Tag != nil && isWording(n.Tag) && slices.ContainsFunc(n.Body.List, hasText)
	case *ast.CallExpr:
		method, ok := n.Fun.(*ast.SelectorExpr)
		if !ok || len(n.Args) == 0 || !searches.MatchString(method.Sel.Name) {
			return false
		}
		receiver, _ := method.X.(*ast.Ident)
		isPunctuation := len(n.Args) > 1 && isLiteral(n.Args[1]) && !strings.ContainsFunc(text(n.Args[1]), unicode.IsLetter)
		searchesText := receiver != nil && receiver.Name == "strings" || matches.MatchString(method.Sel.Name)
		return searchesText && isWording(n.Args[0]) && !isPunctuation
	}
	return false
}

// offence says how a node crosses the boundary, or returns "".
func (v vocabulary) offence(n ast.Node) string {
	for _, key := range keys(n) {
		if what := v.names[text(key)]; what != "" {
			return fmt.Sprintf("%q is %s", text(key), what)
		}
	}
	switch n := n.(type) {
	case *ast.ImportSpec:
		if imported := text(n.Path); strings.Contains(imported, "loopsim/plant") || strings.Contains(imported, "loopsim/controllers/") {
			return "it imports " + imported
		}
	case *ast.BasicLit:
		if name := v.inText.FindStringSubmatch(text(n)); name != nil {
			return fmt.Sprintf("%q is %s", name[1], v.names[name[1]])
		}
	case *ast.Ident:
		for _, word := range camel.FindAllString(n.Name, -1) {
			if v.words[strings.TrimSuffix(strings.ToLower(word), "s")] || v.words[strings.ToLower(word)] {
				return n.Name + " names a kind of object"
			}
		}
	}
	if readsWording(n) {
		return "it branches on wording"
	}
	return ""
}

func (v vocabulary) offences(files *token.FileSet, f *ast.File) (all []string) {
	ast.Inspect(f, func(n ast.Node) bool {
		if field, ok := n.(*ast.Field); ok && field.Tag != nil {
			field.Tag = nil // a key of the JSON, which is no name of ours
		}
		if what := v.offence(n); n != nil && what != "" {
			all = append(all, fmt.Sprintf("%s: %s", files.Position(n.Pos()), what))
			return false
		}
		return true
	})
	return all
}

func TestTheGeneralCodeKnowsNoPart(t *testing.T) {
	v, files, read := newVocabulary(), token.NewFileSet(), 0
	for _, folder := range general {
		err := fs.WalkDir(os.DirFS(".."), folder, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || path.Dir(name) == "sim/record/upgrade" {
				return err
			}
			f, err := parser.ParseFile(files, filepath.Join("..", name), nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			read++
			for _, offence := range v.offences(files, f) {
				t.Error(offence)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if read < 100 {
		t.Errorf("only %d files were read", read)
	}
}

func TestTheBoundaryCanBeCrossed(t *testing.T) {
	v := newVocabulary()
	for code, crosses := range map[string]bool{
		`var _ = r.Series(l, "replicas")`:                       true,
		`var _ = l.Type == "hpa"`:                               true,
		`const served = "serving"`:                              true,
		`var _ = map[string]int{"partition": 1}`:                true,
		`var _ = slices.Contains([]string{"traffic"}, name)`:    true,
		`var _ = "after " + n + " Pods"`:                        true,
		`var _ = f("try dropEvents")`:                           true,
		`func isPostgres() {}`:                                  true,
		`import "github.com/loopsim/loopsim/plant/api"`:         true,
		`var _ = strings.Contains(e.Text, "is to be promoted")`: true,
		`var _ = late.MatchString(f.Detail)`:                    true,
		`var _ = v.State == "Running"`:                          true,
		`func f() { switch s.Role { case "leader": } }`:         true,
		`var _ = e.Text == "" || e.Text == last.Text`:           false,
		`var _ = label("output", "the cluster is ready")`:       false,
		`var _ = strings.TrimSuffix(e.Text, ".")`:               false,
		`var _ = r.Series(l, r.Output)`:                         false,
	} {
		files := token.NewFileSet()
		f, err := parser.ParseFile(files, "x.go", "package x\n"+code, 0)
		if err != nil {
			t.Fatal(err)
		}
		if got := v.offences(files, f); (got != nil) != crosses {
			t.Errorf("%s: got %q", code, got)
		}
	}
}
