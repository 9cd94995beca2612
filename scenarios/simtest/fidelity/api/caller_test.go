//go:build fidelity

package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
)

type story func(*caller)

// side is what a story needs of the model or the server, besides a client.
type side interface {
	// events returns all that the writes so far have sent, and that it has not returned before.
	events() ([]watch.Event, error)
	// startControllers returns once the garbage collector is at work. The protector of claims starts with it.
	startControllers() error
}

// caller makes a story's calls, and notes their outcomes. Each takes a copy of an object, and
// returns that as the call left it.
type caller struct {
	side
	ctx       context.Context
	client    client.Client
	kind      *kind
	namespace string

	outcomes []outcome
	// trouble is whatever went wrong that was not the server's answer to a call.
	trouble error

	uids numbering[types.UID]
	// replied and watched are the resourceVersions that each has had.
	replied, watched numbering[string]
	// controlled means that controllers write too, so an event belongs to no one call.
	controlled bool
}

func (c *caller) check(err error) { c.trouble = errors.Join(c.trouble, err) }

func (c *caller) state(obj client.Object) state {
	s, err := stateOf(obj, &c.uids)
	c.check(err)
	return s
}

func isNew(seen *numbering[string], obj client.Object) bool {
	known := len(*seen)
	return seen.of(obj.GetResourceVersion()) > known
}

func (c *caller) note(call string, obj client.Object, err error) client.Object {
	o := outcome{Call: call, Copy: c.state(obj), NewVersion: err == nil && isNew(&c.replied, obj)}
	o.Refusal, err = refusalOf(err)
	c.check(err)
	if !c.controlled {
		o.Events = c.heard()
	}
	c.outcomes = append(c.outcomes, o)
	return obj
}

func (c *caller) heard() (heard []event) {
	events, err := c.events()
	c.check(err)
	for _, e := range events {
		obj := e.Object.(client.Object)
		heard = append(heard, event{e.Type, c.state(obj), isNew(&c.watched, obj)})
	}
	return heard
}

// refused reports whether the last call was.
func (c *caller) refused() bool { return c.outcomes[len(c.outcomes)-1].Refusal != refusal{} }

// named returns an object that has never been sent.
func (c *caller) named(name string) client.Object {
	obj := c.kind.valid()
	obj.SetNamespace(c.namespace)
	obj.SetName(name)
	return obj
}

func (c *caller) create(name string, edits ...edit) client.Object {
	obj, words := edited(c.named(name), edits)
	return c.note("create "+words, obj, c.client.Create(c.ctx, obj))
}

func (c *caller) get(name string) client.Object {
	obj := c.named(name)
	return c.note("get "+name, obj, c.client.Get(c.ctx, client.ObjectKeyFromObject(obj), obj))
}

func (c *caller) update(from client.Object, edits ...edit) client.Object {
	obj, words := edited(from, edits)
	return c.note("update "+words, obj, c.client.Update(c.ctx, obj))
}

func (c *caller) updateStatus(from client.Object, edits ...edit) client.Object {
	obj, words := edited(from, edits)
	return c.note("update the status of "+words, obj, c.client.Status().Update(c.ctx, obj))
}

func (c *caller) patch(from client.Object, edits ...edit) client.Object {
	obj, words := edited(from, edits)
	return c.note("patch "+words, obj, c.client.Patch(c.ctx, obj, client.MergeFrom(from)))
}

func (c *caller) patchLocked(from client.Object, edits ...edit) client.Object {
	obj, words := edited(from, edits)
	return c.note("patch with a lock "+words, obj, c.client.Patch(c.ctx, obj, client.MergeFromWithOptions(from, client.MergeFromWithOptimisticLock{})))
}

func (c *caller) patchStatus(from client.Object, edits ...edit) client.Object {
	obj, words := edited(from, edits)
	return c.note("patch the status of "+words, obj, c.client.Status().Patch(c.ctx, obj, client.MergeFrom(from)))
}

func (c *caller) delete(from client.Object, opts ...client.DeleteOption) client.Object {
	obj, _ := edited(from, nil)
	shown := new(client.DeleteOptions).ApplyOptions(opts).AsDeleteOptions().DeepCopy()
	if p := shown.Preconditions; p != nil && p.UID != nil {
		*p.UID = "its copy's"
	}
	if p := shown.Preconditions; p != nil && p.ResourceVersion != nil {
		*p.ResourceVersion = "its copy's"
	}
	words, err := json.Marshal(shown)
	c.check(err)
	return c.note(fmt.Sprintf("delete %s %s", obj.GetName(), words), obj, c.client.Delete(c.ctx, obj, opts...))
}

func sameUID(obj client.Object) client.DeleteOption {
	return client.Preconditions{UID: new(obj.GetUID())}
}

func sameVersion(obj client.Object) client.DeleteOption {
	return client.Preconditions{ResourceVersion: new(obj.GetResourceVersion())}
}

const (
	foreground = client.PropagationPolicy(metav1.DeletePropagationForeground)
	background = client.PropagationPolicy(metav1.DeletePropagationBackground)
	orphan     = client.PropagationPolicy(metav1.DeletePropagationOrphan)
)

// control starts the controllers. From then on, events are noted only by awaitGone.
func (c *caller) control() {
	c.controlled = true
	c.check(c.startControllers())
}

func (c *caller) awaitGone(name string) {
	c.check(awaitGone(c.ctx, c.client, c.named(name)))
	c.outcomes = append(c.outcomes, outcome{Call: "wait until " + name + " has gone", Events: c.heard()})
}

func awaitGone(ctx context.Context, r client.Reader, obj client.Object) error {
	for began := time.Now(); time.Since(began) < cluster.Patience; time.Sleep(50 * time.Millisecond) {
		if err := r.Get(ctx, client.ObjectKeyFromObject(obj), obj); apierrors.IsNotFound(err) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return fmt.Errorf("%s is still there after %s", obj.GetName(), cluster.Patience)
}
