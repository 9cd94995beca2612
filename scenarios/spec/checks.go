package spec

import (
	"cmp"

	"github.com/loopsim/loopsim/controllers/star"
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// scriptedInvariant is an invariant that is a Starlark function, as it is read.
type scriptedInvariant struct {
	name, function string
	atEnd          bool
}

func (i *scriptedInvariant) fields() []decl.Field {
	when := decl.OneOf(&i.atEnd, decl.Choice[bool]{Word: "write", Also: []string{"always"}}, decl.Choice[bool]{Word: "end", Value: true})
	return []decl.Field{
		decl.Option("name", decl.Text(&i.name).Where(checkInvariantName), "", "The invariant's name in results and in violates."),
		decl.Option(fileKey, decl.Text(new(string)), "", "Instead of a bound: the path of a Starlark file, relative to the scenario's folder. `loopsim explain world` lists what its function can call."),
		decl.Option(sourceKey, decl.Text(new(string)), "", "The Starlark source, instead of a file."),
		decl.Option("function", decl.Text(&i.function), "check", "The function to call with the world. It returns nothing or True if the invariant holds, and a message or False if it does not."),
		decl.Option("when", when, "write", "When the function is called: at time 0 and after each write, or once at the end."),
	}
}

func isScripted(n *tree.Node) bool { return n.Get(fileKey) != nil || n.Get(sourceKey) != nil }

// scriptedInvariants returns the nodes of a document's invariants that are Starlark.
func scriptedInvariants(root *tree.Node) (nodes []*tree.Node) {
	all := root.Get(invariantsKey)
	if all == nil {
		return nil
	}
	for _, item := range all.Items {
		if isScripted(item) {
			nodes = append(nodes, item)
		}
	}
	for _, p := range all.Pairs {
		if isScripted(p.Value) {
			nodes = append(nodes, p.Value)
		}
	}
	return nodes
}

// scriptedInvariant reads and compiles an invariant. In a mapping, key is its name. An invariant that
// does not compile still gives the scenario its name, so that violates is not reported as wrong too.
func (d *decoder) scriptedInvariant(n *tree.Node, key string, at tree.Place, s *Scenario) {
	read, before := scriptedInvariant{name: key}, d.failures
	d.mapping(n, "a Starlark invariant", read.fields(), nil)
	taken := decl.Index(s.InvariantNames(), read.name)
	switch problem := checkInvariantName(read.name); {
	case d.failures > before:
	case read.name == "":
		d.fail(at, "this invariant has no name", "add one, such as name: one-order")
	case problem != nil:
		d.fail(at, problem.What, problem.Hint)
	case taken >= len(catalog.Invariants()):
		d.fail(at, "two invariants are named "+read.name, "give each a name of its own")
	case taken >= 0 || decl.Same(read.name, "stopped"):
		d.fail(at, read.name+" is a built-in invariant", "choose another name")
	case s.Standalone != nil:
		d.fail(at, "this plant is "+s.String()+", and has no objects to check", "bound a signal instead")
	}
	check := plant.Check{Name: cmp.Or(textOf(n.Get("name")), key), AtEnd: read.atEnd}
	if d.failures == before {
		check.New = d.compileInvariant(n, &read)
	}
	s.Checks = append(s.Checks, check)
}

func (d *decoder) compileInvariant(n *tree.Node, read *scriptedInvariant) func(*kube.Server) plant.Checker {
	script, ok := d.scriptText(n, read.name)
	if !ok {
		return nil
	}
	invariant, failures := star.CompileInvariant(script.path, script.text, read.function, d.declared)
	for _, f := range failures {
		d.addError(scriptProblem(f))
	}
	return func(server *kube.Server) plant.Checker { return invariant.NewChecker(server) }
}
