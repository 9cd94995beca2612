package loops

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// cloudTime is how long it takes to make a disk or a load balancer, or to grow a disk.
var cloudTime = sim.Fixed(time.Second)

// claims binds each to a volume, which it makes if there is none, and grows the volume when the claim asks for more.
type claims struct{ loop }

func bound(claim *kube.Object) bool {
	return apiserver.Status[*corev1.PersistentVolumeClaim](claim).Status.Phase == corev1.ClaimBound
}

func (c *claims) changed(e kube.Event) {
	switch {
	case edited(e, claimKind):
		c.wake(e.Object)
	case edited(e, volumeKind), about(e, podKind) && e.Type == kube.Added:
		c.unpark()
	}
}

func (c *claims) sync(o *kube.Object) {
	switch claim := c.Object(o).(*corev1.PersistentVolumeClaim); {
	case o.Terminating():
	case claim.Status.Phase == corev1.ClaimPending:
		c.bind(o, claim)
	case bound(o) && claim.Spec.Resources.Requests.Storage().Cmp(*claim.Status.Capacity.Storage()) > 0:
		c.grow(o, claim)
	}
}

func (c *claims) bind(o *kube.Object, claim *corev1.PersistentVolumeClaim) {
	className, class := ptr.Deref(claim.Spec.StorageClassName, ""), new(storagev1.StorageClass)
	if stored := c.get(classKind, "", className); stored != nil {
		class = apiserver.Spec[*storagev1.StorageClass](stored)
	}
	if claim.Spec.VolumeName == "" && ptr.Deref(class.VolumeBindingMode, "") == storagev1.VolumeBindingWaitForFirstConsumer && len(c.users(o)) == 0 {
		c.park(o)
		return
	}
	var volume *kube.Object
	switch fit := slices.DeleteFunc(c.list(volumeKind, kube.Selector{}), func(v *kube.Object) bool { return !serves(v, claim) }); {
	case len(fit) > 0:
		found := c.Object(slices.MinFunc(fit, preferred)).(*corev1.PersistentVolume)
		found.Spec.ClaimRef = reference(claim)
		volume = c.write(found, kube.Main)
	case className == "" || claim.Spec.VolumeName != "" || claim.Spec.Selector != nil: // it is for a volume that somebody else makes
		c.park(o)
	case c.spent(o, "provision", cloudTime):
		volume = c.create(newVolume(claim, class))
	}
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

// serves reports whether a claim can have a volume that is there already.
func serves(volume *kube.Object, claim *corev1.PersistentVolumeClaim) bool {
	has, asks := &apiserver.Spec[*corev1.PersistentVolume](volume).Spec, &claim.Spec
	if volume.Terminating() || asks.VolumeName != "" && asks.VolumeName != volume.Name {
		return false
	}
	if ref := has.ClaimRef; ref != nil {
		return ref.Namespace == claim.Namespace && ref.Name == claim.Name && (ref.UID == "" || ref.UID == claim.UID)
	}
	if selector, err := metav1.LabelSelectorAsSelector(asks.Selector); asks.Selector != nil && (err != nil || !selector.Matches(labels.Set(volume.Labels))) {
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

func newVolume(claim *corev1.PersistentVolumeClaim, class *storagev1.StorageClass) *corev1.PersistentVolume {
	name := "pvc-" + string(claim.UID)
	return &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{madeBy: "storage"}},
		Spec: corev1.PersistentVolumeSpec{
			ClaimRef: reference(claim), StorageClassName: *claim.Spec.StorageClassName, AccessModes: claim.Spec.AccessModes, VolumeMode: claim.Spec.VolumeMode,
			Capacity:                      corev1.ResourceList{corev1.ResourceStorage: *claim.Spec.Resources.Requests.Storage()},
			PersistentVolumeReclaimPolicy: ptr.Deref(class.ReclaimPolicy, corev1.PersistentVolumeReclaimDelete),
			PersistentVolumeSource:        corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: provisioner, VolumeHandle: name}},
		},
	}
}

// grow needs no restart of the Pod that mounts the claim.
func (c *claims) grow(o *kube.Object, claim *corev1.PersistentVolumeClaim) {
	status := &claim.Status
	resizing := func(c corev1.PersistentVolumeClaimCondition) bool {
		return c.Type == corev1.PersistentVolumeClaimResizing
	}
	if c.spent(o, "grow", cloudTime) {
		status.Conditions, status.Capacity = slices.DeleteFunc(status.Conditions, resizing), corev1.ResourceList{corev1.ResourceStorage: *claim.Spec.Resources.Requests.Storage()}
		if stored := c.get(volumeKind, "", claim.Spec.VolumeName); stored != nil {
			volume := c.Object(stored).(*corev1.PersistentVolume)
			volume.Spec.Capacity = status.Capacity
			c.write(volume, kube.Main)
		}
	} else if !slices.ContainsFunc(status.Conditions, resizing) {
		status.Conditions = append(status.Conditions, corev1.PersistentVolumeClaimCondition{Type: corev1.PersistentVolumeClaimResizing, Status: corev1.ConditionTrue, LastTransitionTime: c.now()})
	}
	c.write(claim, kube.Status)
}
