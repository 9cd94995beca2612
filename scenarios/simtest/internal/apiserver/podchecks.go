package apiserver

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	forms "k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func checkPod(pod, old *corev1.Pod) field.ErrorList {
	errs := append(checkPodSpec(&pod.Spec, nil, specPath),
		oneOf(specPath.Child("restartPolicy"), pod.Spec.RestartPolicy, corev1.RestartPolicyAlways, corev1.RestartPolicyOnFailure, corev1.RestartPolicyNever)...)
	if old == nil {
		return errs
	}
	for _, had := range old.Spec.Tolerations {
		if !slices.ContainsFunc(pod.Spec.Tolerations, func(t corev1.Toleration) bool { return t.MatchToleration(&had) }) {
			return append(errs, field.Forbidden(specPath.Child("tolerations"), "tolerations may be added to a Pod, but not removed"))
		}
	}
	for i, gate := range pod.Spec.SchedulingGates {
		if !slices.Contains(old.Spec.SchedulingGates, gate) {
			return append(errs, field.Forbidden(specPath.Child("schedulingGates").Index(i).Child("name"), "scheduling gates may be removed from a Pod, but not added"))
		}
	}
	if had, has := old.Spec.ActiveDeadlineSeconds, pod.Spec.ActiveDeadlineSeconds; had != nil && (has == nil || *has > *had) {
		return append(errs, field.Invalid(specPath.Child("activeDeadlineSeconds"), has, "once set, it may only be lowered"))
	}
	allowed := old.Spec.DeepCopy()
	allowed.Tolerations, allowed.SchedulingGates, allowed.ActiveDeadlineSeconds = pod.Spec.Tolerations, pod.Spec.SchedulingGates, pod.Spec.ActiveDeadlineSeconds
	if len(old.Spec.SchedulingGates) > 0 {
		allowed.NodeSelector, allowed.Affinity = pod.Spec.NodeSelector, pod.Spec.Affinity
	}
	if was, is := containers(allowed), containers(&pod.Spec); len(was) == len(is) {
		for i := range was {
			was[i].Image = is[i].Image
		}
	}
	if !equality.Semantic.DeepEqual(allowed, &pod.Spec) {
		errs = append(errs, field.Forbidden(specPath, "pod updates may not change fields other than images, tolerations, scheduling gates and activeDeadlineSeconds"))
	}
	return errs
}

// checkTemplate validates a Pod template. Its Pods will also have the named volumes, and must use one of the given
// restart policies.
func checkTemplate(t *corev1.PodTemplateSpec, volumes []string, path *field.Path, policies ...corev1.RestartPolicy) field.ErrorList {
	errs := slices.Concat(
		metavalidation.ValidateLabels(t.Labels, path.Child("labels")),
		validation.ValidateAnnotations(t.Annotations, path.Child("annotations")),
		checkPodSpec(&t.Spec, volumes, path.Child("spec")),
	)
	if !slices.Contains(policies, t.Spec.RestartPolicy) {
		errs = append(errs, field.NotSupported(path.Child("spec", "restartPolicy"), t.Spec.RestartPolicy, policies))
	}
	return errs
}

func checkPodSpec(spec *corev1.PodSpec, moreVolumes []string, path *field.Path) (errs field.ErrorList) {
	var volumes, names []string
	for i := range spec.Volumes {
		at := path.Child("volumes").Index(i)
		errs = slices.Concat(errs, checkMember(spec.Volumes[i].Name, &volumes, at), checkVolume(&spec.Volumes[i].VolumeSource, at))
	}
	errs = append(errs, metavalidation.ValidateLabels(spec.NodeSelector, path.Child("nodeSelector"))...)
	if name := spec.ServiceAccountName; name != "" {
		errs = append(errs, malformed(path.Child("serviceAccountName"), name, forms.IsDNS1123Subdomain(name))...)
	}
	volumes = append(volumes, moreVolumes...)
	if len(spec.Containers) == 0 {
		errs = append(errs, field.Required(path.Child("containers"), ""))
	}
	check := func(list []corev1.Container, path *field.Path) {
		for i := range list {
			errs = slices.Concat(errs, checkMember(list[i].Name, &names, path.Index(i)), checkContainer(&list[i], volumes, path.Index(i)))
		}
	}
	check(spec.Containers, path.Child("containers"))
	check(spec.InitContainers, path.Child("initContainers"))
	return errs
}

// checkMember checks the name of an item in a list, and adds it to those that are taken.
func checkMember(name string, taken *[]string, item *field.Path) field.ErrorList {
	switch {
	case name == "":
		return field.ErrorList{field.Required(item.Child("name"), "")}
	case slices.Contains(*taken, name):
		return field.ErrorList{field.Duplicate(item.Child("name"), name)}
	}
	*taken = append(*taken, name)
	return malformed(item.Child("name"), name, forms.IsDNS1123Label(name))
}

func checkVolume(v *corev1.VolumeSource, path *field.Path) field.ErrorList {
	errs := exactlyOne(path, v, "volume source")
	switch {
	case v.PersistentVolumeClaim != nil:
		return append(errs, required(path.Child("persistentVolumeClaim", "claimName"), len(v.PersistentVolumeClaim.ClaimName))...)
	case v.ConfigMap != nil:
		return append(errs, required(path.Child("configMap", "name"), len(v.ConfigMap.Name))...)
	case v.Secret != nil:
		return append(errs, required(path.Child("secret", "secretName"), len(v.Secret.SecretName))...)
	default:
		return errs
	}
}
