package observe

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
	lane *Observer
	// used means that some spec has had one of them. Until then nothing is checked, or watched.
	used    bool
	finding condition
}

func watchSettings(o *Observer) *settings {
	s := &settings{lane: o}
	f := record.Finding{Code: "unapplied-setting", Name: "departure from the spec", Normal: record.Time(o.plant.StartTime())}
	s.finding = o.drifting("", f, s.hold, openOr("has been off its spec since %s: %s", "applied its spec after %s"))
	o.followKind(o.server, api.Clusters.Kind, func(e kube.Event) {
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
	if s.lane.ledger == nil {
		return
	}
	for _, kind := range []*kube.Kind{api.Pods.Kind, api.Poolers.Kind, api.Certificates.Kind} {
		s.lane.server.Watch(kind, func(e kube.Event) { s.update(api.ClusterOf(&e.Object.Meta)) })
	}
}

func (s *settings) update(cluster kube.Key) {
	if !s.used || s.lane.ledger == nil || !s.lane.census.Observes(cluster) {
		return
	}
	if t := s.lane.census.Named(cluster); t != nil {
		unmet, duty := s.unmet(t)
		if p := s.finding.set(t, unmet != ""); p != nil && p.state != unmet {
			p.state, p.notes = unmet, duty
			p.moved()
		}
	}
}

// unmet says which setting of a cluster is not in effect, and whose duty that is, or returns "".
func (s *settings) unmet(t *plant.Tally) (string, Duty) {
	if !s.used || t.Going != nil {
		return "", ""
	}
	server := s.lane.server
	cluster := api.Clusters.View(server.Get(api.Clusters.Kind, t.Cluster))
	spec := cluster.Spec
	for _, o := range server.Append(nil, api.Pods.Kind, api.Labelled(t.Cluster)) {
		if has := api.Pods.View(o).Spec.Memory; !o.Terminating() && spec.Memory != "" && has.Canonical() != spec.Memory.Canonical() {
			return fmt.Sprintf("%s has %s memory, and the spec asks for %s", o.Name, orNo(string(has)), spec.Memory), s.memoryDuty()
		}
	}
	if has := api.Poolers.View(server.Get(api.Poolers.Kind, api.Pooler(cluster).Key)).Spec.Size; has != spec.Pooler {
		return fmt.Sprintf("%s has a pooler of %d connections, and the spec asks for %d", cluster.Name, has, spec.Pooler), Pods
	}
	missing := func(c api.Plain[api.CertificateSpec]) bool { return server.Get(api.Certificates.Kind, c.Key) == nil }
	if spec.Certificates && slices.ContainsFunc(api.ClusterCertificates(cluster), missing) {
		return cluster.Name + " lacks a certificate that the spec asks for", Pods
	}
	if spec.Protected && s.lane.attends(Cleanup) && len(cluster.Finalizers) == 0 {
		return cluster.Name + " is to be protected, and has no finalizer", Cleanup
	}
	return "", ""
}

// memoryDuty is that of the controller which replaces Pods for their memory: the one that reports on them, if there is one.
func (s *settings) memoryDuty() Duty {
	if s.lane.attends(Status) {
		return Status
	}
	return Pods
}

func (s *settings) hold(p *problem) record.Hold {
	duty, _ := p.notes.(Duty)
	if p.cluster.Serving < p.cluster.Desired {
		return p.orTrouble(p.onPods(), duty)
	}
	return p.on(duty)
}

func orNo(amount string) string {
	if amount == "" {
		return "no set"
	}
	return amount + " of"
}
