package kube_test

import (
	"slices"
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// family is a server with an owner, called a, and a child of it.
type family struct {
	*probe
	server *kube.Server
	child  resource
}

func newFamily(t *testing.T) *family {
	server := kube.NewServer(sim.New(1), nil, kube.Config{})
	f := &family{probe: &probe{T: t, Type: customKind, store: server.Store}, server: server}
	f.first = f.ok(f.create(kube.Meta{Key: key}))
	f.child = f.adopt("child", f.Owning(f.first))
	return f
}

func (f *family) adopt(name string, owners []kube.OwnerRef, finalizers ...string) resource {
	return f.ok(f.create(kube.Meta{Key: kube.Key{Namespace: key.Namespace, Name: name}, Owners: owners, Finalizers: finalizers}))
}

// left lets a second pass, and checks which objects there are.
func (f *family) left(want ...string) {
	f.Helper()
	_ = f.server.Kernel.Run(f.server.Kernel.Now() + time.Second)
	var got []string
	for _, o := range f.store.Append(nil, f.Kind, kube.Selector{}) {
		got = append(got, o.Name)
	}
	if !slices.Equal(got, want) {
		f.Errorf("there are %v, want %v", got, want)
	}
}

func (f *family) now(r resource) resource { return f.View(f.store.Get(f.Kind, r.Key)) }

func TestProbes55And56ChildrenGoOnlyWithACollector(t *testing.T) {
	f := newFamily(t)
	f.ok(f.remove())
	f.left("child")
	f.server.CollectGarbage()
	f.left()
}

func TestGarbageCollection(t *testing.T) {
	for name, run := range map[string]func(f *family){
		"57 in the foreground, the owner goes last": func(f *family) {
			slow := f.adopt("grandchild", f.Owning(f.child), "cleanup")
			owner := f.ok(f.deleting(kube.DeleteOptions{Propagation: kube.Foreground})())
			f.holds(owner.HasFinalizer("foregroundDeletion") && owner.Generation == 2, owner)
			f.left("a", "child", "grandchild")
			f.ok(f.update(f.now(slow), kube.Main, func(r *resource) { r.Finalizers = nil }))
			f.left()
		},
		"unless the reference does not block": func(f *family) {
			f.adopt("loose", []kube.OwnerRef{{Kind: f.Kind.Name, Name: "a", UID: f.first.UID}}, "cleanup")
			f.ok(f.deleting(kube.DeleteOptions{Propagation: kube.Foreground})())
			f.left("loose")
		},
		"58 an orphan stays, with no reference": func(f *family) {
			f.ok(f.deleting(kube.DeleteOptions{Propagation: kube.Orphan})())
			f.left("child")
			f.holds(len(f.now(f.child).Owners) == 0, f.now(f.child))
		},
		"59 a child of a recreated owner's old UID": func(f *family) {
			f.recreate()
			f.left("a")
			f.adopt("late", f.Owning(f.first))
			f.left("a")
		},
		"a dependent goes only with its last owner": func(f *family) {
			other := f.adopt("other", nil)
			shared := f.adopt("shared", append(f.Owning(f.first), kube.OwnerRef{Kind: f.Kind.Name, Name: other.Name, UID: other.UID}))
			f.ok(f.remove())
			f.left("other", "shared")
			f.holds(len(f.now(shared).Owners) == 1, f.now(shared))
			f.ok(f.store.Delete("test", f.Kind, other.Key))
			f.left()
		},
		"an owner may have no namespace, but not another": func(f *family) {
			f.adopt("of-global", f.Owning(f.ok(f.create(kube.Meta{Key: kube.Key{Name: "global"}}))))
			f.adopt("of-foreign", f.Owning(f.ok(f.create(kube.Meta{Key: kube.Key{Namespace: "far", Name: "foreign"}}))))
			f.left("a", "child", "global", "of-global", "foreign")
		},
		"it waits out an outage": func(f *family) {
			f.ok(f.remove())
			f.server.Fail(1500 * time.Millisecond)
			f.left("child")
			f.left()
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFamily(t)
			f.server.CollectGarbage()
			run(f)
		})
	}
}
