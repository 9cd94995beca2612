package apiserver

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim/kube"
)

// body is a real object without its metadata, in two sections that versions of the object can share.
type body struct {
	kind *Kind
	// spec is all but the status.
	spec, status section
	// owners are the references as they were written, of which the store keeps only a part.
	owners []metav1.OwnerReference
}

func (b *body) SameSpec(other kube.Body) bool {
	return bytes.Equal(b.spec.text, other.(*body).spec.text)
}

func (b *body) SameStatus(other kube.Body) bool {
	return bytes.Equal(b.status.text, other.(*body).status.text)
}

func (b *body) WithStatus(other kube.Body) kube.Body {
	if other == nil { // a create has left the status out already, or set the one that the kind is born with
		return b
	}
	joined := *b
	joined.status = other.(*body).status
	return &joined
}

func (*body) Merge(_, _ kube.Body) kube.Body {
	panic("a real object is patched as JSON, and then updated")
}

func (b *body) JSON() (spec, status json.RawMessage, err error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(b.spec.text, &fields); err != nil {
		return nil, nil, err
	}
	delete(fields, "metadata")
	if b.kind.HasStatus {
		delete(fields, "status")
	}
	spec = fields["spec"]
	if spec == nil || len(fields) > 1 {
		spec, err = json.Marshal(fields)
	}
	status = b.status.text
	if status == nil {
		status = json.RawMessage("null")
	}
	return spec, status, err
}

// StatusGiven reports whether an object, in the form that the kind is kept in, has a status that says anything.
func (k *Kind) StatusGiven(obj client.Object) bool {
	if u, loose := obj.(*unstructured.Unstructured); loose {
		return k.HasStatus && u.Object["status"] != nil
	}
	return k.HasStatus && !k.statusOf(obj).IsZero()
}

func (k *Kind) statusOf(obj client.Object) reflect.Value {
	return reflect.ValueOf(obj).Elem().FieldByIndex(k.statusField)
}

// fields returns a custom resource's two sections in a new map, whose values are shared.
func (b *body) fields() map[string]any {
	fields := make(map[string]any, len(b.spec.fields)+4)
	maps.Copy(fields, b.spec.fields)
	maps.Copy(fields, b.status.fields)
	return fields
}

// assemble returns a new object with both sections, and no metadata.
func (b *body) assemble() client.Object {
	obj := b.spec.object
	if b.kind.goType == nil {
		obj = &unstructured.Unstructured{Object: b.fields()}
	} else if b.status.object != nil {
		obj = b.kind.shallowCopy(obj)
		defer b.kind.spares.Put(obj)
		b.kind.statusOf(obj).Set(b.kind.statusOf(b.status.object))
	}
	return obj.DeepCopyObject().(client.Object)
}

// shallowCopy returns a shallow copy of a typed object, to be put back in the kind's spares.
func (k *Kind) shallowCopy(obj client.Object) client.Object {
	spare, ok := k.spares.Get().(client.Object)
	if !ok {
		spare = k.New()
	}
	reflect.ValueOf(spare).Elem().Set(reflect.ValueOf(obj).Elem())
	return spare
}

// roundTrip writes a value as JSON, and reads that into another.
func roundTrip(from, into any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return kjson.Unmarshal(text, into)
}
