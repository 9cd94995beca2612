package apiserver

import (
	"encoding/json"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim/kube"
)

// generated lists the exceptions to the rule that a built-in kind has a generation if it has a spec and is not in
// the core group.
var generated = map[string]bool{
	"Pod": true, "PodTemplate": true, "ReplicationController": true, "EndpointSlice": true, "PriorityClass": true,
	"MutatingWebhookConfiguration": true, "ValidatingWebhookConfiguration": true,
	"Lease": false, "HorizontalPodAutoscaler": false, "CertificateSigningRequest": false,
}

// The built-in kinds that differ from the rest in what an update may be, and in the names of finalizers.
var (
	createdByUpdate = []string{"Service", "Endpoints", "Event", "LimitRange", "Lease", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding", "RuntimeClass"}
	versioned       = []string{"PodDisruptionBudget", "Lease", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration", "CSIDriver", "CSINode", "VolumeAttachment", "RuntimeClass"}
	plainFinalizers = []string{"PodDisruptionBudget", "Lease", "Event", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration", "RuntimeClass"}
)

// addBuiltInRules adds the defaults and validation that the real server has for one built-in kind.
func (k *Kind) addBuiltInRules() {
	has, listed := generated[k.Name]
	_, hasSpec := k.goType.FieldByName("Spec")
	k.NoGeneration = !has && (listed || !hasSpec || k.GVK.Group == "")
	if k.HasStatus {
		k.blankStatus, _ = json.Marshal(k.statusOf(k.New()).Addr().Interface()) // an empty struct always encodes
	}
	k.CreatesOnUpdate, k.needsVersion, k.plainFinalizers = slices.Contains(createdByUpdate, k.Name), slices.Contains(versioned, k.Name), slices.Contains(plainFinalizers, k.Name)
	k.specDecides = slices.Contains([]string{"Pod", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"}, k.Name)
	if slices.Contains([]string{"Deployment", "ReplicaSet", "StatefulSet", "ReplicationController"}, k.Name) {
		k.scale = workloadScale
	}
	if k.GVK.Group == rbacv1.GroupName || k.Name == "Event" || k.Name == "PodDisruptionBudget" {
		k.validName = func(name string, _ bool) []string { return content.IsPathSegmentName(name) }
	}
	switch k.New().(type) {
	case *corev1.Pod:
		k.prepare, k.validate, k.initialStatus = preparing(preparePod), checking(checkPod), initialPodStatus
		k.Grace, k.Node = podGrace, func(o *kube.Object) string { return Spec[*corev1.Pod](o).Spec.NodeName }
	case *appsv1.Deployment:
		k.prepare, k.validate, k.AnnotationsCount = defaulting(defaultDeployment), checking(checkDeployment), true
	case *appsv1.ReplicaSet:
		k.prepare, k.validate = defaulting(defaultReplicaSet), checking(checkReplicaSet)
	case *appsv1.StatefulSet:
		k.prepare, k.validate, k.validName = defaulting(defaultStatefulSet), checking(checkStatefulSet), validation.NameIsDNSLabel
	case *appsv1.DaemonSet:
		k.prepare, k.validate = preparing(prepareDaemonSet), checking(checkDaemonSet)
	case *batchv1.Job:
		k.prepare, k.validate = preparing(prepareJob), checking(checkJob)
	case *batchv1.CronJob:
		k.prepare, k.validate = defaulting(defaultCronJob), checking(checkCronJob)
	case *corev1.Service:
		k.prepare, k.validate, k.validName = preparing(prepareService), validating(validateService), validation.NameIsDNS1035Label
	case *corev1.ConfigMap:
		k.validate = checking(checkConfigMap)
	case *corev1.Secret:
		k.prepare, k.validate = defaulting(defaultSecret), checking(checkSecret)
	case *corev1.PersistentVolumeClaim:
		k.prepare, k.validate, k.initialStatus, k.Protection = preparing(prepareClaim), validating(validateClaim), initialClaimStatus, ClaimProtection
	case *corev1.PersistentVolume:
		k.prepare, k.validate, k.initialStatus, k.Protection = defaulting(defaultPersistentVolume), checking(checkPersistentVolume), initialVolumeStatus, VolumeProtection
	case *storagev1.StorageClass:
		k.prepare, k.validate = defaulting(defaultStorageClass), checking(checkStorageClass)
	case *corev1.Namespace:
		k.prepare, k.initialStatus, k.Grace, k.validName = preparing(prepareNamespace), initialNamespaceStatus, namespaceGrace, validation.NameIsDNSLabel
	case *rbacv1.RoleBinding, *rbacv1.ClusterRoleBinding:
		k.prepare, k.validate = defaulting(defaultBinding), checking(checkBinding)
	case *networkingv1.NetworkPolicy:
		k.prepare = defaulting(defaultNetworkPolicy)
	case *autoscalingv2.HorizontalPodAutoscaler:
		k.prepare, k.validate = defaulting(defaultAutoscaler), checking(checkAutoscaler)
	case *autoscalingv1.HorizontalPodAutoscaler:
		k.validate = checking(checkAutoscalerV1)
	case *rbacv1.Role, *rbacv1.ClusterRole:
		k.validate = checking(checkRole)
	case *networkingv1.Ingress:
		k.validate = checking(checkIngress)
	case *policyv1.PodDisruptionBudget:
		k.validate = checking(checkBudget)
	case *corev1.Event:
		k.validate = checking(checkEvent)
	case *corev1.Node:
		k.initialStatus = initialNodeStatus
	}
}

// initialNodeStatus keeps the status that a Node is created with, as a kubelet registers it.
func initialNodeStatus(obj client.Object, _ metav1.Time) client.Object {
	if status := &obj.(*corev1.Node).Status; status.Allocatable == nil {
		status.Allocatable = status.Capacity
	}
	return obj
}

// The next four turn a rule for one type into a hook. A rule's old object is nil on a create.

func defaulting[T client.Object](rule func(obj T)) func(*Server, client.Object, client.Object) {
	return func(_ *Server, obj, _ client.Object) { rule(obj.(T)) }
}

func preparing[T client.Object](rule func(s *Server, obj, old T)) func(*Server, client.Object, client.Object) {
	return func(s *Server, obj, old client.Object) {
		was, _ := old.(T)
		rule(s, obj.(T), was)
	}
}

func checking[T client.Object](rule func(obj, old T) field.ErrorList) func(*Server, client.Object, client.Object) error {
	return validating(func(_ *Server, obj, old T) error { return Invalid(rule(obj, old)...) })
}

func validating[T client.Object](rule func(s *Server, obj, old T) error) func(*Server, client.Object, client.Object) error {
	return func(s *Server, obj, old client.Object) error {
		was, _ := old.(T)
		return rule(s, obj.(T), was)
	}
}

// orElse gives a field a value if it has none.
func orElse[T comparable](field *T, value T) {
	var none T
	if *field == none {
		*field = value
	}
}

// orNew is like orElse, for a field that is a pointer. It returns the field.
func orNew[T any](field **T, value T) *T {
	if *field == nil {
		*field = new(value)
	}
	return *field
}

var specPath = field.NewPath("spec")

// malformed turns the complaints of a format check into a field error, or returns nil if there are none.
func malformed(path *field.Path, value any, complaints []string) field.ErrorList {
	if len(complaints) == 0 {
		return nil
	}
	return field.ErrorList{field.Invalid(path, value, strings.Join(complaints, "; "))}
}
