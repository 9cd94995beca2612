package loops

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// provisioner is the default StorageClass's provisioner, and the driver of every provisioned volume.
const provisioner = "simtest"

var defaultClass = &apiserver.Fixture{Kind: classKind, Object: &storagev1.StorageClass{
	ObjectMeta:  metav1.ObjectMeta{Name: "simtest", Annotations: map[string]string{apiserver.DefaultClass: "true", apiserver.MadeBy: "cluster"}},
	Provisioner: provisioner, AllowVolumeExpansion: new(true),
	ReclaimPolicy: new(corev1.PersistentVolumeReclaimDelete), VolumeBindingMode: new(storagev1.VolumeBindingImmediate),
}}

// claimObjects is the [storage.Objects] of real claims.
type claimObjects struct{ storeClient }

func (c claimObjects) Kinds() (claims, pods *kube.Kind) {
	return &c.kind(claimKind).Kind, &c.kind(podKind).Kind
}

func (claimObjects) View(o *kube.Object) storage.Claim {
	claim := storage.Claim{
		Request: apiserver.Spec[*corev1.PersistentVolumeClaim](o).Spec.Resources.Requests.Storage().Value(),
		OnePod:  hasMode(o, corev1.ReadWriteOncePod),
	}
	if bound(o) { // a test that writes the phase may leave the capacity out
		claim.Capacity = max(apiserver.Status[*corev1.PersistentVolumeClaim](o).Status.Capacity.Storage().Value(), 1)
	}
	return claim
}

func (claimObjects) ClaimsOf(pod *kube.Object) []string {
	if podSpec(pod).NodeName == "" {
		return nil
	}
	return claimNames(pod)
}

// Reclaim leaves the volume to the loop that knows its reclaim policy.
func (claimObjects) Reclaim(kube.Key) {}

func (c claimObjects) Publish(o *kube.Object, status storage.Status) {
	claim := c.Object(o).(*corev1.PersistentVolumeClaim)
	size := corev1.ResourceList{corev1.ResourceStorage: *resource.NewQuantity(status.Filesystem, claim.Spec.Resources.Requests.Storage().Format)}
	if !bound(o) {
		if !o.Terminating() && claim.Spec.VolumeName == "" {
			c.bind(claim, c.create(newVolume(claim, c.classOf(claim), size)))
		}
		return
	}
	isResizing := func(c corev1.PersistentVolumeClaimCondition) bool {
		return c.Type == corev1.PersistentVolumeClaimResizing
	}
	switch resizing := slices.ContainsFunc(claim.Status.Conditions, isResizing); {
	case status.Resizing && !resizing:
		claim.Status.Conditions = append(claim.Status.Conditions, corev1.PersistentVolumeClaimCondition{Type: corev1.PersistentVolumeClaimResizing, Status: corev1.ConditionTrue, LastTransitionTime: c.now()})
	case !status.Resizing && status.Filesystem > claim.Status.Capacity.Storage().Value():
		claim.Status.Conditions, claim.Status.Capacity = slices.DeleteFunc(claim.Status.Conditions, isResizing), size
		if stored := c.get(volumeKind, "", claim.Spec.VolumeName); stored != nil {
			volume := c.Object(stored).(*corev1.PersistentVolume)
			volume.Spec.Capacity = size
			c.write(volume, kube.Main)
		}
	default:
		return
	}
	c.write(claim, kube.Status)
}

// classOf returns a claim's StorageClass, or an empty one if there is none of that name.
func (c storeClient) classOf(claim *corev1.PersistentVolumeClaim) *storagev1.StorageClass {
	if stored := c.get(classKind, "", ptr.Deref(claim.Spec.StorageClassName, "")); stored != nil {
		return apiserver.Spec[*storagev1.StorageClass](stored)
	}
	return new(storagev1.StorageClass)
}

func newVolume(claim *corev1.PersistentVolumeClaim, class *storagev1.StorageClass, size corev1.ResourceList) *corev1.PersistentVolume {
	name := "pvc-" + string(claim.UID)
	return &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{apiserver.MadeBy: "storage"}},
		Spec: corev1.PersistentVolumeSpec{
			ClaimRef: reference(claim), StorageClassName: *claim.Spec.StorageClassName, AccessModes: claim.Spec.AccessModes, VolumeMode: claim.Spec.VolumeMode,
			Capacity: size, PersistentVolumeReclaimPolicy: ptr.Deref(class.ReclaimPolicy, corev1.PersistentVolumeReclaimDelete),
			PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: provisioner, VolumeHandle: name}},
		},
	}
}
