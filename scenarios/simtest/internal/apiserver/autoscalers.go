package apiserver

import (
	"slices"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

func defaultAutoscaler(a *autoscalingv2.HorizontalPodAutoscaler) {
	orNew(&a.Spec.MinReplicas, 1)
	if len(a.Spec.Metrics) == 0 {
		a.Spec.Metrics = []autoscalingv2.MetricSpec{{Type: autoscalingv2.ResourceMetricSourceType, Resource: &autoscalingv2.ResourceMetricSource{
			Name: corev1.ResourceCPU, Target: autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: new(int32(80))},
		}}}
	}
}

func checkAutoscaler(a, _ *autoscalingv2.HorizontalPodAutoscaler) field.ErrorList {
	return checkScaling(a.Spec.ScaleTargetRef, *a.Spec.MinReplicas, a.Spec.MaxReplicas)
}

func checkAutoscalerV1(a, _ *autoscalingv1.HorizontalPodAutoscaler) field.ErrorList {
	return checkScaling(autoscalingv2.CrossVersionObjectReference(a.Spec.ScaleTargetRef), ptr.Deref(a.Spec.MinReplicas, 1), a.Spec.MaxReplicas)
}

func checkScaling(target autoscalingv2.CrossVersionObjectReference, least, most int32) field.ErrorList {
	path := specPath.Child("scaleTargetRef")
	errs := slices.Concat(required(path.Child("kind"), len(target.Kind)), required(path.Child("name"), len(target.Name)))
	if least < 1 {
		errs = append(errs, field.Invalid(specPath.Child("minReplicas"), least, "must be at least 1"))
	}
	if most < max(least, 1) {
		errs = append(errs, field.Invalid(specPath.Child("maxReplicas"), most, "must be at least 1, and at least minReplicas"))
	}
	return errs
}
