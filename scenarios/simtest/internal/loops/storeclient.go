package loops

import (
	"errors"
	"fmt"
	"math"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/webhooks"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

type gvk = schema.GroupVersionKind

// storeClient reads and writes for one author. A write takes a copy, and returns what was stored, or nil if it was refused.
type storeClient struct {
	*apiserver.Server
	author apiserver.Author
	// retry, unless nil, is called when a write fails because a webhook cannot be reached.
	retry func()
}

// as returns a client for another author.
func (c storeClient) as(name, manager string) storeClient {
	return storeClient{c.Server, apiserver.Author{Name: name, Manager: manager}, c.retry}
}

func (c storeClient) kind(name gvk) *apiserver.Kind {
	k, _ := c.Kind(name) // every built-in kind is there
	return k
}

func (c storeClient) get(kind gvk, namespace, name string) *kube.Object {
	return c.Get(&c.kind(kind).Kind, kube.Key{Namespace: namespace, Name: name})
}

// current returns the latest version of an object, or nil if it has gone.
func (c storeClient) current(o *kube.Object) *kube.Object {
	if latest := c.Get(o.Kind, o.Key); latest != nil && latest.UID == o.UID {
		return latest
	}
	return nil
}

// list returns the selected objects, oldest first.
func (c storeClient) list(kind gvk, which kube.Selector) []*kube.Object {
	all := c.Append(nil, &c.kind(kind).Kind, which)
	c.Kernel.Scanned(len(all))
	return all
}

func (c storeClient) create(obj client.Object) *kube.Object {
	o, err := c.Create(c.author, c.BuiltIn(obj), obj.DeepCopyObject().(client.Object))
	return c.recordRefusal(obj, o, err)
}

// write cannot conflict: a sync takes no time, so nobody else has written since it read.
func (c storeClient) write(obj client.Object, part kube.Part) *kube.Object {
	obj = obj.DeepCopyObject().(client.Object)
	obj.SetResourceVersion("")
	o, err := c.Update(c.author, c.BuiltIn(obj), obj, part)
	return c.recordRefusal(obj, o, err)
}

// recordRefusal puts a refusal in the Recording, where a real controller would leave an Event.
func (c storeClient) recordRefusal(obj client.Object, stored *kube.Object, err error) *kube.Object {
	c.retryIfUnreachable(err)
	if _, refused := errors.AsType[kube.Error](err); refused {
		k, name := c.BuiltIn(obj), obj.GetName()
		c.Recorder.Emit(record.Event{
			Type: record.Plant, Actor: c.author.Name, Kind: k.Name, Name: name, Text: fmt.Sprintf("the %s is refused: %v", c.author.Name, k.StatusError(err, name)),
		})
	} else if err != nil {
		c.Kernel.Halt(fmt.Errorf("the %s: %w", c.author.Name, err))
	}
	return stored
}

func (c storeClient) remove(o *kube.Object) { c.removeWith(o, kube.DeleteOptions{}) }

func (c storeClient) removeWith(o *kube.Object, options kube.DeleteOptions) {
	_, err := c.DeleteWith(c.author.Name, o.Kind, o.Key, options)
	c.retryIfUnreachable(err) // if it has gone already, so much the better
}

func (c storeClient) retryIfUnreachable(err error) {
	if err != nil && c.retry != nil && webhooks.IsFailedCall(err) {
		c.retry()
	}
}

// removeFinalizer removes a finalizer from an object.
func (c storeClient) removeFinalizer(o *kube.Object, finalizer string) {
	edited := *o
	edited.RemoveFinalizer(finalizer)
	_, _ = c.Store.Update(c.author.Name, edited, kube.Main) // nothing refuses a fresh copy with fewer finalizers
}

func (c storeClient) now() metav1.Time { return apiserver.Timestamp(c.Kernel.Now()) }

// after returns the simulated time that is a number of seconds after a timestamp.
func after[N int32 | int64](t metav1.Time, seconds N) sim.Time {
	if int64(seconds) >= math.MaxInt32 { // which is how a spec says never
		return sim.Never
	}
	return t.Add(time.Duration(seconds) * time.Second).Sub(apiserver.Timestamp(0).Time)
}
