package state

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/loops"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Compare returns every way in which a state differs from the reference. A nil reference matches every state.
func (r *Reference) Compare(s *State) []Mismatch {
	if r == nil {
		return nil
	}
	own := s.objectGroups(r.naming)
	all := slices.Concat(r.fewerInstances(s, Converges), r.otherObjects(own), r.needlessDeletions(s), r.oldConfigs(s), r.brokenCopies(own))
	slices.SortStableFunc(all, func(a, b Mismatch) int { return slices.Index(Checks, a.Check) - slices.Index(Checks, b.Check) })
	return all
}

// fewerInstances returns a mismatch for a check if every fault-free run ends with more healthy instances of Postgres.
func (r *Reference) fewerInstances(s *State, check string) []Mismatch {
	if slices.ContainsFunc(r.runs, func(run *State) bool { return run.Healthy <= s.Healthy }) {
		return nil
	}
	text := fmt.Sprintf("Postgres has %s, but a run without faults ends with %d", record.Plural(s.Healthy, "healthy instance"), r.runs[0].Healthy)
	return []Mismatch{{Check: check, Text: text}}
}

// otherObjects compares the objects with which the runs end.
func (r *Reference) otherObjects(own *objectGroups) (all []Mismatch) {
	for _, id := range identities(r.first, own) {
		if r.ignored.cover(id.kind, "") || r.uneven[id] {
			continue
		}
		calm := r.first.groups[id]
		m := Mismatch{Check: Converges, Rule: Rule{Kind: id.kind}, id: id, have: own.groups[id], want: len(calm)}
		switch either := slices.Concat(calm, m.have); {
		case id.kind == claimKind && slices.ContainsFunc(either, loops.Made):
			m.Check = KeepsClaims
		case len(m.have) != m.want && slices.ContainsFunc(either, loops.Furnished): // the cluster adds them as they are needed
			continue
		}
		if len(m.have) == m.want {
			all = append(all, r.otherFields(m, own)...)
		} else {
			m.Text = otherCount(id, len(m.have), m.want)
			if m.Check == KeepsClaims {
				m.Rule = Rule{}
			}
			all = append(all, m)
		}
	}
	return all
}

func otherCount(id identity, have, want int) string {
	switch {
	case have == 0 && want == 1:
		return fmt.Sprintf("%s is missing, but a run without faults ends with it", id)
	case have == 1 && want == 0:
		return fmt.Sprintf("%s is left over, but a run without faults ends without it", id)
	default:
		return fmt.Sprintf("there are %d of %s, but a run without faults ends with %d", have, id, want)
	}
}

// otherFields returns a copy of a group's mismatch for each rule that its differences would need.
func (r *Reference) otherFields(m Mismatch, own *objectGroups) (all []Mismatch) {
	differences := r.differences(m.id, own)
	if len(differences) == 0 {
		return nil
	}
	masked := r.maskedDifferences(m.id, own)
	for len(differences) > 0 {
		m.Rule = ruleFor(m.id.kind, differences[0].Path)
		underRule := func(d apiserver.Difference) bool { return ruleFor(m.id.kind, d.Path) == m.Rule }
		m.Path = mostInformative(differences).Path
		m.Text = fmt.Sprintf("%s has a copy of a Secret's value in a different form than at the end of a run without faults", m.id)
		if i := slices.IndexFunc(masked, func(d apiserver.Difference) bool { return d.Path == m.Path }); i >= 0 {
			has := m.Path + " " + masked[i].Own
			if masked[i].Own == "none" {
				has = "no " + m.Path
			}
			m.Text = fmt.Sprintf("%s has %s, but a run without faults ends with %s", m.id, has, masked[i].Other)
		}
		all, differences = append(all, m), slices.DeleteFunc(differences, underRule)
	}
	return all
}

// maskedDifferences says how a group differs, with the values of both runs' Secrets masked.
func (r *Reference) maskedDifferences(id identity, own *objectGroups) []apiserver.Difference {
	own.server.Mask.Include(&r.first.server.Mask)
	have, want := slices.Clone(own.groups[id]), slices.Clone(r.first.groups[id])
	for _, group := range [][]*kube.Object{have, want} {
		for i, o := range group {
			group[i] = own.server.Masked(o)
		}
	}
	return r.compareGroups(own, have, want)
}

