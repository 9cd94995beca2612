package loops

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// binder binds each claim to an existing volume, or else has a new volume provisioned.
type binder struct {
	loop
	volumes *storage.System
}

func bound(claim *kube.Object) bool {
	return apiserver.Status[*corev1.PersistentVolumeClaim](claim).Status.Phase == corev1.ClaimBound
}

func (b *binder) changed(e kube.Event) {
	switch {
	case edited(e, claimKind):
		b.wake(e.Object)
	case edited(e, volumeKind), about(e, podKind) && e.Type == kube.Added:
		b.unpark()
	}
}

func (b *binder) sync(o *kube.Object) {
	if o.Terminating() || apiserver.Status[*corev1.PersistentVolumeClaim](o).Status.Phase != corev1.ClaimPending {
		return
	}
	claim := b.Object(o).(*corev1.PersistentVolumeClaim)
	if claim.Spec.VolumeName == "" && ptr.Deref(b.classOf(claim).VolumeBindingMode, "") == storagev1.VolumeBindingWaitForFirstConsumer && len(b.users(o)) == 0 {
		b.park(o)
		return
	}
	switch fit := slices.DeleteFunc(b.list(volumeKind, kube.Selector{}), func(v *kube.Object) bool { return !serves(v, claim) }); {
	case len(fit) > 0:
		found := b.Object(slices.MinFunc(fit, preferred)).(*corev1.PersistentVolume)
		found.Spec.ClaimRef = reference(claim)
		b.bind(claim, b.write(found, kube.Main))
	case ptr.Deref(claim.Spec.StorageClassName, "") == "" || claim.Spec.VolumeName != "" || claim.Spec.Selector != nil: // somebody else makes its volume
		b.park(o)
	default:
		b.volumes.Provision(o.Key)
	}
}

// bind gives a claim a volume that refers to it. The volume is nil if its write was refused.
func (c storeClient) bind(claim *corev1.PersistentVolumeClaim, volume *kube.Object) {
	if volume == nil {
		return
	}
	spec := &apiserver.Spec[*corev1.PersistentVolume](volume).Spec
	claim.Spec.VolumeName = volume.Name
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, "pv.kubernetes.io/bind-completed", "yes")
	c.write(claim, kube.Main)
	claim.Status.Phase, claim.Status.AccessModes, claim.Status.Capacity = corev1.ClaimBound, spec.AccessModes, spec.Capacity
	c.write(claim, kube.Status)
}

// serves reports whether an existing volume satisfies a claim.
func serves(volume *kube.Object, claim *corev1.PersistentVolumeClaim) bool {
	has, asks := &apiserver.Spec[*corev1.PersistentVolume](volume).Spec, &claim.Spec
	if volume.Terminating() || asks.VolumeName != "" && asks.VolumeName != volume.Name {
		return false
	}
	if ref := has.ClaimRef; ref != nil {
		return ref.Namespace == claim.Namespace && ref.Name == claim.Name && (ref.UID == "" || ref.UID == claim.UID)
	}
	if asks.Selector != nil && !matches(asks.Selector, volume.Labels) {
		return false
	}
	return has.StorageClassName == ptr.Deref(asks.StorageClassName, "") && has.Capacity.Storage().Cmp(*asks.Resources.Requests.Storage()) >= 0 &&
		!slices.ContainsFunc(asks.AccessModes, func(mode corev1.PersistentVolumeAccessMode) bool { return !slices.Contains(has.AccessModes, mode) })
}

// preferred puts first a volume that is reserved for the claim, and then the smallest.
func preferred(a, b *kube.Object) int {
	x, y := &apiserver.Spec[*corev1.PersistentVolume](a).Spec, &apiserver.Spec[*corev1.PersistentVolume](b).Spec
	return cmp.Or(cmp.Compare(count(x.ClaimRef == nil), count(y.ClaimRef == nil)), x.Capacity.Storage().Cmp(*y.Capacity.Storage()))
}

func reference(claim *corev1.PersistentVolumeClaim) *corev1.ObjectReference {
	return &corev1.ObjectReference{APIVersion: claimKind.Version, Kind: claimKind.Kind, Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID}
}
