package star

import (
	"regexp"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// maxAssumedKinds is how many kinds [Check] assumes. A scenario can declare no more.
const maxAssumedKinds = 32

// Check returns what is wrong with a script that is read without a scenario. The script may be a controller or
// an invariant. If controller() names a kind that is not built in, Check assumes that a scenario will declare it.
func Check(file, source string, parts []api.Binding) []*record.Failure {
	var assumed []*kube.Kind
	for {
		p := newProgram(file, source, parts, assumed)
		globals, failures := p.load()
		if name := p.settings.undeclaredKind; name != "" && len(assumed) < maxAssumedKinds {
			kind := kube.Define(name, kube.Traits[kube.Document, kube.Document]{}).Kind
			kind.Declared = true
			assumed = append(assumed, kind)
			continue
		}
		switch {
		case failures != nil:
			return failures
		case p.Overrun != nil:
			return []*record.Failure{p.Overrun}
		case !p.settings.declared && !globals.Has("reconcile") && statesInvariant(globals):
			return nil
		}
		if failure := p.findReconcile(globals); failure != nil {
			return []*record.Failure{failure}
		}
		return nil
	}
}

// statesInvariant reports whether a script has a function whose only parameter is world.
func statesInvariant(globals starlark.StringDict) bool {
	for _, name := range globals.Keys() {
		if f, ok := globals[name].(*starlark.Function); ok && f.NumParams() == 1 {
			if parameter, _ := f.Param(0); parameter == "world" {
				return true
			}
		}
	}
	return false
}

// couldBeDeclared reports whether an unknown name is a valid name for a kind, and not a misspelling of a known one.
// A name that only contains a known name, such as CertificateRequest, is not a misspelling.
func couldBeDeclared(name string, known []string) bool {
	valid, _ := regexp.MatchString(kube.KindPattern, name) // the pattern is a constant
	near := decl.Nearest(name, known)
	return valid && (near == "" || max(len(name)-len(near), len(near)-len(name)) > 1)
}
