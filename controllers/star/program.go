package star

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/lib/math"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// maxScriptBytes is the size of the longest script.
const maxScriptBytes = 256 << 10

// Program is a compiled script. Nothing changes it, so lanes may share it.
type Program struct {
	// File is its name in messages.
	File, Source string
	// Overrun is set if the script's top level exceeded a limit. Each lane then stops as it starts.
	Overrun *record.Failure

	lines      []string
	vocabulary *vocabulary
	settings   settings
	reconcile  *starlark.Function // nil if it has only handlers
	// listsLive means that every list call in the script has live = True.
	listsLive bool
	// isInvariant means that the script states an invariant, and is not a controller.
	isInvariant bool
}

// Compile checks a script and runs its top level. The script can use the parts of the plant that
// have bindings, and the kinds that the scenario declares. It returns a program, or else what is wrong.
func Compile(file, source string, parts []api.Binding, declared ...*kube.Kind) (*Program, []*record.Failure) {
	p := newProgram(file, source, parts, declared)
	globals, failures := p.load()
	if failures != nil {
		return nil, failures
	}
	if p.Overrun != nil {
		return p, nil
	}
	if failure := p.findReconcile(globals); failure != nil {
		return nil, []*record.Failure{failure}
	}
	return p, nil
}

func newProgram(file, source string, parts []api.Binding, declared []*kube.Kind) *Program {
	p := &Program{File: file, Source: source, lines: strings.Split(source, "\n"), vocabulary: newVocabulary(parts, declared...)}
	p.settings.ownKinds = declared
	decl.SetDefaults(p.settings.fields(parts))
	return p
}

// load parses the script, runs its top level and returns its globals. If the top level meets a limit, it sets Overrun.
func (p *Program) load() (starlark.StringDict, []*record.Failure) {
	file, source := p.File, p.Source
	if len(source) > maxScriptBytes {
		return nil, p.compileFailures(newMistake("check that it is the right file", "the script is past the limit of %d KiB", maxScriptBytes>>10))
	}
	options := syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}
	tree, err := options.Parse(file, source, 0)
	if err != nil {
		return nil, p.compileFailures(err)
	}
	if failures := p.vet(tree); failures != nil {
		return nil, failures
	}
	r, predeclared := newRewriter(tree), p.predeclared()
	r.dictFields = p.settings.ownKinds != nil
	tree.Stmts = r.block(tree.Stmts)
	p.listsLive = r.lists && !r.cachedLists
	compiled, err := starlark.FileProgram(tree, predeclared.Has)
	if err != nil {
		return nil, p.compileFailures(err)
	}
	globals, err := p.runTopLevel(compiled, predeclared)
	if m, ok := errors.AsType[*mistake](err); ok && m.overrun {
		p.Overrun = p.failure(err, nil)
		return nil, nil
	}
	if err != nil {
		return nil, []*record.Failure{p.failure(err, nil)}
	}
	return globals, nil
}

// vet refuses statements that are valid Starlark but would not work as they seem to.
func (p *Program) vet(tree *syntax.File) (failures []*record.Failure) {
	refuse := func(n syntax.Node, what, hint string) {
		failures = append(failures, &record.Failure{What: what, Hint: hint, Traceback: []record.Frame{p.frame(topLevel, syntax.Start(n))}})
	}
	syntax.Walk(tree, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.LoadStmt:
			refuse(n, "a script cannot load another", noImports)
		case *syntax.ExprStmt:
			if name := memberCalled(n.X); name == "requeue" || name == "error" {
				refuse(n, "ctx."+name+" does nothing unless it is returned", "write `return ctx."+name+"(…)`")
			}
		}
		return true
	})
	return failures
}

// memberCalled returns the name of ctx's function that an expression calls, or "".
func memberCalled(x syntax.Expr) string {
	if call, ok := x.(*syntax.CallExpr); ok {
		if dot, ok := call.Fn.(*syntax.DotExpr); ok && isName(dot.X, "ctx") {
			return dot.Name.Name
		}
	}
	return ""
}

func (p *Program) predeclared() starlark.StringDict {
	names := starlark.StringDict{"math": math.Module, declaration: starlark.NewBuiltin(declaration, p.declare)}
	// The compiler notes no line for Starlark's own names, so an endless `while True: pass` would be put at the line before.
	names["True"] = starlark.True
	for name, v := range starlark.Universe {
		if b, ok := v.(*starlark.Builtin); ok && !isFree(name) {
			names[name] = &metered{b}
		}
	}
	for name, h := range helpers() {
		names[name] = starlark.NewBuiltin(name, func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
			return h(taskOf(thread).meter, args)
		})
	}
	return names
}

func (p *Program) runTopLevel(compiled *starlark.Program, predeclared starlark.StringDict) (starlark.StringDict, error) {
	t := newTask(nil)
	t.begin(&meter{shared: new(int64)})
	globals, err := compiled.Init(&t.thread, predeclared)
	if err = t.end(err); err != nil {
		return nil, err
	}
	var all starlark.Tuple
	for _, name := range globals.Keys() {
		all = append(all, globals[name])
	}
	for _, h := range p.settings.handlers {
		all = append(all, h.function)
	}
	if handler := p.settings.onShutdown; handler != nil {
		all = append(all, handler)
	}
	s := scale{closures: true}
	s.add(all, 0)
	if s.err == nil && s.total > maxWeight {
		s.err = errBytes
	}
	if s.err == nil {
		all.Freeze()
	}
	return globals, s.err
}

func (p *Program) findReconcile(globals starlark.StringDict) *record.Failure {
	const name, form = "reconcile", "def reconcile(ctx, key):"
	value, defined := globals[name]
	p.reconcile, _ = value.(*starlark.Function)
	switch {
	case !defined && p.settings.handlers != nil:
		return nil
	case p.reconcile == nil:
		hint := "add `" + form + "`; `loopsim new FILE.star` writes a script to start from"
		near, _ := globals[decl.Nearest(name, slices.DeleteFunc(globals.Keys(), func(key string) bool { return key == name }))].(*starlark.Function)
		if near != nil {
			hint = fmt.Sprintf("rename %s to %s", near.Name(), name)
		}
		return p.failure(newMistake(hint, "the script has no function called %s", name), near)
	case !takes(p.reconcile, 2):
		return p.failure(newMistake("write `"+form+"`", "%s must take two arguments", name), p.reconcile)
	}
	return nil
}

// takes reports whether a function can be called with n positional arguments.
func takes(f *starlark.Function, n int) bool {
	named := f.NumParams()
	for _, rest := range []bool{f.HasVarargs(), f.HasKwargs()} {
		if rest {
			named--
		}
	}
	for i := n; i < named; i++ {
		if f.ParamDefault(i) == nil {
			return false
		}
	}
	return named-f.NumKwonlyParams() >= n || f.HasVarargs()
}
