package kube_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// The probes repeat what a real kube-apiserver 1.34.3 did with a custom
// resource that has a status subresource, and with a Pod.

type (
	spec struct {
		A, B int
		Node string
	}
	status   struct{ X, Y int }
	resource = kube.Resource[spec, status]
)

var (
	customKind = kube.Define("Custom", kube.Traits[spec, status]{})
	podKind    = kube.Define("Pod", kube.Traits[spec, status]{UnconditionalUpdates: true, Grace: func(p resource) time.Duration {
		if p.Spec.Node == "" {
			return 0
		}
		return 30 * time.Second
	}})
	key = kube.Key{Namespace: "default", Name: "a"}
)

// probe is a store with one object in it, of which first is a copy.
type probe struct {
	*testing.T
	kube.Type[spec, status]
	store  *kube.Store
	first  resource
	events []kube.Event
}

func newProbe(t *testing.T, kind kube.Type[spec, status]) *probe {
	p := &probe{T: t, Type: kind, store: kube.NewStore(sim.New(1), nil)}
	p.first = p.ok(p.store.Create("test", p.Object(resource{Meta: kube.Meta{Key: key}, Status: status{X: 9}})))
	p.store.Watch(kind.Kind, func(e kube.Event) { p.events = append(p.events, e) })
	return p
}

func (p *probe) ok(o *kube.Object, err error) resource {
	p.Helper()
	if err != nil {
		p.Fatalf("got %v, want success", err)
	}
	return p.View(o)
}

func (p *probe) update(r resource, part kube.Part, edit func(*resource)) (*kube.Object, error) {
	edit(&r)
	return p.store.Update("test", p.Object(r), part)
}

func (p *probe) patch(r resource, part kube.Part, lock bool, edit func(*resource)) (*kube.Object, error) {
	after := r
	edit(&after)
	return p.store.Patch("test", kube.Patch{Before: p.Object(r), After: p.Object(after), Lock: lock}, part)
}

func (p *probe) create(m kube.Meta) (*kube.Object, error) {
	return p.store.Create("test", p.Object(resource{Meta: m}))
}

func (p *probe) remove() (*kube.Object, error) { return p.store.Delete("test", p.Kind, key) }

// refused checks that a write fails, and that it sends no event.
func (p *probe) refused(want kube.Error, write func() (*kube.Object, error)) {
	p.Helper()
	before := len(p.events)
	if _, err := write(); !errors.Is(err, want) || len(p.events) != before {
		p.Errorf("got %v and %d events, want %v and none", err, len(p.events)-before, want)
	}
}

// ignored checks that a write succeeds, and leaves the object as it was.
func (p *probe) ignored(write func() (*kube.Object, error)) {
	p.Helper()
	before, events := p.store.Get(p.Kind, key), len(p.events)
	if got, err := write(); err != nil || got != before || len(p.events) != events {
		p.Errorf("got %+v, %v and %d events; want the object as it was, and none", got, err, len(p.events)-events)
	}
}

func (p *probe) sent(want ...kube.EventType) {
	p.Helper()
	var got []kube.EventType
	for _, e := range p.events {
		got = append(got, e.Type)
	}
	if !slices.Equal(got, want) {
		p.Errorf("events %v, want %v", got, want)
	}
}

func (p *probe) holds(condition bool, got resource) {
	p.Helper()
	if !condition {
		p.Errorf("got %+v", got)
	}
}

func (p *probe) isPod() bool { return p.Kind == podKind.Kind }

// recreate deletes the object and makes another of its name.
func (p *probe) recreate() resource {
	p.ok(p.remove())
	return p.ok(p.create(kube.Meta{Key: key}))
}

// terminate binds the Pod and deletes it, so that it lingers.
func (p *probe) terminate() resource {
	p.ok(p.update(p.first, kube.Binding, func(r *resource) { r.Spec.Node = "n" }))
	p.events = nil
	return p.ok(p.remove())
}

func setA(r *resource)  { r.Spec.A = 1 }
func setX(r *resource)  { r.Status.X = 1 }
func nothing(*resource) {}

type write = func() (*kube.Object, error)

func updating(p *probe, r resource, part kube.Part, edit func(*resource)) write {
	return func() (*kube.Object, error) { return p.update(r, part, edit) }
}

func patching(p *probe, r resource, part kube.Part, lock bool, edit func(*resource)) write {
	return func() (*kube.Object, error) { return p.patch(r, part, lock, edit) }
}

func creating(p *probe, m kube.Meta) write {
	return func() (*kube.Object, error) { return p.create(m) }
}

