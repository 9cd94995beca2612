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
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

type gvk = schema.GroupVersionKind

// pen reads and writes for one author. A write takes a copy, and returns what was stored, or nil if it was refused.
type pen struct {
	*apiserver.Server
	author apiserver.Author
}

func (p pen) kind(name gvk) *apiserver.Kind {
	k, _ := p.Kind(name) // every built-in kind is there
	return k
}

func (p pen) get(kind gvk, namespace, name string) *kube.Object {
	return p.Get(&p.kind(kind).Kind, kube.Key{Namespace: namespace, Name: name})
}

// current returns the latest version of an object, or nil if it has gone.
func (p pen) current(o *kube.Object) *kube.Object {
	if latest := p.Get(o.Kind, o.Key); latest != nil && latest.UID == o.UID {
		return latest
	}
	return nil
}

// list returns the oldest first.
func (p pen) list(kind gvk, which kube.Selector) []*kube.Object {
	all := p.Append(nil, &p.kind(kind).Kind, which)
	p.Kernel.Scanned(len(all))
	return all
}

func (p pen) create(obj client.Object) *kube.Object {
	o, err := p.Create(p.author, p.BuiltIn(obj), obj.DeepCopyObject().(client.Object))
	return p.outcome(obj, o, err)
}

// write cannot conflict: a sync takes no time, so nobody else has written since it read.
func (p pen) write(obj client.Object, part kube.Part) *kube.Object {
	obj = obj.DeepCopyObject().(client.Object)
	obj.SetResourceVersion("")
	o, err := p.Update(p.author, p.BuiltIn(obj), obj, part)
	return p.outcome(obj, o, err)
}

// outcome puts a refusal in the Recording, where a real controller would leave an Event.
func (p pen) outcome(obj client.Object, stored *kube.Object, err error) *kube.Object {
	if _, refused := errors.AsType[kube.Error](err); refused {
		k, name := p.BuiltIn(obj), obj.GetName()
		p.Recorder.Emit(record.Event{
			Type: record.Plant, Actor: p.author.Name, Kind: k.Name, Name: name, Text: fmt.Sprintf("the %s is refused: %v", p.author.Name, k.StatusError(err, name)),
		})
	} else if err != nil {
		p.Kernel.Halt(fmt.Errorf("the %s: %w", p.author.Name, err))
	}
	return stored
}

func (p pen) remove(o *kube.Object) { p.removeWith(o, kube.DeleteOptions{}) }

func (p pen) removeWith(o *kube.Object, options kube.DeleteOptions) {
	_, _ = p.DeleteWith(p.author.Name, o.Kind, o.Key, options) // if it has gone already, so much the better
}

// release takes a finalizer away.
func (p pen) release(o *kube.Object, finalizer string) {
	edited := *o
	edited.RemoveFinalizer(finalizer)
	_, _ = p.Store.Update(p.author.Name, edited, kube.Main) // nothing refuses a fresh copy with fewer finalizers
}

func (p pen) now() metav1.Time { return apiserver.Timestamp(p.Kernel.Now()) }

// after returns the instant that is some seconds after a time in an object.
func after[N int32 | int64](t metav1.Time, seconds N) sim.Time {
	if int64(seconds) >= math.MaxInt32 { // which is how a spec says never
		return sim.Never
	}
	return t.Add(time.Duration(seconds) * time.Second).Sub(apiserver.Timestamp(0).Time)
}
