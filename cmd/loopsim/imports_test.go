package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	root   = "../.."
	module = "github.com/loopsim/loopsim/"
)

func under(pkg string, parents ...string) bool {
	return slices.ContainsFunc(parents, func(p string) bool { return pkg == p || strings.HasPrefix(pkg, p+"/") })
}

// level places a package in the stack. Imports never go up it.
func level(pkg string) int {
	stack := []string{"cmd", "plots", "scenarios/lessontest", "scenarios/simtest", "scenarios/tracks", "scenarios", "scenarios/experiment", "scenarios/exercises", "scenarios/study", "scenarios/explore", "scenarios/lab", "scenarios/spec", "scenarios/internal/catalog", "scenarios/internal", "controllers", "plant", "sim"}
	return slices.IndexFunc(stack, func(parent string) bool { return pkg == parent || parent != "scenarios" && under(pkg, parent) })
}

// forbidden says which rule an import breaks, if any.
func forbidden(pkg, imported string) string {
	target, ours := strings.CutPrefix(imported, module)
	switch {
	case ours && level(target) < level(pkg):
		return "imports run downward"
	case ours && under(pkg, "controllers") && under(target, "plant") && target != "plant/api":
		return "controllers cannot see the truth"
	case ours && under(pkg, "plots") && !under(target, "plots", "sim/record", "sim/analysis", "sim/diagnosis"):
		return "figures are drawn from the Recording and its diagnosis alone"
	case ours && under(pkg, "scenarios") && under(target, "plots"):
		return "the lab draws nothing"
	case under(pkg, "sim", "plant", "controllers") && under(imported, "os", "net", "log", "sync", "syscall", "crypto/rand") || imported == "math/rand":
		return "the core has no I/O, locks or randomness of its own"
	case imported == "C" || under(imported, "k8s.io", "sigs.k8s.io", module+"scenarios/simtest") && !under(pkg, "scenarios/simtest"):
		return "the binary needs neither cgo nor Kubernetes"
	}
	return ""
}

// impurity says what makes a piece of the core depend on more than its seed.
func impurity(n ast.Node) string {
	if _, ok := n.(*ast.GoStmt); ok {
		return "a goroutine"
	}
	sel, ok := n.(*ast.SelectorExpr)
	if !ok {
		return ""
	}
	pkg, _ := sel.X.(*ast.Ident)
	switch name := sel.Sel.Name; {
	case pkg == nil:
	case pkg.Name == "time" && slices.Contains([]string{"Now", "Since", "Until", "Sleep", "After", "AfterFunc", "Tick", "NewTimer", "NewTicker"}, name):
		return "the wall clock"
	case pkg.Name == "rand" && !slices.Contains([]string{"Rand", "New", "NewPCG"}, name):
		return "the global random source"
	case pkg.Name == "fmt" && strings.HasPrefix(name, "Print"):
		return "printing"
	}
	return ""
}

func TestImportRules(t *testing.T) {
	files, disclaimed := token.NewFileSet(), map[string]bool{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		f, err := parser.ParseFile(files, filepath.Join(root, name), nil, parser.ParseComments)
		if err != nil {
			return err
		}
		pkg := path.Dir(name)
		disclaimed[pkg] = disclaimed[pkg] || f.Name.Name == "main" || pkg == "scenarios/simtest" || strings.Contains(strings.Join(strings.Fields(f.Doc.Text()), " "), "not a stable API")
		for _, spec := range f.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if rule := forbidden(pkg, imported); rule != "" {
				t.Errorf("%s imports %s, but %s", name, imported, rule)
			}
		}
		for n := range ast.Preorder(f) {
			if what := impurity(n); what != "" && under(pkg, "sim", "plant", "controllers") {
				t.Errorf("%s: %s has no place in the core", files.Position(n.Pos()), what)
			}
		}
		return nil
	})
	if err != nil || len(disclaimed) < 20 {
		t.Fatalf("read %d packages: %v", len(disclaimed), err)
	}
	for pkg, says := range disclaimed {
		if !says || level(pkg) < 0 {
			t.Errorf("%s must have a place in the stack, and say that it is not a stable API", pkg)
		}
	}
}

func TestTheImportRulesCanBeBroken(t *testing.T) {
	for pkg, imported := range map[string]string{
		"sim/kube": module + "plant/api", "controllers": module + "plant/nodes", "scenarios/spec": module + "scenarios/lab",
		"plots": module + "sim/kube", "plant": "os", "cmd/loopsim": "k8s.io/api/core/v1",
	} {
		if forbidden(pkg, imported) == "" {
			t.Errorf("%s may import %s", pkg, imported)
		}
	}
}
