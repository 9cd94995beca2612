package pods

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// settings checks the keys of a spec that no other observer does: memory, pooler, certificates and protected.
type settings struct {
	lane *plant.Observer
	// used means that some spec has had one of these keys. Until then, nothing is checked or watched.
	used bool
	// canonical is memory as the API server writes it in a Pod.
	memory, canonical api.Quantity
	finding           plant.Condition
}

func watchSettings(o *plant.Observer) *settings {
	s := &settings{lane: o}
	f := record.Finding{Code: "unapplied-setting", Name: "mismatch with the spec", Normal: Of(o.Plant).StartTime()}
	s.finding = o.DriftCondition("", f, s.hold, plant.OpenOr("has not matched its spec since %s: %s", "applied its spec after %s"))
	o.FollowKind(api.Clusters.Kind, func(e kube.Event) {
		spec := api.Clusters.View(e.Object).Spec
		if !s.used && (spec.Memory != "" || spec.Pooler > 0 || spec.Certificates || spec.Protected) {
			s.start()
		}
		s.update(e.Object.Key)
	})
	return s
}

func (s *settings) start() {
	s.used = true
	if s.lane.Ledger == nil {
		return
	}
	for _, kind := range []*kube.Kind{api.Pods.Kind, api.Poolers.Kind, api.Certificates.Kind} {
		s.lane.Server.Watch(kind, func(e kube.Event) { s.update(api.ClusterOf(&e.Object.Meta)) })
	}
}

func (s *settings) update(cluster kube.Key) {
	if !s.used || s.lane.Ledger == nil || !s.lane.Census.Observes(cluster) {
		return
	}
	if t := s.lane.Census.Named(cluster); t != nil {
		unmet, duty := s.unmet(t)
		if p := s.finding.Open[t]; p != nil && unmet == "" && p.Notes == api.FinalizersPart {
			// The finalizer may belong to another controller, so its arrival does not show how long the controller under test
			// took.
			p.Discard()
			delete(s.finding.Open, t)
		}
		if p := s.finding.Set(t, unmet != ""); p != nil && p.State != unmet {
			p.State, p.Notes = unmet, duty
			p.NoteWrite()
		}
	}
}

// unmet describes a setting of a cluster that is not in effect, and returns the part whose controller must apply
// it. It returns "" if all are in effect.
func (s *settings) unmet(t *plant.Tally) (string, api.Part) {
	if !s.used || t.Deleting != nil {
		return "", ""
	}
	server := s.lane.Server
	cluster := api.Clusters.View(server.Get(api.Clusters.Kind, t.Cluster))
	spec := cluster.Spec
	if spec.Memory != s.memory {
		s.memory, s.canonical = spec.Memory, spec.Memory.Canonical()
	}
	for _, o := range server.Append(nil, api.Pods.Kind, api.Labelled(t.Cluster)) {
		if has := api.Pods.View(o).Spec.Memory; !o.Terminating() && spec.Memory != "" && has != s.canonical && has.Canonical() != s.canonical {
			return fmt.Sprintf("%s has %s memory, and the spec asks for %s", o.Name, orNo(string(has)), spec.Memory), s.memoryDuty()
		}
	}
	if has := api.Poolers.View(server.Get(api.Poolers.Kind, api.Pooler(cluster).Key)).Spec.Size; has != spec.Pooler {
		return fmt.Sprintf("%s has a pooler of %d connections, and the spec asks for %d", cluster.Name, has, spec.Pooler), api.PodsPart
	}
	missing := func(c api.Plain[api.CertificateSpec]) bool { return server.Get(api.Certificates.Kind, c.Key) == nil }
	if spec.Certificates && slices.ContainsFunc(api.ClusterCertificates(cluster), missing) {
		return cluster.Name + " lacks a certificate that the spec asks for", api.PodsPart
	}
	if spec.Protected && s.lane.IsManaged(api.FinalizersPart) && len(cluster.Finalizers) == 0 {
		return cluster.Name + " should be protected, but has no finalizer", api.FinalizersPart
	}
	return "", ""
}

// memoryDuty returns the part whose controller replaces Pods that have the wrong memory. That is the reporter, if
// the lane has one.
func (s *settings) memoryDuty() api.Part {
	if s.lane.IsManaged(api.ReportsPart) {
		return api.ReportsPart
	}
	return api.PodsPart
}

func (s *settings) hold(p *plant.Problem) record.Hold {
	duty, _ := p.Notes.(api.Part)
	if p.Cluster.Serving < p.Cluster.Desired {
		return p.OrControllerTrouble(Hold(p), duty)
	}
	return p.HoldFor(duty)
}

func orNo(amount string) string {
	if amount == "" {
		return "no set"
	}
	return amount + " of"
}