// mostInformative returns the first difference. If that is in a condition, it returns the field of the condition
// that explains the most.
func mostInformative(all []apiserver.Difference) apiserver.Difference {
	if condition, _, within := strings.Cut(all[0].Path, "]."); within && strings.Contains(condition, "conditions[") {
		for _, field := range []string{"status", "reason"} {
			if i := slices.IndexFunc(all, func(d apiserver.Difference) bool { return d.Path == condition+"]."+field }); i >= 0 {
				return all[i]
			}
		}
	}
	return all[0]
}

// needlessDeletions returns the deletions of objects that fault-free runs keep. If those runs delete an earlier
// object of the same name, a trial may do that as often, however late.
func (r *Reference) needlessDeletions(s *State) (all []Mismatch) {
	for _, id := range slices.SortedFunc(maps.Keys(s.deletions), identity.compare) {
		kept := r.kept(id)
		if kept == nil || r.given.cover(id.kind, "") {
			continue
		}
		allowed := 0
		for _, run := range r.runs {
			allowed = max(allowed, len(run.deletions[id]))
		}
		extra := s.deletions[id][min(allowed, len(s.deletions[id])):]
		// A step can be late, as when it waits for a name to be free. What is deleted before it is still the earlier object.
		i := slices.IndexFunc(extra, func(d deletion) bool { return d.at >= kept.Created && d.progress >= r.runs[0].createdIn[kept.UID] })
		if i < 0 {
			continue
		}
		m := Mismatch{Check: KeepsObjects, At: extra[i].at, Cause: extra[i].cause, id: id}
		loss := ""
		if isBuiltIn(kept, claimKind) {
			m.Check, loss = KeepsClaims, ", and so lost its data"
			if now := s.server.Get(&s.server.BuiltIn(new(corev1.PersistentVolumeClaim)).Kind, kept.Key); now != nil && now.UID == extra[i].uid {
				loss = ", and so will lose its data when no Pod uses it"
			}
		}
		m.Text = fmt.Sprintf("%s was deleted by the %s at %s%s, but a run without faults keeps it to the end", id, extra[i].by, new(record.Recording).When(record.Time(extra[i].at)), loss)
		all = append(all, m)
	}
	return all
}

// kept returns the object of a fixed name with which the first run ends, or nil.
func (r *Reference) kept(id identity) *kube.Object {
	for _, o := range r.first.groups[identity{id.kind, id.namespace, r.withoutNumbers(id.name)}] {
		if o.Name == id.name && !o.Terminating() {
			return o
		}
	}
	return nil
}

// oldConfigs returns the Pods that run on an old ConfigMap or Secret, where fault-free runs restart them.
func (r *Reference) oldConfigs(s *State) (all []Mismatch) {
	for _, p := range s.configs.outdated() {
		if r.reloaded[p.configUse] && !r.Ignore.cover(p.config.kind, "") {
			all = append(all, Mismatch{
				Check: ReloadsConfig, Cause: p.cause, id: identityOf(p.pod),
				Text: fmt.Sprintf("%s still runs on an old version of %s, but a run without faults restarts it after that changes", Name(p.pod), p.config),
			})
		}
	}
	return all
}

var endsInANumber = regexp.MustCompile(`^(.*\D)\d+$`)

// SwappedNames returns a pattern for Interchangeable under which a state would match, or "" if none is found.
func (r *Reference) SwappedNames(s *State) string {
	tried := map[string]bool{}
	for _, k := range r.first.server.Used() {
		for _, o := range r.first.server.Append(nil, &k.Kind, kube.Selector{}) {
			match := endsInANumber.FindStringSubmatch(o.Name)
			if match == nil || !isBuiltIn(o, "Pod") || hasGeneratedName(o) || tried[match[1]] {
				continue
			}
			tried[match[1]] = true
			pattern := match[1] + "*"
			if len(NewReference(r.runs, Allowances{r.Ignore, append(slices.Clip(r.Interchangeable), pattern)}).Compare(s)) == 0 {
				return pattern
			}
		}
	}
	return ""
}
