package state

import (
	"maps"
	"slices"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// Allowances are the differences that a test allows.
type Allowances struct {
	Ignore Rules
	// Interchangeable has patterns such as "db-*", for names that differ in a number and may swap roles.
	Interchangeable []string
}

// Reference is what some fault-free runs have in common. It is safe for concurrent use.
type Reference struct {
	Allowances
	naming
	// runs are the fault-free runs. Every second one has another clock. first has the objects of the first.
	runs  []*State
	first *objectGroups
	// given are the rules that hold before any run, and ignored has the varying fields too.
	given, ignored Rules
	varying        Rules
	// uneven are the objects whose number varies.
	uneven map[identity]bool
	copies []valueCopy
	// reloaded are the uses of a ConfigMap or Secret that end on the new version in every run.
	reloaded map[configUse]bool
}

// NewReference compares two fault-free runs or more. Those in the odd places must have run at another time.
func NewReference(runs []*State, allowed Allowances) *Reference {
	r := &Reference{
		Allowances: allowed, naming: naming{map[string]bool{}, numberedNames(allowed.Interchangeable)}, runs: runs,
		given: slices.Concat(pathDependent, allowed.Ignore), uneven: map[identity]bool{}, reloaded: maps.Clone(runs[0].configs.reloaded),
	}
	r.findNameless()
	ends := r.ends()
	r.first, r.ignored = ends[0], slices.Clone(r.given)
	for _, other := range ends[1:] {
		r.learnFrom(other)
	}
	r.copies = r.findCopies(ends)
	for _, run := range runs {
		for _, p := range run.configs.outdated() {
			delete(r.reloaded, p.configUse)
		}
	}
	return r
}

// Runs returns the fault-free runs. A nil reference has none.
func (r *Reference) Runs() []*State {
	if r == nil {
		return nil
	}
	return slices.Clip(r.runs)
}

func (r *Reference) ends() []*objectGroups {
	ends := make([]*objectGroups, len(r.runs))
	for i, run := range r.runs {
		ends[i] = run.objectGroups(r.naming)
	}
	return ends
}

func (r *Reference) findNameless() {
	ends := r.ends()
	for _, other := range ends[1:] {
		for _, id := range identities(ends[0], other) {
			if ends[0].groups[id] == nil || other.groups[id] == nil {
				r.nameless[id.kind] = true
			}
		}
	}
}

// learnFrom masks whatever differs between another run and the first.
func (r *Reference) learnFrom(other *objectGroups) {
	for _, id := range identities(r.first, other) {
		if len(r.first.groups[id]) != len(other.groups[id]) {
			r.uneven[id] = true
			continue
		}
		for _, d := range r.differences(id, other) {
			r.varying, r.ignored = append(r.varying, Rule{id.kind, d.Path}), append(r.ignored, Rule{id.kind, d.Path})
		}
	}
}

// Masked describes what is not compared because it varies between fault-free runs.
func (r *Reference) Masked() (masked []string) {
	if r == nil {
		return nil
	}
	for _, rule := range r.varying {
		masked = append(masked, ruleFor(rule.Kind, rule.Path).String())
	}
	for kind := range r.nameless {
		masked = append(masked, "the name of each "+kind)
	}
	for id := range r.uneven {
		masked = append(masked, "the number of "+id.String())
	}
	slices.Sort(masked)
	return slices.Compact(masked)
}

// differences compares a state's group with the reference's group of the same size.
func (r *Reference) differences(id identity, own *objectGroups) []apiserver.Difference {
	if slices.EqualFunc(own.groups[id], r.first.groups[id], identical) {
		return nil
	}
	return r.compareGroups(own, own.groups[id], r.first.groups[id])
}

func (r *Reference) compareGroups(own *objectGroups, group, calmGroup []*kube.Object) []apiserver.Difference {
	return own.comparableFields(group, r.ignored).Differences(r.first.comparableFields(calmGroup, r.ignored))
}
