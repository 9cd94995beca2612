package kube

import "github.com/loopsim/loopsim/sim/decl"

// Verb is a sort of API call, or a set of them.
type Verb uint8

// The verbs, and their usual sets.
const (
	VerbGet Verb = 1 << iota
	VerbList
	VerbCreate
	VerbUpdate
	VerbPatch
	VerbDelete
	// VerbExec is a command to something outside the API server.
	VerbExec
	// VerbWatch is only for roles: an informer's watch is not simulated as a call.
	VerbWatch

	Reads    = VerbGet | VerbList
	Writes   = VerbCreate | VerbUpdate | VerbPatch | VerbDelete | VerbExec
	AnyVerbs = Reads | Writes
)

var verbs = []decl.Choice[Verb]{
	{Word: "get", Value: VerbGet},
	{Word: "list", Value: VerbList},
	{Word: "create", Value: VerbCreate},
	{Word: "update", Value: VerbUpdate},
	{Word: "patch", Value: VerbPatch},
	{Word: "delete", Value: VerbDelete},
	{Word: "exec", Value: VerbExec},
	{Word: "read", Value: Reads},
	{Word: "write", Value: Writes},
	{Word: "any", Value: AnyVerbs, Also: []string{"*", "all"}},
}

func (v Verb) String() string {
	if v == VerbWatch {
		return "watch"
	}
	for _, c := range verbs {
		if c.Value == v {
			return c.Word
		}
	}
	return "call"
}

// VerbType declares an option that names a verb or a set of them.
func VerbType(p *Verb) decl.Type { return decl.OneOf(p, verbs...) }

// KindType declares an option that names one of these kinds, or "any", which
// is stored as nil.
func KindType(p **Kind, kinds []*Kind) decl.Type {
	choices := make([]decl.Choice[*Kind], 0, len(kinds)+1)
	for _, kind := range kinds {
		choices = append(choices, decl.Choice[*Kind]{Word: kind.Name, Value: kind, Also: append([]string{kind.Name + "s"}, kind.Aliases...)})
	}
	t := decl.OneOf(p, append(choices, decl.Choice[*Kind]{Word: "any", Also: []string{"*", "all"}})...)
	t.Scalar.Declared = KindPattern
	return t
}
