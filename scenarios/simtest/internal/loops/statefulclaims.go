package loops

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/loopsim/loopsim/sim/kube"
)

// claim returns the one that an ordinal has from a template, or nil.
func (r *row) claim(template *corev1.PersistentVolumeClaim, ordinal int) *kube.Object {
	return r.get(claimKind, r.Namespace, template.Name+"-"+r.podName(ordinal))
}

// provide makes the claims that an ordinal lacks, and reports whether a Pod could mount them all.
func (r *row) provide(ordinal int) bool {
	usable := true
	for _, template := range r.Spec.VolumeClaimTemplates {
		claim := r.claim(&template, ordinal)
		if claim == nil {
			claim = r.create(&corev1.PersistentVolumeClaim{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
				Namespace: r.Namespace, Name: template.Name + "-" + r.podName(ordinal), OwnerReferences: template.OwnerReferences, Finalizers: template.Finalizers,
				Labels: labels.Merge(template.Labels, r.Spec.Selector.MatchLabels), Annotations: labels.Merge(template.Annotations, labels.Set{madeBy: "statefulset"}),
			}})
		}
		usable = usable && claim != nil && !claim.Terminating()
	}
	r.retain(ordinal)
	return usable
}

// retain makes the set own an ordinal's claims if they are to go with it, and not otherwise.
func (r *row) retain(ordinal int) {
	goes := r.Spec.PersistentVolumeClaimRetentionPolicy.WhenDeleted == appsv1.DeletePersistentVolumeClaimRetentionPolicyType
	for _, template := range r.Spec.VolumeClaimTemplates {
		claim := r.claim(&template, ordinal)
		if claim != nil && (goes && claim.Controller().UID == 0 || !goes && claim.Controller().UID == r.head.UID) {
			r.own(claim, goes)
		}
	}
}

// discard deletes the claims of an ordinal that is scaled away, if the policy is to. Their protection keeps them until its Pod has gone.
func (r *row) discard(ordinal int) {
	if r.Spec.PersistentVolumeClaimRetentionPolicy.WhenScaled != appsv1.DeletePersistentVolumeClaimRetentionPolicyType {
		return
	}
	for _, template := range r.Spec.VolumeClaimTemplates {
		if claim := r.claim(&template, ordinal); claim != nil {
			r.remove(claim)
		}
	}
}
