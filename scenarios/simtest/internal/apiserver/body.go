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

// section is an object's status, or all of its other fields. The zero value is empty.
type section struct {
	// text is equal for two sections that mean the same.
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

// encodeSpec returns the section with everything but the status.
func (k *Kind) encodeSpec(obj client.Object) (section, error) {
	if u, loose := obj.(*unstructured.Unstructured); loose {
		fields := maps.Clone(u.Object)
		maps.DeleteFunc(fields, func(key string, _ any) bool {
			return key == "apiVersion" || key == "kind" || key == "metadata" || key == "status" && k.HasStatus
		})
		decoded := new(unstructured.Unstructured)
		text, err := roundTrip(fields, &decoded.Object)
		return section{text, decoded}, err
	}
	withoutManagedFields := k.shallowCopy(obj)
	defer k.spares.Put(withoutManagedFields)
	fields := reflect.ValueOf(withoutManagedFields).Elem()
	if k.HasStatus {
		fields.FieldByIndex(k.statusField).SetZero()
	}
	*objectMeta(withoutManagedFields) = metav1.ObjectMeta{}
	withoutManagedFields.GetObjectKind().SetGroupVersionKind(noKind)
	return k.specs.encode(k, withoutManagedFields, func(decoded client.Object) any { return decoded })
}

// encodeStatus returns the section with the status.
func (k *Kind) encodeStatus(obj client.Object) (h section, err error) {
	if u, loose := obj.(*unstructured.Unstructured); loose {
		var status any
		h.text, err = roundTrip(u.Object["status"], &status)
		h.object = &unstructured.Unstructured{Object: map[string]any{"status": status}}
	} else {
		status := func(of client.Object) any { return k.statusOf(of).Addr().Interface() }
		h, err = k.statuses.encode(k, status(obj), status)
	}
	if bytes.Equal(h.text, noStatus) || bytes.Equal(h.text, k.blankStatus) || string(h.text) == "null" {
		return section{}, err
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

// assemble returns a new object with both sections, and no metadata.
func (b *body) assemble() client.Object {
	obj := b.spec.object
	if u, loose := obj.(*unstructured.Unstructured); loose && b.status.object != nil {
		obj = &unstructured.Unstructured{Object: maps.Clone(u.Object)}
		maps.Copy(obj.(*unstructured.Unstructured).Object, b.status.object.(*unstructured.Unstructured).Object)
	} else if b.status.object != nil {
		obj = b.kind.shallowCopy(obj)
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
