package apiserver

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim/kube"
)

const (
	// ClaimProtection is the finalizer that every claim is given.
	ClaimProtection = "kubernetes.io/pvc-protection"
	// VolumeProtection is that of every PersistentVolume.
	VolumeProtection = "kubernetes.io/pv-protection"
	// DefaultClass is the annotation of the StorageClass for claims that name none.
	DefaultClass = "storageclass.kubernetes.io/is-default-class"
)

func prepareClaim(s *Server, claim, old *corev1.PersistentVolumeClaim) {
	defaultClaimSpec(&claim.Spec)
	if old != nil || claim.Spec.StorageClassName != nil {
		return
	}
	for _, class := range slices.Backward(s.Append(nil, &s.BuiltIn(&storagev1.StorageClass{}).Kind, kube.Selector{})) {
		if class.Annotations[DefaultClass] == "true" { // of several, the newest
			orNew(&claim.Spec.StorageClassName, class.Name)
		}
	}
}

func defaultClaimSpec(spec *corev1.PersistentVolumeClaimSpec) {
	orNew(&spec.VolumeMode, corev1.PersistentVolumeFilesystem)
	roundUp(spec.Resources.Requests)
	if from := spec.DataSource; from != nil {
		orNew(&spec.DataSourceRef, corev1.TypedObjectReference{APIGroup: from.APIGroup, Kind: from.Kind, Name: from.Name})
	} else if from := spec.DataSourceRef; from != nil && from.Namespace == nil {
		spec.DataSource = &corev1.TypedLocalObjectReference{APIGroup: from.APIGroup, Kind: from.Kind, Name: from.Name}
	}
}

func initialClaimStatus(client.Object, metav1.Time) client.Object {
	return &corev1.PersistentVolumeClaim{Status: corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimPending}}
}

func checkClaimSpec(spec *corev1.PersistentVolumeClaimSpec, path *field.Path) (errs field.ErrorList) {
	if len(spec.AccessModes) == 0 {
		errs = append(errs, field.Required(path.Child("accessModes"), ""))
	}
	for _, mode := range spec.AccessModes {
		errs = append(errs, oneOf(path.Child("accessModes"), mode, corev1.ReadWriteOnce, corev1.ReadOnlyMany, corev1.ReadWriteMany, corev1.ReadWriteOncePod)...)
	}
	if spec.Resources.Requests.Storage().Sign() <= 0 {
		errs = append(errs, field.Required(path.Child("resources").Key("storage"), "a claim must request more than 0 bytes"))
	}
	return errs
}

func validateClaim(s *Server, claim, old *corev1.PersistentVolumeClaim) error {
	errs := checkClaimSpec(&claim.Spec, specPath)
	if old == nil {
		return Invalid(errs...)
	}
	allowed := old.Spec
	orElse(&allowed.VolumeName, claim.Spec.VolumeName)
	orElse(&allowed.StorageClassName, claim.Spec.StorageClassName)
	if old.Status.Phase == corev1.ClaimBound {
		allowed.Resources.Requests, allowed.VolumeAttributesClassName = claim.Spec.Resources.Requests, claim.Spec.VolumeAttributesClassName
	}
	if !equality.Semantic.DeepEqual(allowed, claim.Spec) {
		errs = append(errs, field.Forbidden(specPath, "is immutable, except for the size and the attributes class of a bound claim"))
	}
	size := claim.Spec.Resources.Requests.Storage()
	change := size.Cmp(*old.Spec.Resources.Requests.Storage())
	if change < 0 && size.Cmp(*old.Status.Capacity.Storage()) <= 0 { // a growth that has not happened yet may be cut short, but not called off
		errs = append(errs, field.Forbidden(specPath.Child("resources", "requests", "storage"), "may be lowered only to a size above status.capacity"))
	}
	if len(errs) == 0 && change > 0 && !s.expands(ptr.Deref(old.Spec.StorageClassName, "")) {
		return Refuse(kube.ErrForbidden, "a claim can be resized only if its StorageClass exists and has allowVolumeExpansion")
	}
	return Invalid(errs...)
}

func (s *Server) expands(class string) bool {
	o := s.Get(&s.BuiltIn(&storagev1.StorageClass{}).Kind, kube.Key{Name: class})
	return o != nil && ptr.Deref(Spec[*storagev1.StorageClass](o).AllowVolumeExpansion, false)
}

func defaultPersistentVolume(volume *corev1.PersistentVolume) {
	orElse(&volume.Spec.PersistentVolumeReclaimPolicy, corev1.PersistentVolumeReclaimRetain)
	orNew(&volume.Spec.VolumeMode, corev1.PersistentVolumeFilesystem)
}

func initialVolumeStatus(_ client.Object, now metav1.Time) client.Object {
	return &corev1.PersistentVolume{Status: corev1.PersistentVolumeStatus{Phase: corev1.VolumePending, LastPhaseTransitionTime: &now}}
}

func defaultStorageClass(class *storagev1.StorageClass) {
	orNew(&class.ReclaimPolicy, corev1.PersistentVolumeReclaimDelete)
	orNew(&class.VolumeBindingMode, storagev1.VolumeBindingImmediate)
}

func checkPersistentVolume(volume, old *corev1.PersistentVolume) field.ErrorList {
	spec := &volume.Spec
	errs := slices.Concat(
		required(specPath.Child("accessModes"), len(spec.AccessModes)),
		required(specPath.Child("capacity"), len(spec.Capacity)),
		exactlyOne(specPath, &spec.PersistentVolumeSource, "volume source"),
	)
	if old == nil {
		return errs
	}
	source := spec.PersistentVolumeSource.DeepCopy()
	if was := old.Spec.CSI; source.CSI != nil && was != nil && was.ControllerExpandSecretRef == nil { // that may be added later
		source.CSI.ControllerExpandSecretRef = nil
	}
	return slices.Concat(errs,
		unchanged(specPath.Child("persistentvolumesource"), source, &old.Spec.PersistentVolumeSource),
		unchanged(field.NewPath("volumeMode"), spec.VolumeMode, old.Spec.VolumeMode),
	)
}

func checkStorageClass(class, old *storagev1.StorageClass) field.ErrorList {
	errs := required(field.NewPath("provisioner"), len(class.Provisioner))
	if old == nil {
		return errs
	}
	return slices.Concat(errs,
		unchanged(field.NewPath("parameters"), class.Parameters, old.Parameters),
		unchanged(field.NewPath("provisioner"), class.Provisioner, old.Provisioner),
		unchanged(field.NewPath("reclaimPolicy"), class.ReclaimPolicy, old.ReclaimPolicy),
		unchanged(field.NewPath("volumeBindingMode"), class.VolumeBindingMode, old.VolumeBindingMode),
	)
}