var probes = map[string]func(p *probe){
	"01 create drops the status": func(p *probe) { p.holds(p.first.Status == status{} && p.first.Generation == 1, p.first) },
	"02 duplicate name":          func(p *probe) { p.refused(kube.ErrAlreadyExists, creating(p, kube.Meta{Key: key})) },
	"04 create with a resourceVersion": func(p *probe) {
		p.refused(kube.ErrInternal, creating(p, kube.Meta{Key: kube.Key{Name: "b"}, ResourceVersion: 1}))
	},
	"05 spec update": func(p *probe) {
		r := p.ok(p.update(p.first, kube.Main, setA))
		p.holds(r.Generation == 2 && r.ResourceVersion > p.first.ResourceVersion, r)
		p.sent(kube.Modified)
	},
	"06 07 stale update, even to what is stored": func(p *probe) {
		p.ok(p.update(p.first, kube.Main, setA))
		p.refused(kube.ErrConflict, updating(p, p.first, kube.Main, setA))
		p.refused(kube.ErrConflict, updating(p, p.first, kube.Status, setX))
	},
	"08 spec and status share a resourceVersion": func(p *probe) {
		p.ok(p.update(p.first, kube.Status, setX))
		p.refused(kube.ErrConflict, updating(p, p.first, kube.Main, setA))
	},
	"09 update with no resourceVersion": func(p *probe) {
		p.first.ResourceVersion = 0
		if p.isPod() {
			p.ok(p.update(p.first, kube.Main, setA))
			p.ok(p.update(p.first, kube.Status, setX))
			p.sent(kube.Modified, kube.Modified)
			return
		}
		p.refused(kube.ErrInvalid, updating(p, p.first, kube.Main, setA))
		p.refused(kube.ErrInvalid, updating(p, p.first, kube.Status, setX))
	},
	"10 no-op writes": func(p *probe) {
		p.ignored(updating(p, p.first, kube.Main, nothing))
		p.ignored(updating(p, p.first, kube.Status, nothing))
		p.ignored(patching(p, p.first, kube.Main, false, nothing))
	},
	"11 status update": func(p *probe) {
		r := p.ok(p.update(p.first, kube.Status, setX))
		p.holds(r.Generation == 1 && r.Status.X == 1 && r.ResourceVersion > p.first.ResourceVersion, r)
		p.sent(kube.Modified)
	},
	"12 spec through status":    func(p *probe) { p.ignored(updating(p, p.first, kube.Status, setA)) },
	"13 status through main":    func(p *probe) { p.ignored(updating(p, p.first, kube.Main, setX)) },
	"16 client sets generation": func(p *probe) { p.ignored(updating(p, p.first, kube.Main, func(r *resource) { r.Generation = 7 })) },
	"17 delete": func(p *probe) {
		r := p.ok(p.remove())
		p.holds(p.store.Get(p.Kind, key) == nil && r.Terminating() == p.isPod(), r)
		if p.isPod() {
			p.holds(r.Generation == 2, r)
			p.sent(kube.Modified, kube.Deleted)
		} else {
			p.sent(kube.Deleted)
		}
	},
	"24 set deletionTimestamp by update": func(p *probe) {
		p.refused(kube.ErrInvalid, updating(p, p.first, kube.Main, func(r *resource) { r.Deletion = &kube.Deletion{} }))
	},
	"26 stale patch of another field": func(p *probe) {
		p.ok(p.update(p.first, kube.Main, setA))
		r := p.ok(p.patch(p.first, kube.Main, false, func(r *resource) { r.Spec.B = 2 }))
		p.holds(r.Spec == spec{A: 1, B: 2}, r)
	},
	"27 stale patch of the same field": func(p *probe) {
		p.ok(p.update(p.first, kube.Main, setA))
		r := p.ok(p.patch(p.first, kube.Main, false, func(r *resource) { r.Spec.A = 5 }))
		p.holds(r.Spec.A == 5, r)
	},
	"28 stale patch with a lock": func(p *probe) {
		p.ok(p.update(p.first, kube.Status, setX))
		p.refused(kube.ErrConflict, patching(p, p.first, kube.Main, true, setA))
	},
	"30 stale status patch": func(p *probe) {
		p.ok(p.update(p.ok(p.update(p.first, kube.Main, setA)), kube.Status, setX))
		r := p.ok(p.patch(p.first, kube.Status, false, func(r *resource) { r.Status.Y = 2 }))
		p.holds(r.Spec.A == 1 && r.Status == status{1, 2}, r)
	},
	"33 delete and create": func(p *probe) {
		p.ok(p.update(p.first, kube.Main, setA))
		r := p.recreate()
		p.holds(r.UID != p.first.UID && r.Generation == 1, r)
	},
	"34 35 36 update with the old UID": func(p *probe) {
		current := p.recreate()
		p.refused(kube.ErrConflict, updating(p, p.first, kube.Main, setA))
		p.first.ResourceVersion = current.ResourceVersion
		p.refused(kube.ErrConflict, updating(p, p.first, kube.Main, setA))
		p.refused(kube.ErrConflict, updating(p, p.first, kube.Status, setX))
	},
	"37 38 the old object's patch and delete hit the new": func(p *probe) {
		current := p.recreate()
		r := p.ok(p.patch(p.first, kube.Main, false, setA))
		p.holds(r.UID == current.UID && r.Spec.A == 1, r)
		r = p.ok(p.remove())
		p.holds(r.UID == current.UID, r)
	},
	"39 40 41 a missing object": func(p *probe) {
		p.ok(p.remove())
		p.refused(kube.ErrNotFound, updating(p, p.first, kube.Main, setA))
		p.refused(kube.ErrNotFound, updating(p, p.first, kube.Status, setX))
		p.refused(kube.ErrNotFound, patching(p, p.first, kube.Status, false, setX))
		p.refused(kube.ErrNotFound, p.remove)
	},
	"42 two controllers": func(p *probe) {
		two := []kube.OwnerRef{{UID: 1, Controller: true}, {UID: 2, Controller: true}}
		p.refused(kube.ErrInvalid, creating(p, kube.Meta{Key: kube.Key{Name: "b"}, Owners: two}))
		p.refused(kube.ErrInvalid, updating(p, p.first, kube.Main, func(r *resource) { r.Owners = two }))
	},
}

