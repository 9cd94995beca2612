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
)

// section is an object's status, or all of its other fields. The zero value is empty. It never changes.
type section struct {
	// text is equal for two sections that mean the same.
	text   []byte
	digest digest
	// object has those fields, as reading the text gave them.
	object client.Object
	// fields has them too, by top-level name, for a kind that has a definition or has no Go type. Unlike a typed
	// object, it shows which fields were left out.
	fields map[string]any
}

// keepsFields reports whether the kind's sections have their fields.
func (k *Kind) keepsFields() bool { return k.schema != nil || k.goType == nil }

// outsideSpec reports whether a top-level field is not in the section with the spec.
func (k *Kind) outsideSpec(name string, _ any) bool {
	return name == "apiVersion" || name == "kind" || name == "metadata" || name == "status" && k.HasStatus
}

// encodeSpec returns the section with everything but the status, with the defaults of the kind's definition.
func (k *Kind) encodeSpec(obj client.Object) (section, error) {
	text, err := k.specText(obj)
	if err != nil {
		return section{}, err
	}
	sent := digestOf(text)
	return k.specs.get(sent, len(text), func() (section, error) {
		if !k.keepsFields() {
			s := section{text: text, digest: sent, object: k.New()}
			return s, kjson.Unmarshal(text, s.object)
		}
		var fields map[string]any
		if err := kjson.Unmarshal(text, &fields); err != nil {
			return section{}, err
		}
		if err := k.conformFields(fields); err != nil {
			return section{}, err
		}
		maps.DeleteFunc(fields, k.outsideSpec)
		return k.customSection(fields, fields, func(obj client.Object) any { return obj })
	})
}

func (k *Kind) specText(obj client.Object) ([]byte, error) {
	if u, loose := obj.(*unstructured.Unstructured); loose {
		fields := maps.Clone(u.Object)
		maps.DeleteFunc(fields, k.outsideSpec)
		return json.Marshal(fields)
	}
	spec := k.shallowCopy(obj)
	defer k.spares.Put(spec)
	if k.HasStatus {
		reflect.ValueOf(spec).Elem().FieldByIndex(k.statusField).SetZero()
	}
	*objectMeta(spec) = metav1.ObjectMeta{}
	spec.GetObjectKind().SetGroupVersionKind(noKind)
	return json.Marshal(spec)
}

// encodeStatus is like encodeSpec, for the status.
func (k *Kind) encodeStatus(obj client.Object) (section, error) {
	typedStatus := func(of client.Object) any { return k.statusOf(of).Addr().Interface() }
	var status any
	if u, loose := obj.(*unstructured.Unstructured); loose {
		status = u.Object["status"]
	} else {
		status = typedStatus(obj)
	}
	text, err := json.Marshal(status)
	if err != nil {
		return section{}, err
	}
	sent := digestOf(text)
	s, err := k.statuses.get(sent, len(text), func() (section, error) {
		if !k.keepsFields() {
			s := section{text: text, digest: sent, object: k.New()}
			return s, kjson.Unmarshal(text, typedStatus(s.object))
		}
		var given any
		if err := kjson.Unmarshal(text, &given); err != nil {
			return section{}, err
		}
		fields := map[string]any{"status": given}
		if err := k.conformFields(fields); err != nil {
			return section{}, err
		}
		return k.customSection(map[string]any{"status": fields["status"]}, fields["status"], typedStatus)
	})
	if string(s.text) == "{}" || string(s.text) == "null" || bytes.Equal(s.text, k.blankStatus) {
		return section{}, err
	}
	return s, err
}

// customSection returns a section whose text is that of value. The text is decoded into what part picks from a new
// object. If the Go type cannot hold it, the section has no object: validation may then say why.
func (k *Kind) customSection(fields map[string]any, value any, part func(client.Object) any) (s section, err error) {
	if s.text, err = json.Marshal(value); err != nil {
		return s, err
	}
	s.digest, s.fields = digestOf(s.text), fields
	if k.goType == nil {
		s.object = &unstructured.Unstructured{Object: fields}
		return s, nil
	}
	obj := k.New()
	err = kjson.Unmarshal(s.text, part(obj))
	if err == nil {
		s.object = obj
	}
	return s, nil
}

// checkDecoded refuses a section that the kind's Go type cannot hold. A real server would store it, and the
// operator's informer would then fail.
func (k *Kind) checkDecoded(s *section) error {
	if s.text != nil && s.object == nil {
		return Refuse(ErrBadRequest, "a field has a value that the Go type "+k.goType.String()+" cannot hold")
	}
	return nil
}
