package apiserver

import (
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

const revisionsKept = 10

var (
	selectorPath = specPath.Child("selector")
	templatePath = specPath.Child("template")
)

// checkWorkload checks what the four kinds that keep Pods running have in common.
func checkWorkload(replicas int32, selector *metav1.LabelSelector, t *corev1.PodTemplateSpec, volumes ...string) field.ErrorList {
	return slices.Concat(
		validation.ValidateNonnegativeField(int64(replicas), specPath.Child("replicas")),
		checkSelector(selector, t),
		checkTemplate(t, volumes, templatePath, corev1.RestartPolicyAlways),
	)
}

func checkSelector(selector *metav1.LabelSelector, t *corev1.PodTemplateSpec) field.ErrorList {
	mismatch := field.Invalid(templatePath.Child("metadata", "labels"), t.Labels, "`selector` does not match template `labels`")
	switch parsed, err := metav1.LabelSelectorAsSelector(selector); {
	case selector == nil:
		return field.ErrorList{field.Required(selectorPath, ""), mismatch}
	case err != nil || parsed.Empty():
		return field.ErrorList{field.Invalid(selectorPath, selector, "must be well formed, and not empty")}
	case !parsed.Matches(labels.Set(t.Labels)):
		return field.ErrorList{mismatch}
	default:
		return nil
	}
}

func defaultDeployment(d *appsv1.Deployment) {
	spec := &d.Spec
	orNew(&spec.Replicas, 1)
	orNew(&spec.RevisionHistoryLimit, revisionsKept)
	orNew(&spec.ProgressDeadlineSeconds, 600)
	orElse(&spec.Strategy.Type, appsv1.RollingUpdateDeploymentStrategyType)
	if spec.Strategy.Type == appsv1.RollingUpdateDeploymentStrategyType {
		rolling := orNew(&spec.Strategy.RollingUpdate, appsv1.RollingUpdateDeployment{})
		orNew(&rolling.MaxSurge, intstr.FromString("25%"))
		orNew(&rolling.MaxUnavailable, intstr.FromString("25%"))
	}
	defaultPodSpec(&spec.Template.Spec)
}

func checkDeployment(d, old *appsv1.Deployment) field.ErrorList {
	errs := checkWorkload(*d.Spec.Replicas, d.Spec.Selector, &d.Spec.Template)
	switch rolling, path := d.Spec.Strategy.RollingUpdate, specPath.Child("strategy", "rollingUpdate"); {
	case rolling == nil:
	case d.Spec.Strategy.Type != appsv1.RollingUpdateDeploymentStrategyType:
		errs = append(errs, field.Forbidden(path, "is only for a strategy of type RollingUpdate"))
	default:
		surge, surgeErr := intstr.GetScaledValueFromIntOrPercent(rolling.MaxSurge, 100, true)
		unavailable, err := intstr.GetScaledValueFromIntOrPercent(rolling.MaxUnavailable, 100, true)
		if surgeErr != nil || surge < 0 {
			errs = append(errs, field.Invalid(path.Child("maxSurge"), rolling.MaxSurge, "must be a count or a percentage"))
		} else if err != nil || unavailable < 0 || surge+unavailable == 0 {
			errs = append(errs, field.Invalid(path.Child("maxUnavailable"), rolling.MaxUnavailable, "must be a count or a percentage, and above 0 if maxSurge is not"))
		}
	}
	if old != nil {
		errs = append(errs, validation.ValidateImmutableField(d.Spec.Selector, old.Spec.Selector, selectorPath)...)
	}
	return errs
}

func defaultReplicaSet(set *appsv1.ReplicaSet) {
	orNew(&set.Spec.Replicas, 1)
	defaultPodSpec(&set.Spec.Template.Spec)
}

func checkReplicaSet(set, old *appsv1.ReplicaSet) field.ErrorList {
	errs := checkWorkload(*set.Spec.Replicas, set.Spec.Selector, &set.Spec.Template)
	if old != nil {
		errs = append(errs, validation.ValidateImmutableField(set.Spec.Selector, old.Spec.Selector, selectorPath)...)
	}
	return errs
}

func defaultStatefulSet(set *appsv1.StatefulSet) {
	spec := &set.Spec
	orNew(&spec.Replicas, 1)
	orNew(&spec.RevisionHistoryLimit, revisionsKept)
	orElse(&spec.PodManagementPolicy, appsv1.OrderedReadyPodManagement)
	strategy := &spec.UpdateStrategy
	if strategy.Type == "" { // a strategy that names its type gets no rollingUpdate
		strategy.Type = appsv1.RollingUpdateStatefulSetStrategyType
		orNew(&strategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{})
	}
	if strategy.Type == appsv1.RollingUpdateStatefulSetStrategyType && strategy.RollingUpdate != nil {
		orNew(&strategy.RollingUpdate.Partition, 0)
	}
	retention := orNew(&spec.PersistentVolumeClaimRetentionPolicy, appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{})
	orElse(&retention.WhenDeleted, appsv1.RetainPersistentVolumeClaimRetentionPolicyType)
	orElse(&retention.WhenScaled, appsv1.RetainPersistentVolumeClaimRetentionPolicyType)
	for i := range spec.VolumeClaimTemplates {
		claim := &spec.VolumeClaimTemplates[i]
		claim.APIVersion, claim.Kind = "v1", "PersistentVolumeClaim"
		orElse(&claim.Status.Phase, corev1.ClaimPending)
		defaultClaimSpec(&claim.Spec)
	}
	defaultPodSpec(&spec.Template.Spec)
}

func checkStatefulSet(set, old *appsv1.StatefulSet) (errs field.ErrorList) {
	var volumes []string
	for i, claim := range set.Spec.VolumeClaimTemplates {
		volumes = append(volumes, claim.Name)
		errs = append(errs, checkClaimSpec(&claim.Spec, specPath.Child("volumeClaimTemplates").Index(i).Child("spec"))...)
	}
	errs = append(errs, checkWorkload(*set.Spec.Replicas, set.Spec.Selector, &set.Spec.Template, volumes...)...)
	if strategy := set.Spec.UpdateStrategy; strategy.Type == appsv1.OnDeleteStatefulSetStrategyType && strategy.RollingUpdate != nil {
		errs = append(errs, field.Invalid(specPath.Child("updateStrategy", "rollingUpdate"), strategy.RollingUpdate, "is only for a strategy of type RollingUpdate"))
	}
	fixed := func(s *appsv1.StatefulSetSpec) appsv1.StatefulSetSpec {
		return appsv1.StatefulSetSpec{Selector: s.Selector, ServiceName: s.ServiceName, PodManagementPolicy: s.PodManagementPolicy, VolumeClaimTemplates: s.VolumeClaimTemplates}
	}
	if old != nil && !equality.Semantic.DeepEqual(fixed(&set.Spec), fixed(&old.Spec)) {
		// Operators look for the first words of this, to know that they must make the set anew.
		errs = append(errs, field.Forbidden(specPath, "updates to statefulset spec for fields other than its size, template and policies of update and retention are forbidden: "+
			"selector, serviceName, podManagementPolicy and volumeClaimTemplates never change"))
	}
	return errs
}

func prepareDaemonSet(_ *Server, set, old *appsv1.DaemonSet) {
	spec := &set.Spec
	orNew(&spec.RevisionHistoryLimit, revisionsKept)
	orElse(&spec.UpdateStrategy.Type, appsv1.RollingUpdateDaemonSetStrategyType)
	if spec.UpdateStrategy.Type == appsv1.RollingUpdateDaemonSetStrategyType {
		rolling := orNew(&spec.UpdateStrategy.RollingUpdate, appsv1.RollingUpdateDaemonSet{})
		orNew(&rolling.MaxUnavailable, intstr.FromInt32(1))
		orNew(&rolling.MaxSurge, intstr.FromInt32(0))
	}
	defaultPodSpec(&spec.Template.Spec)

	templates := 1
	if old != nil {
		templates, _ = strconv.Atoi(old.Annotations[appsv1.DeprecatedTemplateGeneration]) // it is written below
		if !equality.Semantic.DeepEqual(spec.Template, old.Spec.Template) {
			templates++
		}
	}
	metav1.SetMetaDataAnnotation(&set.ObjectMeta, appsv1.DeprecatedTemplateGeneration, strconv.Itoa(templates))
}

func checkDaemonSet(set, old *appsv1.DaemonSet) field.ErrorList {
	errs := checkWorkload(0, set.Spec.Selector, &set.Spec.Template)
	if old != nil {
		errs = append(errs, validation.ValidateImmutableField(set.Spec.Selector, old.Spec.Selector, selectorPath)...)
	}
	return errs
}
