package client

import (
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Source answers reads, from a cache or from the API server. The result is valid
// until the worker's next read.
type Source func(*Context, Query) ([]*kube.Object, error)

// List returns the selected objects as they are stored, for a reader that makes its own copies.
func (s Source) List(ctx *Context, kind *kube.Kind, sel kube.Selector) ([]*kube.Object, error) {
	ctx.setSubject(sel.Subject())
	return s(ctx, Query{Kind: kind, Selector: sel})
}

// Live reads from the API server, as controller-runtime's APIReader does. It
// costs a call, and is never stale.
func Live(ctx *Context, q Query) ([]*kube.Object, error) {
	server := ctx.conn.Server
	_, err := ctx.conn.Do(ctx, Call{Verb: q.verb(), Kind: q.Kind, Name: q.Key.Name}, func() (*kube.Object, error) {
		ctx.listed = q.run(ctx.listed[:0], server.Current(q.Kind, q.Key))
		if q.verb() == kube.VerbList {
			ctx.listed = ctx.conn.FilterScope(ctx.listed)
		}
		return nil, nil
	})
	if err != nil {
		return nil, err
	}
	if server.Recorder.On() && !q.Kind.Housekeeping && !ctx.hidden {
		shown := ctx.shown(ctx.listed)
		ctx.end(q.event(record.FromServer, shown, shown))
	}
	return ctx.observeRead(q), nil
}

// Client reads and writes one kind.
type Client[Spec, Status comparable] struct {
	kind   kube.Type[Spec, Status]
	source Source
	// part is what the client's writes go through.
	part kube.Part
}

func (c Client[Spec, Status]) through(part kube.Part) Client[Spec, Status] {
	c.part = part
	return c
}

// For returns a client of a kind that reads from source.
func For[Spec, Status comparable](kind kube.Type[Spec, Status], source Source) Client[Spec, Status] {
	return Client[Spec, Status]{kind: kind, source: source}
}

// Get returns one object, or NotFound.
func (c Client[Spec, Status]) Get(ctx *Context, key kube.Key) (kube.Resource[Spec, Status], error) {
	objects, err := c.source(ctx, Query{Kind: c.kind.Kind, Key: key})
	if err == nil && len(objects) == 0 {
		err = kube.ErrNotFound
	}
	if err != nil {
		return kube.Resource[Spec, Status]{}, err
	}
	return c.kind.View(objects[0]), nil
}

// List returns the selected objects, oldest first.
func (c Client[Spec, Status]) List(ctx *Context, sel kube.Selector) ([]kube.Resource[Spec, Status], error) {
	objects, err := c.source.List(ctx, c.kind.Kind, sel)
	list := make([]kube.Resource[Spec, Status], len(objects))
	for i, o := range objects {
		list[i] = c.kind.View(o)
	}
	return list, err
}

// Create makes a new object.
func (c Client[Spec, Status]) Create(ctx *Context, r kube.Resource[Spec, Status]) error {
	ctx.setSubject(r.GenerateName)
	return c.write(ctx, kube.VerbCreate, r.Name, func(s *kube.Server, by string) (*kube.Object, error) {
		return s.Create(by, c.kind.Object(r))
	})
}

// CreateAndGet is like Create, and returns what was stored.
func (c Client[Spec, Status]) CreateAndGet(ctx *Context, r kube.Resource[Spec, Status]) (kube.Resource[Spec, Status], error) {
	ctx.setSubject(r.GenerateName)
	return c.returning(ctx, kube.VerbCreate, r.Name, func(s *kube.Server, by string) (*kube.Object, error) {
		return s.Create(by, c.kind.Object(r))
	})
}

// Patch sends the fields in which spec differs from r's own, as a merge patch.
func (c Client[Spec, Status]) Patch(ctx *Context, r kube.Resource[Spec, Status], spec Spec) error {
	after := r
	after.Spec = spec
	return c.write(ctx, kube.VerbPatch, r.Name, func(s *kube.Server, by string) (*kube.Object, error) {
		return s.Patch(by, kube.Patch{Before: c.kind.Object(r), After: c.kind.Object(after)}, kube.Main)
	})
}

// Update replaces all but the status, provided that the object has not changed
// since r was read. Otherwise it is a Conflict. It returns what was stored.
func (c Client[Spec, Status]) Update(ctx *Context, r kube.Resource[Spec, Status]) (kube.Resource[Spec, Status], error) {
	return c.UpdatePart(ctx, kube.Main, r)
}

// UpdatePart is like Update, for the status or for the rest.
func (c Client[Spec, Status]) UpdatePart(ctx *Context, part kube.Part, r kube.Resource[Spec, Status]) (kube.Resource[Spec, Status], error) {
	return c.through(part).returning(ctx, kube.VerbUpdate, r.Name, func(s *kube.Server, by string) (*kube.Object, error) {
		return s.Update(by, c.kind.Object(r), part)
	})
}

// Locking says whether a merge patch carries the resourceVersion that it was made
// from.
type Locking bool

// The locking modes.
const (
	Unlocked       Locking = false
	OptimisticLock Locking = true
)

// Merge sends a merge patch of the fields, except the status, in which after
// differs from before. A list that differs is sent whole. It returns the stored
// object.
func (c Client[Spec, Status]) Merge(ctx *Context, before, after kube.Resource[Spec, Status], lock Locking) (kube.Resource[Spec, Status], error) {
	return c.MergePart(ctx, kube.Main, before, after, lock)
}

// MergePart is like Merge, for the status or for the rest.
func (c Client[Spec, Status]) MergePart(ctx *Context, part kube.Part, before, after kube.Resource[Spec, Status], lock Locking) (kube.Resource[Spec, Status], error) {
	return c.through(part).returning(ctx, kube.VerbPatch, before.Name, func(s *kube.Server, by string) (*kube.Object, error) {
		return s.Patch(by, kube.Patch{Before: c.kind.Object(before), After: c.kind.Object(after), Lock: bool(lock)}, part)
	})
}

// UpdateStatus replaces the status, provided that the object has not changed
// since r was read. Otherwise it is a Conflict.
func (c Client[Spec, Status]) UpdateStatus(ctx *Context, r kube.Resource[Spec, Status], status Status) error {
	r.Status = status
	return c.through(kube.Status).write(ctx, kube.VerbUpdate, r.Name, func(s *kube.Server, by string) (*kube.Object, error) {
		return s.Update(by, c.kind.Object(r), kube.Status)
	})
}

// PatchStatus sends the fields in which status differs from r's own, as a
// merge patch. It does not conflict, however stale r is.
func (c Client[Spec, Status]) PatchStatus(ctx *Context, r kube.Resource[Spec, Status], status Status) error {
	after := r
	after.Status = status
	return c.through(kube.Status).write(ctx, kube.VerbPatch, r.Name, func(s *kube.Server, by string) (*kube.Object, error) {
		return s.Patch(by, kube.Patch{Before: c.kind.Object(r), After: c.kind.Object(after)}, kube.Status)
	})
}

// Delete requests the deletion of the object that has a key.
func (c Client[Spec, Status]) Delete(ctx *Context, key kube.Key) error {
	return c.DeleteWith(ctx, key, kube.DeleteOptions{})
}

// DeleteWith is Delete with preconditions, a propagation policy or no grace period.
func (c Client[Spec, Status]) DeleteWith(ctx *Context, key kube.Key, o kube.DeleteOptions) error {
	return c.write(ctx, kube.VerbDelete, key.Name, func(s *kube.Server, by string) (*kube.Object, error) {
		return s.DeleteWith(by, c.kind.Kind, key, o)
	})
}

// ForceDelete removes an object with no grace period, and without waiting for it
// to stop. It checks the UID, so a newer object of the same name is a Conflict.
func (c Client[Spec, Status]) ForceDelete(ctx *Context, object kube.Meta) error {
	return c.DeleteWith(ctx, object.Key, kube.DeleteOptions{UID: object.UID, Now: true})
}

// commit performs a write on the API server, on behalf of the named author.
type commit func(s *kube.Server, by string) (*kube.Object, error)

func (c Client[Spec, Status]) send(ctx *Context, verb kube.Verb, name string, write commit) (*kube.Object, error) {
	conn := ctx.conn
	return conn.Do(ctx, Call{Verb: verb, Kind: c.kind.Kind, Name: name, Status: c.part == kube.Status}, func() (*kube.Object, error) { return write(conn.Server, conn.Name) })
}

func (c Client[Spec, Status]) write(ctx *Context, verb kube.Verb, name string, write commit) error {
	_, err := c.send(ctx, verb, name, write)
	return err
}

func (c Client[Spec, Status]) returning(ctx *Context, verb kube.Verb, name string, write commit) (kube.Resource[Spec, Status], error) {
	stored, err := c.send(ctx, verb, name, write)
	return c.kind.View(stored), err
}