// These are of an object that lingers: here, a Pod on a node.
var terminatingProbes = map[string]func(p *probe, r resource){
	"03 create over it": func(p *probe, _ resource) { p.refused(kube.ErrAlreadyExists, creating(p, kube.Meta{Key: key})) },
	"20 delete again":   func(p *probe, _ resource) { p.ignored(p.remove) },
	"22 spec update": func(p *probe, r resource) {
		r = p.ok(p.update(r, kube.Main, setA))
		p.holds(r.Generation == 3, r)
	},
	"23 clear deletionTimestamp": func(p *probe, r resource) {
		p.ignored(updating(p, r, kube.Main, func(r *resource) { r.Deletion = nil }))
	},
	"43 it stays for 30 s": func(p *probe, r resource) {
		p.holds(p.store.Get(p.Kind, key) != nil && *r.Deletion == kube.Deletion{Deadline: 30 * time.Second, Grace: 30 * time.Second} && r.Generation == 2, r)
		p.sent(kube.Modified)
	},
	"44 then grace 0": func(p *probe, _ resource) {
		p.events = nil
		p.ok(p.store.DeleteWith("test", p.Kind, key, kube.DeleteOptions{Now: true}))
		p.sent(kube.Modified, kube.Deleted)
	},
}

func TestProbes(t *testing.T) {
	for name, run := range probes {
		for _, kind := range []kube.Type[spec, status]{customKind, podKind} {
			t.Run(name+"/"+kind.Name, func(t *testing.T) { run(newProbe(t, kind)) })
		}
	}
	for name, run := range terminatingProbes {
		t.Run(name, func(t *testing.T) {
			p := newProbe(t, podKind)
			run(p, p.terminate())
		})
	}
}

func TestEachGeneratedNameIsANewObject(t *testing.T) {
	p := newProbe(t, podKind)
	a, b := p.ok(p.create(kube.Meta{GenerateName: "db-"})), p.ok(p.create(kube.Meta{GenerateName: "db-"}))
	if a.Name == b.Name || !regexp.MustCompile(`^db-[a-z0-9]{5}$`).MatchString(a.Name) {
		t.Errorf("names %q and %q", a.Name, b.Name)
	}
}

func TestListsSelectByOwnerAndNamespace(t *testing.T) {
	p := newProbe(t, customKind)
	owners := p.Owning(p.first)
	p.ok(p.create(kube.Meta{Key: kube.Key{Namespace: "default", Name: "z"}, Owners: owners}))
	moved := p.ok(p.create(kube.Meta{Key: kube.Key{Namespace: "default", Name: "y"}, Owners: owners}))
	p.ok(p.create(kube.Meta{Key: kube.Key{Namespace: "other", Name: "x"}}))
	check := func(sel kube.Selector, want string) {
		t.Helper()
		var got strings.Builder
		for _, o := range p.store.Append(nil, p.Kind, sel) {
			got.WriteString(o.Name)
		}
		if got.String() != want {
			t.Errorf("%+v lists %q, want %q", sel, got.String(), want)
		}
	}
	check(kube.Selector{}, "azyx")
	check(kube.Selector{Namespace: "other"}, "x")
	check(kube.OwnedBy(p.first.Meta), "zy")
	p.ok(p.update(moved, kube.Main, func(r *resource) { r.Owners = nil }))
	check(kube.OwnedBy(p.first.Meta), "z")
}
