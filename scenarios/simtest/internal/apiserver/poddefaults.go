package apiserver

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim/kube"
)

// preparePod gives a Pod the defaults of a template, and those that no template gets.
func preparePod(s *Server, pod, old *corev1.Pod) {
	spec := &pod.Spec
	defaultPodSpec(spec)
	orNew(&spec.EnableServiceLinks, true)
	for _, c := range containers(spec) {
		for name, limit := range c.Resources.Limits {
			if c.Resources.Requests == nil {
				c.Resources.Requests = corev1.ResourceList{}
			}
			if _, has := c.Resources.Requests[name]; !has {
				c.Resources.Requests[name] = limit
			}
		}
		for i := 0; spec.HostNetwork && i < len(c.Ports); i++ {
			orElse(&c.Ports[i].HostPort, c.Ports[i].ContainerPort)
		}
	}
	for _, key := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		if !slices.ContainsFunc(spec.Tolerations, func(t corev1.Toleration) bool {
			return (t.Key == key || t.Key == "") && (t.Effect == corev1.TaintEffectNoExecute || t.Effect == "")
		}) {
			spec.Tolerations = append(spec.Tolerations, corev1.Toleration{
				Key: key, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(300)),
			})
		}
	}
	if old != nil {
		orElse(&spec.Priority, old.Spec.Priority)
	} else if spec.PriorityClassName != "" {
		if class := s.Get(&s.BuiltIn(&schedulingv1.PriorityClass{}).Kind, kube.Key{Name: spec.PriorityClassName}); class != nil {
			orNew(&spec.Priority, Spec[*schedulingv1.PriorityClass](class).Value)
		}
	}
	orNew(&spec.Priority, 0)
	orNew(&spec.PreemptionPolicy, corev1.PreemptLowerPriority)
}

