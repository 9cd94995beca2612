package apiserver

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	applymetav1 "k8s.io/client-go/applyconfigurations/meta/v1"

	"github.com/loopsim/loopsim/sim/kube"
)

type configurationKey struct {
	of       reflect.Type
	section  digest
	isStatus bool
}

// FillConfiguration overwrites a generated apply configuration with a stored object, as decoding the server's answer
// would. Decoding costs more than the rest of an apply, so it copies sections that were decoded before. It reports
// false, and changes nothing, if the type is not laid out as generated ones are.
func FillConfiguration(into runtime.ApplyConfiguration, o *kube.Object) (filled bool, err error) {
	b, target := o.Body.(*body), reflect.ValueOf(into).Elem()
	if target.Kind() != reflect.Struct {
		return false, nil
	}
	typeMeta, hasType := fieldOfType[applymetav1.TypeMetaApplyConfiguration](target)
	metadata, hasMetadata := fieldOfType[*applymetav1.ObjectMetaApplyConfiguration](target)
	status := target.FieldByName("Status")
	if !hasType || !hasMetadata || b.status.text != nil && !status.IsValid() {
		return false, nil
	}
	if err := b.kind.fillFromSection(target, b.spec, false); err != nil {
		return false, err
	}
	if b.status.text != nil {
		err = b.kind.fillFromSection(status, b.status, true)
	}
	typeMeta.WithAPIVersion(b.kind.GVK.GroupVersion().String()).WithKind(b.kind.Name)
	*metadata = metadataConfiguration(o)
	return true, err
}

func fieldOfType[T any](of reflect.Value) (*T, bool) {
	for i := range of.NumField() { //nolint:modernize // Fields describes each field too, which is slow
		if f := of.Field(i); f.Type() == reflect.TypeFor[T]() && f.CanSet() {
			return reflect.TypeAssert[*T](f.Addr())
		}
	}
	return nil, false
}

func (k *Kind) fillFromSection(target reflect.Value, s section, isStatus bool) error {
	decoded, err := k.configurations.get(configurationKey{target.Type(), s.digest, isStatus}, len(s.text), func() (reflect.Value, error) {
		value := reflect.New(target.Type())
		return value.Elem(), json.Unmarshal(s.text, value.Interface())
	})
	if err != nil {
		return err
	}
	target.Set(decoded)
	unshare(target)
	return nil
}

// unshare replaces each pointer, slice and map within a value by a deep copy. Apply configurations have no DeepCopy.
func unshare(v reflect.Value) {
	if !v.CanSet() || v.IsZero() {
		return
	}
	copyOf := func(of reflect.Value) reflect.Value {
		copied := reflect.New(of.Type()).Elem()
		copied.Set(of)
		unshare(copied)
		return copied
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(copyOf(v.Elem()).Addr())
	case reflect.Interface:
		v.Set(copyOf(v.Elem()))
	case reflect.Struct:
		for i := range v.NumField() { //nolint:modernize // Fields describes each field too, which is slow
			unshare(v.Field(i))
		}
	case reflect.Slice:
		items := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(items, v)
		for i := range items.Len() {
			unshare(items.Index(i))
		}
		v.Set(items)
	case reflect.Map:
		items := reflect.MakeMapWithSize(v.Type(), v.Len())
		for each := v.MapRange(); each.Next(); {
			items.SetMapIndex(each.Key(), copyOf(each.Value()))
		}
		v.Set(items)
	default:
	}
}

func metadataConfiguration(o *kube.Object) *applymetav1.ObjectMetaApplyConfiguration {
	m := applymetav1.ObjectMeta().WithName(o.Name).WithUID(uidText(o.UID)).WithCreationTimestamp(Timestamp(o.Created))
	m.Labels, m.Annotations, m.Finalizers = maps.Clone(o.Labels), maps.Clone(o.Annotations), slices.Clone(o.Finalizers)
	m.Namespace, m.GenerateName, m.Generation = unlessZero(o.Namespace), unlessZero(o.GenerateName), unlessZero(o.Generation)
	if o.ResourceVersion != 0 {
		m.WithResourceVersion(versionText(o))
	}
	if d := o.Deletion; d != nil {
		m.WithDeletionTimestamp(Timestamp(d.Deadline)).WithDeletionGracePeriodSeconds(int64(d.Grace.Seconds()))
	}
	refs := ownerReferences(o)
	for i := range refs {
		ref := &refs[i]
		m.OwnerReferences = append(m.OwnerReferences, applymetav1.OwnerReferenceApplyConfiguration{
			APIVersion: &ref.APIVersion, Kind: &ref.Kind, Name: &ref.Name, UID: &ref.UID, Controller: ref.Controller, BlockOwnerDeletion: ref.BlockOwnerDeletion,
		})
	}
	return m
}

func unlessZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
