package apiserver

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// epoch is time zero: where the clock of a synctest bubble starts.
var epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// Timestamp returns an instant as an object has it: to the second, and in the local zone, as decoding leaves it.
func Timestamp(t sim.Time) metav1.Time {
	return metav1.NewTime(epoch.Add(t).Truncate(time.Second).Local())
}

// UIDPrefix begins every UID that the server gives.
const UIDPrefix = "00000000-0000-4000-8000-"

func uidText(uid kube.UID) types.UID {
	text := []byte(UIDPrefix + "000000000000")
	for i := len(text) - 1; uid > 0; i, uid = i-1, uid/10 {
		text[i] += byte(uid % 10)
	}
	return types.UID(text)
}

// ParseUID returns the store's form of a UID. A UID that this server did not issue maps to a number that it never
// issues.
func ParseUID(uid types.UID) kube.UID {
	if uid == "" {
		return 0
	}
	if digits, ours := strings.CutPrefix(string(uid), UIDPrefix); ours {
		if n, err := strconv.ParseInt(digits, 10, 64); err == nil && n > 0 {
			return kube.UID(n)
		}
	}
	h := fnv.New32a()
	_, _ = h.Write([]byte(uid)) // a hash never fails
	return -1 - kube.UID(h.Sum32())
}

func versionText(o *kube.Object) string { return strconv.FormatInt(o.ResourceVersion, 10) }

func parseVersion(version string) (int64, error) {
	if version == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(version, 10, 64)
	if err != nil {
		return 0, Refuse(kube.ErrInvalid, fmt.Sprintf("metadata.resourceVersion: Invalid value: %q", version))
	}
	return n, nil
}

var noKind schema.GroupVersionKind

func objectMeta(obj client.Object) *metav1.ObjectMeta {
	return obj.(metav1.ObjectMetaAccessor).GetObjectMeta().(*metav1.ObjectMeta)
}

// Key returns where an object of the kind is kept.
func (k *Kind) Key(namespace, name string) kube.Key {
	if !k.Namespaced {
		namespace = ""
	}
	return kube.Key{Namespace: namespace, Name: name}
}

// storeMeta returns what the store needs of an object's metadata.
func (k *Kind) storeMeta(obj client.Object) (m kube.Meta, err error) {
	m = kube.Meta{
		Key: k.Key(obj.GetNamespace(), obj.GetName()), GenerateName: obj.GetGenerateName(), UID: ParseUID(obj.GetUID()),
		Finalizers: obj.GetFinalizers(), Labels: obj.GetLabels(), Annotations: obj.GetAnnotations(),
	}
	for _, ref := range obj.GetOwnerReferences() {
		m.Owners = append(m.Owners, kube.OwnerRef{
			APIVersion: ref.APIVersion, Kind: ref.Kind, Name: ref.Name, UID: ParseUID(ref.UID),
			Controller: ptr.Deref(ref.Controller, false), Blocks: ptr.Deref(ref.BlockOwnerDeletion, false),
		})
	}
	if obj.GetDeletionTimestamp() != nil {
		m.Deletion = new(kube.Deletion)
	}
	m.ResourceVersion, err = parseVersion(obj.GetResourceVersion())
	return m, err
}

// setMetadata gives an object the metadata of a stored one.
func setMetadata(obj client.Object, o *kube.Object) {
	obj.SetName(o.Name)
	obj.SetNamespace(o.Namespace)
	obj.SetGenerateName(o.GenerateName)
	obj.SetUID(uidText(o.UID))
	if o.ResourceVersion != 0 { // the answer to a dry run of a create has none
		obj.SetResourceVersion(versionText(o))
	}
	obj.SetGeneration(o.Generation)
	obj.SetCreationTimestamp(Timestamp(o.Created))
	if d := o.Deletion; d != nil {
		obj.SetDeletionTimestamp(new(Timestamp(d.Deadline)))
		obj.SetDeletionGracePeriodSeconds(new(int64(d.Grace.Seconds())))
	}
	if len(o.Finalizers) > 0 {
		obj.SetFinalizers(slices.Clone(o.Finalizers))
	}
	if len(o.Labels) > 0 {
		obj.SetLabels(maps.Clone(o.Labels))
	}
	if len(o.Annotations) > 0 {
		obj.SetAnnotations(maps.Clone(o.Annotations))
	}
	obj.SetOwnerReferences(ownerReferences(o))
}

func ownerReferences(o *kube.Object) (owners []metav1.OwnerReference) {
	for _, ref := range o.Body.(*body).owners { // the garbage collector may have taken some away
		if uid := ParseUID(ref.UID); slices.ContainsFunc(o.Owners, func(kept kube.OwnerRef) bool { return kept.UID == uid }) {
			owners = append(owners, *ref.DeepCopy())
		}
	}
	return owners
}
