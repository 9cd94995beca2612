package loops

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// claim returns an ordinal's claim for a volume claim template, or nil.
func (r *statefulSetSync) claim(template *corev1.PersistentVolumeClaim, ordinal int) *kube.Object {
	return r.get(claimKind, r.Namespace, template.Name+"-"+r.podName(ordinal))
}

// ensureClaims makes the claims that an ordinal lacks, and reports whether a Pod could mount them all.
func (r *statefulSetSync) ensureClaims(ordinal int) bool {
	usable := true
	for _, template := range r.Spec.VolumeClaimTemplates {
		claim := r.claim(&template, ordinal)
		if claim == nil {
			claim = r.create(&corev1.PersistentVolumeClaim{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
				Namespace: r.Namespace, Name: template.Name + "-" + r.podName(ordinal), OwnerReferences: template.OwnerReferences, Finalizers: template.Finalizers,
				Labels: labels.Merge(template.Labels, r.Spec.Selector.MatchLabels), Annotations: labels.Merge(template.Annotations, labels.Set{apiserver.MadeBy: "statefulset"}),
			}})
		}
		doomed := claim != nil && (claim.Terminating() || claim.Controller().Kind == podKind.Kind && r.owner(claim, podKind) == nil)
		usable = usable && claim != nil && !doomed
	}
	r.retain(ordinal)
	return usable
}

// retain applies the retention policy: it makes the Pod, the StatefulSet or nothing the owner of an ordinal's
// claims.
func (r *statefulSetSync) retain(ordinal int) {
	const goes = appsv1.DeletePersistentVolumeClaimRetentionPolicyType
	var owner metav1.OwnerReference
	if policy := r.Spec.PersistentVolumeClaimRetentionPolicy; policy.WhenScaled == goes && !r.wants(ordinal) {
		owner = *metav1.NewControllerRef(r.Object(r.pods[ordinal]), podKind)
	} else if policy.WhenDeleted == goes {
		owner = r.ref
	}
	for _, template := range r.Spec.VolumeClaimTemplates {
		claim := r.claim(&template, ordinal)
		if claim == nil {
			continue
		}
		has := claim.Controller()
		ours := has.UID == 0 || has.UID == r.object.UID || r.pods[ordinal] != nil && has.UID == r.pods[ordinal].UID
		if ours && has.UID != apiserver.ParseUID(owner.UID) {
			r.setController(claim, owner)
		}
	}
}