// containers returns all of a Pod's containers, the init containers first.
func containers(spec *corev1.PodSpec) []*corev1.Container {
	all := make([]*corev1.Container, 0, len(spec.InitContainers)+len(spec.Containers))
	for _, list := range [...][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

func defaultPodSpec(spec *corev1.PodSpec) {
	orElse(&spec.RestartPolicy, corev1.RestartPolicyAlways)
	orElse(&spec.DNSPolicy, corev1.DNSClusterFirst)
	orElse(&spec.SchedulerName, corev1.DefaultSchedulerName)
	orNew(&spec.SecurityContext, corev1.PodSecurityContext{})
	orNew(&spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	orElse(&spec.ServiceAccountName, spec.DeprecatedServiceAccount)
	spec.DeprecatedServiceAccount = spec.ServiceAccountName
	for _, c := range containers(spec) {
		defaultContainer(c)
	}
	for i := range spec.Volumes {
		defaultVolume(&spec.Volumes[i].VolumeSource)
	}
}

func defaultContainer(c *corev1.Container) {
	orElse(&c.ImagePullPolicy, pullPolicy(c.Image))
	orElse(&c.TerminationMessagePath, corev1.TerminationMessagePathDefault)
	orElse(&c.TerminationMessagePolicy, corev1.TerminationMessageReadFile)
	roundUp(c.Resources.Limits)
	roundUp(c.Resources.Requests)
	for i := range c.Ports {
		orElse(&c.Ports[i].Protocol, corev1.ProtocolTCP)
	}
	for _, env := range c.Env {
		if env.ValueFrom != nil {
			defaultFieldRef(env.ValueFrom.FieldRef)
		}
	}
	for _, p := range [...]*corev1.Probe{c.LivenessProbe, c.ReadinessProbe, c.StartupProbe} {
		if p == nil {
			continue
		}
		orElse(&p.TimeoutSeconds, 1)
		orElse(&p.PeriodSeconds, 10)
		orElse(&p.SuccessThreshold, 1)
		orElse(&p.FailureThreshold, 3)
		defaultHTTPGet(p.HTTPGet)
		if p.GRPC != nil {
			orNew(&p.GRPC.Service, "")
		}
	}
	if c.Lifecycle != nil {
		for _, hook := range [...]*corev1.LifecycleHandler{c.Lifecycle.PostStart, c.Lifecycle.PreStop} {
			if hook != nil {
				defaultHTTPGet(hook.HTTPGet)
			}
		}
	}
}

// pullPolicy is Always for an image that may move: one tagged latest, or with neither tag nor digest.
func pullPolicy(image string) corev1.PullPolicy {
	name, _, pinned := strings.Cut(image, "@")
	_, tag, tagged := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":") // a colon before the last slash is a registry's port
	if tag == "latest" || image != "" && !tagged && !pinned {
		return corev1.PullAlways
	}
	return corev1.PullIfNotPresent
}

// roundUp leaves no amount finer than a thousandth.
func roundUp(amounts corev1.ResourceList) {
	for name, amount := range amounts {
		amount.RoundUp(resource.Milli)
		amounts[name] = amount
	}
}

func defaultFieldRef(ref *corev1.ObjectFieldSelector) {
	if ref != nil {
		orElse(&ref.APIVersion, "v1")
	}
}

func defaultHTTPGet(get *corev1.HTTPGetAction) {
	if get != nil {
		orElse(&get.Path, "/")
		orElse(&get.Scheme, corev1.URISchemeHTTP)
	}
}

func defaultVolume(v *corev1.VolumeSource) {
	const mode = 0o644
	var files []corev1.DownwardAPIVolumeFile
	switch {
	case *v == corev1.VolumeSource{}:
		v.EmptyDir = new(corev1.EmptyDirVolumeSource)
	case v.ConfigMap != nil:
		orNew(&v.ConfigMap.DefaultMode, mode)
	case v.Secret != nil:
		orNew(&v.Secret.DefaultMode, mode)
	case v.HostPath != nil:
		orNew(&v.HostPath.Type, corev1.HostPathUnset)
	case v.Ephemeral != nil && v.Ephemeral.VolumeClaimTemplate != nil:
		defaultClaimSpec(&v.Ephemeral.VolumeClaimTemplate.Spec)
	case v.DownwardAPI != nil:
		orNew(&v.DownwardAPI.DefaultMode, mode)
		files = v.DownwardAPI.Items
	case v.Projected != nil:
		orNew(&v.Projected.DefaultMode, mode)
		for _, source := range v.Projected.Sources {
			if source.ServiceAccountToken != nil {
				orNew(&source.ServiceAccountToken.ExpirationSeconds, 3600)
			} else if source.DownwardAPI != nil {
				files = append(files, source.DownwardAPI.Items...)
			}
		}
	}
	for _, file := range files {
		defaultFieldRef(file.FieldRef)
	}
}

func initialPodStatus(obj client.Object, now metav1.Time) client.Object {
	spec := &obj.(*corev1.Pod).Spec
	pending := pendingPods[qosClass(spec)]
	if len(spec.SchedulingGates) > 0 {
		pending = pending.DeepCopy()
		pending.Status.Conditions = []corev1.PodCondition{{
			Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonSchedulingGated, Message: "it has scheduling gates", LastTransitionTime: now,
		}}
	}
	return pending
}

// pendingPods have the first status of most Pods. They are shared because a Pod is a large value to allocate.
var pendingPods = map[corev1.PodQOSClass]*corev1.Pod{
	corev1.PodQOSBestEffort: {Status: corev1.PodStatus{Phase: corev1.PodPending, QOSClass: corev1.PodQOSBestEffort}},
	corev1.PodQOSBurstable:  {Status: corev1.PodStatus{Phase: corev1.PodPending, QOSClass: corev1.PodQOSBurstable}},
	corev1.PodQOSGuaranteed: {Status: corev1.PodStatus{Phase: corev1.PodPending, QOSClass: corev1.PodQOSGuaranteed}},
}

func qosClass(spec *corev1.PodSpec) corev1.PodQOSClass {
	asks, exact := false, true
	for _, c := range containers(spec) {
		for _, name := range [...]corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
			request, limit := c.Resources.Requests[name], c.Resources.Limits[name]
			asks, exact = asks || !request.IsZero() || !limit.IsZero(), exact && !limit.IsZero() && request.Equal(limit)
		}
	}
	switch {
	case !asks:
		return corev1.PodQOSBestEffort
	case exact:
		return corev1.PodQOSGuaranteed
	default:
		return corev1.PodQOSBurstable
	}
}

func podGrace(o *kube.Object) time.Duration {
	spec, phase := &Spec[*corev1.Pod](o).Spec, Status[*corev1.Pod](o).Status.Phase
	if spec.NodeName == "" || phase == corev1.PodSucceeded || phase == corev1.PodFailed {
		return 0
	}
	return time.Duration(ptr.Deref(spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)) * time.Second
}
