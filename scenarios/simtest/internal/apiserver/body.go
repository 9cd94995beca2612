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

// body is a real object without its metadata, in two halves that versions share.
type body struct {
	kind *Kind
	// spec is all but the status.
	spec, status half
	// owners are the references as they were written, of which the store keeps only a part.
	owners []metav1.OwnerReference
}

// half is some of an object's fields. The zero value is none.
type half struct {
	// text is the same for two halves that mean the same.
	text []byte
	// object has those fields, as reading the text gave them.
	object client.Object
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

// noStatus is the text of a status that says nothing.
var noStatus = []byte("{}")

// encodeSpec returns the half of an object that is not its status.
func (k *Kind) encodeSpec(obj client.Object) (half, error) {
	if u, loose := obj.(*unstructured.Unstructured); loose {
		fields := maps.Clone(u.Object)
		maps.DeleteFunc(fields, func(key string, _ any) bool {
			return key == "apiVersion" || key == "kind" || key == "metadata" || key == "status" && k.HasStatus
		})
		decoded := new(unstructured.Unstructured)
		text, err := roundTrip(fields, &decoded.Object)
		return half{text, decoded}, err
	}
	bare := k.borrow(obj)
	defer k.spares.Put(bare)
	fields := reflect.ValueOf(bare).Elem()
	if k.HasStatus {
		fields.FieldByIndex(k.statusField).SetZero()
	}
	*objectMeta(bare) = metav1.ObjectMeta{}
	bare.GetObjectKind().SetGroupVersionKind(noKind)
	return k.specs.encode(k, bare, func(decoded client.Object) any { return decoded })
}

// encodeStatus returns the other half.
func (k *Kind) encodeStatus(obj client.Object) (h half, err error) {
	if u, loose := obj.(*unstructured.Unstructured); loose {
		var status any
		h.text, err = roundTrip(u.Object["status"], &status)
		h.object = &unstructured.Unstructured{Object: map[string]any{"status": status}}
	} else {
		status := func(of client.Object) any { return k.statusOf(of).Addr().Interface() }
		h, err = k.statuses.encode(k, status(obj), status)
	}
	if bytes.Equal(h.text, noStatus) || bytes.Equal(h.text, k.blankStatus) || string(h.text) == "null" {
		return half{}, err
	}
	return h, err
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

// assemble returns a new object with both halves, and no metadata.
func (b *body) assemble() client.Object {
	obj := b.spec.object
	if u, loose := obj.(*unstructured.Unstructured); loose && b.status.object != nil {
		obj = &unstructured.Unstructured{Object: maps.Clone(u.Object)}
		maps.Copy(obj.(*unstructured.Unstructured).Object, b.status.object.(*unstructured.Unstructured).Object)
	} else if b.status.object != nil {
		obj = b.kind.borrow(obj)
		defer b.kind.spares.Put(obj)
		b.kind.statusOf(obj).Set(b.kind.statusOf(b.status.object))
	}
	return obj.DeepCopyObject().(client.Object)
}

// roundTrip writes a value as JSON, and reads that into another.
func roundTrip(from, into any) ([]byte, error) {
	text, err := json.Marshal(from)
	if err != nil {
		return nil, err
	}
	return text, kjson.Unmarshal(text, into)
}
