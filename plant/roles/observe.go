package roles

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var metrics = []plant.Metric{
	plant.MetricOf(decl.Metric{Name: "forbiddenCalls", Whole: true, Headline: true, Doc: "The calls and watches of any controller that its role did not allow."},
		func(w *watcher, _ *manager.Group) float64 { return float64(w.forbidden) }),
}

// watcher keeps a finding open for each permission that a controller has needed, and still lacks.
type watcher struct {
	lane      *plant.Observer
	forbidden int
	missing   []*missingPermission
}

type missingPermission struct {
	kube.Access
	finding  *record.Episode
	refusals plant.Recurrence
}

func observe(o *plant.Observer) any {
	w, a := &watcher{lane: o}, plant.Model[*authorizer](o.Plant)
	a.denied, a.amended = w.denied, w.amended
	return w
}

func (w *watcher) denied(access kube.Access, ruling kube.Ruling) {
	w.forbidden++
	if w.lane.Ledger == nil {
		return
	}
	i := slices.IndexFunc(w.missing, func(m *missingPermission) bool { return m.Role == access.Role && m.Permission == access.Permission })
	if i < 0 {
		i, w.missing = len(w.missing), append(w.missing, w.open(access, ruling))
		w.show()
	}
	w.missing[i].finding.Size++
	w.missing[i].refusals.Add(w.lane.Kernel.Now())
}

func (w *watcher) open(access kube.Access, ruling kube.Ruling) *missingPermission {
	o := w.lane
	m := &missingPermission{Access: access, finding: o.Ledger.Open(record.Finding{
		Code: "forbidden", Name: "missing permission", Harm: record.Unrest, Unit: "calls", Metrics: []string{"forbiddenCalls"}, Causes: []record.ID{ruling.Cause},
	})}
	m.finding.IfOpen = record.Degrading
	why := plant.Either(ruling.Cause == 0, "no rule of the role had that permission", "that permission had been removed from the role")
	m.finding.HeldBy(record.Hold{Code: "forbidden", Holder: "the role", Trouble: true, Cause: ruling.Cause, Text: why})
	m.finding.Describe = func(f *record.Finding) {
		f.Detail = fmt.Sprintf("was forbidden to %s %s, from %s on", m.Permission, record.Times(int(f.Size)), o.When(f.From))
		if !f.Open() {
			f.Detail = fmt.Sprintf("was forbidden to %s %s, from %s to %s", m.Permission, record.Times(int(f.Size)), o.When(f.From), o.When(f.To))
		}
		if m.Role != &o.Subject.Role {
			f.Subject = m.User
		}
		if f.Open() && m.Verb == kube.VerbList && o.Persists(m.refusals) { // a cache that cannot list is empty, or frozen
			f.Severity = record.Failing
		}
	}
	return m
}

func (w *watcher) amended() {
	w.missing = slices.DeleteFunc(w.missing, func(m *missingPermission) bool {
		allowed, _ := m.Role.Allows(m.Permission)
		if allowed {
			m.finding.Close()
		}
		return allowed
	})
	w.show()
}

func (w *watcher) show() {
	text := "has all that it has needed"
	if len(w.missing) > 0 {
		text = "may not " + decl.Or(decl.Names(w.missing, func(m *missingPermission) string { return m.String() }))
	}
	if len(text) > len("may not patch PersistentVolumeClaim") { // a status has room for only a few words
		text = "lacks " + record.Plural(len(w.missing), "permission")
	}
	w.lane.Recorder.SetStatus("role", text, len(w.missing) > 0)
}
