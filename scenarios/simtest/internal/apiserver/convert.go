package apiserver

import (
	"encoding/json"
	"fmt"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Decode returns a copy of a caller's object, typed or not, in the form that the kind is kept in. An unstructured
// object of a kind that has a definition stays unstructured, so that defaults and validation see what it leaves out.
func (k *Kind) Decode(obj client.Object) (client.Object, error) {
	own := k.New()
	if k.goType != nil && reflect.TypeOf(obj) == reflect.TypeOf(own) {
		return obj.DeepCopyObject().(client.Object), nil
	}
	if _, partial := obj.(*metav1.PartialObjectMetadata); partial {
		return nil, fmt.Errorf("cannot write a %s using only metadata: patch it", k.Name)
	}
	text, err := json.Marshal(obj)
	if err == nil {
		own, err = k.decodeText(text)
	}
	if err != nil {
		return nil, Refuse(ErrBadRequest, err.Error())
	}
	return own, nil
}

func (k *Kind) decodeText(text []byte) (client.Object, error) {
	if !k.keepsFields() {
		obj := k.New()
		return obj, kjson.Unmarshal(text, obj)
	}
	u := new(unstructured.Unstructured)
	if err := kjson.Unmarshal(text, &u.Object); err != nil {
		return nil, err
	}
	u.SetGroupVersionKind(k.GVK)
	// The accessors of an unstructured object would drop malformed metadata silently.
	return u, roundTrip(u.Object["metadata"], new(metav1.ObjectMeta))
}

// Fill overwrites a caller's object with another of the kind, which it takes ownership of. As with the real
// client, a typed object has TypeMeta only if it was read from the cache.
func (k *Kind) Fill(into, from client.Object, typeMeta bool) error {
	if event, is := from.(*corev1.Event); is && k.isEventsAPI() {
		from = toEventsAPI(event)
	}
	target := reflect.ValueOf(into).Elem()
	switch into := into.(type) {
	case *unstructured.Unstructured:
		if u, loose := from.(*unstructured.Unstructured); loose {
			into.Object = u.Object
		} else if content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(from); err == nil {
			into.Object = content
		} else {
			return err
		}
		typeMeta = true
	case *metav1.PartialObjectMetadata:
		*into, typeMeta = *meta.AsPartialObjectMetadata(from), true
	default:
		if reflect.TypeOf(into) == reflect.TypeOf(from) {
			target.Set(reflect.ValueOf(from).Elem())
		} else {
			target.SetZero()
			if err := roundTrip(from, into); err != nil {
				return err
			}
		}
	}
	if typeMeta {
		into.GetObjectKind().SetGroupVersionKind(k.GVK)
	}
	return nil
}

// As returns an object of the kind, which it takes over, in the form of another.
func (k *Kind) As(form, from client.Object) (client.Object, error) {
	if k.goType != nil && reflect.TypeOf(form) == reflect.TypeOf(from) {
		return from, nil
	}
	obj, err := Like(form)
	if err != nil {
		return nil, err
	}
	return obj, k.Fill(obj, from, false)
}

// Like returns an empty object in the same form as another, or as a list's items.
func Like(form runtime.Object) (client.Object, error) {
	t := reflect.TypeOf(form).Elem()
	if meta.IsListType(form) {
		var err error
		if t, err = typeOfItems(form); err != nil {
			return nil, err
		}
	}
	obj, ok := reflect.TypeAssert[client.Object](reflect.New(t))
	if !ok {
		return nil, fmt.Errorf("%s is not a Kubernetes object", t)
	}
	return obj, nil
}

// typeOfItems returns the struct type of a list's items.
func typeOfItems(list runtime.Object) (reflect.Type, error) {
	items, err := meta.GetItemsPtr(list)
	if err != nil {
		return nil, err
	}
	t := reflect.TypeOf(items).Elem().Elem()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t, nil
}

// FillList is like Fill, for a list.
func (k *Kind) FillList(into client.ObjectList, from []client.Object, typeMeta bool) error {
	itemType, err := typeOfItems(into)
	if err != nil {
		return err
	}
	items := make([]runtime.Object, len(from))
	for i, obj := range from {
		items[i] = obj
		if k.goType == itemType && reflect.TypeOf(obj).Elem() == itemType {
			if typeMeta {
				obj.GetObjectKind().SetGroupVersionKind(k.GVK)
			}
			continue
		}
		item, err := Like(into)
		if err == nil {
			items[i], err = item, k.Fill(item, obj, typeMeta)
		}
		if err != nil {
			return err
		}
	}
	return meta.SetList(into, items)
}
