package kube_test

import (
	"slices"
	"testing"

	"github.com/loopsim/loopsim/sim/kube"
)

func labelled(r *resource) { r.Labels = r.Labels.With("team", "a") }

func holding(name string) func(*resource) { return func(r *resource) { r.AddFinalizer(name) } }

func (p *probe) deleting(o kube.DeleteOptions) write {
	return func() (*kube.Object, error) { return p.store.DeleteWith("test", p.Kind, key, o) }
}

// hold gives the object a finalizer, and deletes it.
func (p *probe) hold() resource {
	p.ok(p.update(p.first, kube.Main, holding("mine")))
	p.events = nil
	return p.ok(p.remove())
}

var metadataProbes = map[string]func(p *probe){
	// The real server also gave the custom resource a new resourceVersion, for its managedFields.
	"14 a label through status": func(p *probe) {
		r := p.ok(p.update(p.first, kube.Status, labelled))
		p.holds((r.Labels["team"] == "a") == p.isPod(), r)
	},
	"15 a label, an annotation, a finalizer": func(p *probe) {
		r := p.first
		for _, edit := range []func(*resource){labelled, func(r *resource) { r.Annotations = r.Annotations.With("note", "x") }, holding("mine")} {
			before := r
			r = p.ok(p.update(r, kube.Main, edit))
			p.holds(r.Generation == 1 && r.ResourceVersion > before.ResourceVersion, r)
		}
		p.sent(kube.Modified, kube.Modified, kube.Modified)
	},
	"18 delete with a finalizer": func(p *probe) {
		r := p.hold()
		p.holds(p.store.Get(p.Kind, key) != nil && r.Terminating() && r.Deletion.Grace == 0 && r.Generation == 2, r)
		p.sent(kube.Modified)
	},
	"19 the caller's copy is not refreshed": func(p *probe) {
		mine := p.ok(p.update(p.first, kube.Main, holding("mine")))
		p.ok(p.remove())
		p.holds(!mine.Terminating() && mine.Generation == 1, mine)
	},
	"21 add a finalizer while terminating": func(p *probe) { p.refused(kube.ErrInvalid, updating(p, p.hold(), kube.Main, holding("late"))) },
	"25 remove the last finalizer": func(p *probe) {
		r := p.hold()
		p.events = nil
		p.ok(p.update(r, kube.Main, func(r *resource) { r.RemoveFinalizer("mine"); labelled(r) }))
		p.sent(kube.Deleted)
		last := p.View(p.events[0].Object)
		p.holds(p.store.Get(p.Kind, key) == nil && last.HasFinalizer("mine") && len(last.Labels) == 0, last)
	},
	"29 a stale patch loses another's finalizer, but not its label": func(p *probe) {
		p.ok(p.update(p.first, kube.Main, func(r *resource) { r.AddFinalizer("theirs"); r.Labels = kube.Labels{"theirs": "x"} }))
		r := p.ok(p.patch(p.first, kube.Main, false, func(r *resource) { r.AddFinalizer("mine"); labelled(r) }))
		p.holds(slices.Equal(r.Finalizers, []string{"mine"}) && len(r.Labels) == 2, r)
	},
	"a finalizer through status": func(p *probe) {
		r := p.ok(p.update(p.first, kube.Status, holding("mine")))
		p.holds(r.HasFinalizer("mine") == p.isPod(), r)
	},
	"a second delete changes the policy": func(p *probe) {
		p.ok(p.deleting(kube.DeleteOptions{Propagation: kube.Foreground})())
		p.ok(p.remove())
		r := p.ok(p.deleting(kube.DeleteOptions{Propagation: kube.Orphan})())
		p.holds(slices.Equal(r.Finalizers, []string{"orphan"}) && r.Generation == 2, r)
		p.refused(kube.ErrConflict, p.deleting(kube.DeleteOptions{Propagation: kube.Background, ResourceVersion: r.ResourceVersion}))
	},
	"a delete in the background ends the wait for dependents": func(p *probe) {
		p.ok(p.deleting(kube.DeleteOptions{Propagation: kube.Foreground})())
		p.ok(p.deleting(kube.DeleteOptions{Propagation: kube.Background})())
		p.sent(kube.Modified, kube.Deleted)
	},
	"31 delete with a wrong UID": func(p *probe) { p.refused(kube.ErrConflict, p.deleting(kube.DeleteOptions{UID: p.first.UID + 1})) },
	"a delete meant for an earlier object of the name spares the new one": func(p *probe) {
		current := p.recreate()
		p.refused(kube.ErrConflict, p.deleting(kube.DeleteOptions{UID: p.first.UID}))
		p.ok(p.deleting(kube.DeleteOptions{UID: current.UID})())
	},
	"32 delete with a stale resourceVersion": func(p *probe) {
		current := p.ok(p.update(p.first, kube.Status, setX))
		p.refused(kube.ErrConflict, p.deleting(kube.DeleteOptions{ResourceVersion: p.first.ResourceVersion}))
		p.ok(p.deleting(kube.DeleteOptions{UID: current.UID, ResourceVersion: current.ResourceVersion})())
	},
}

func TestMetadataProbes(t *testing.T) {
	for _, kind := range []kube.Type[spec, status]{customKind, podKind} {
		for name, run := range metadataProbes {
			t.Run(name+"/"+kind.Name, func(t *testing.T) { run(newProbe(t, kind)) })
		}
		for _, name := range []string{"03 create over it", "20 delete again", "22 spec update", "23 clear deletionTimestamp"} {
			t.Run(name+"/"+kind.Name, func(t *testing.T) {
				p := newProbe(t, kind)
				terminatingProbes[name](p, p.hold())
			})
		}
	}
	t.Run("45 a Pod stays for its grace period, finalizer or none", func(t *testing.T) {
		p := newProbe(t, podKind)
		p.first = p.ok(p.update(p.first, kube.Main, holding("mine")))
		r := p.ok(p.update(p.terminate(), kube.Main, func(r *resource) { r.RemoveFinalizer("mine") }))
		p.holds(p.store.Get(p.Kind, key) != nil && len(r.Finalizers) == 0, r)
	})
}

func TestASecondDeleteCanOnlyShortenTheGracePeriod(t *testing.T) {
	p := newProbe(t, podKind)
	first := p.terminate().Deletion
	r := p.ok(p.deleting(kube.DeleteOptions{Grace: 2 * first.Grace})())
	p.holds(*r.Deletion == *first, r)
	r = p.ok(p.deleting(kube.DeleteOptions{Grace: first.Grace / 2})())
	p.holds(*r.Deletion == kube.Deletion{Deadline: first.Deadline - first.Grace/2, Grace: first.Grace / 2}, r)
}

func TestLabelSelectors(t *testing.T) {
	labels := kube.Labels{"app": "postgres", "tier": "gold"}
	for text, want := range map[string]bool{
		"app=postgres": true, "app == postgres, tier": true, "app=web": false, "tier!=gold": false, "zone!=a": true, "!zone": true, "!app": false, "zone": false,
	} {
		var s kube.LabelSelector
		if _, problem := s.Type().Scalar.Set(text); problem != nil || s.Matches(labels) != want {
			t.Errorf("%q: %v, %v; want %v", text, problem, s.Matches(labels), want)
		}
	}
	if _, problem := new(kube.LabelSelector).Type().Scalar.Set("app in (a, b)"); problem == nil {
		t.Error("a set is taken for a term")
	}
}
