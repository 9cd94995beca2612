package loops

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// volumes keeps the phase of each PersistentVolume, and reclaims one whose claim has gone.
type volumes struct{ loop }

func (v *volumes) changed(e kube.Event) {
	if edited(e, volumeKind) {
		v.wake(e.Object)
	} else if about(e, claimKind) && e.Type == kube.Deleted {
		v.wake(v.get(volumeKind, "", apiserver.Spec[*corev1.PersistentVolumeClaim](e.Object).Spec.VolumeName))
	}
}

func (v *volumes) sync(o *kube.Object) {
	volume := v.Object(o).(*corev1.PersistentVolume)
	switch phase := v.phase(volume.Spec.ClaimRef); {
	case o.Terminating() && phase != corev1.VolumeBound:
		v.removeFinalizer(o, apiserver.VolumeProtection)
	case phase == corev1.VolumeReleased && volume.Spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimDelete:
		v.remove(o)
	case phase != volume.Status.Phase:
		volume.Status.Phase, volume.Status.LastPhaseTransitionTime = phase, new(v.now())
		v.write(volume, kube.Status)
	}
}

func (v *volumes) phase(ref *corev1.ObjectReference) corev1.PersistentVolumePhase {
	if ref == nil || ref.UID == "" {
		return corev1.VolumeAvailable
	}
	if claim := v.get(claimKind, ref.Namespace, ref.Name); claim != nil && claim.UID == apiserver.ParseUID(ref.UID) {
		return corev1.VolumeBound
	}
	return corev1.VolumeReleased
}
