package loops

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
)

// report edits a Pod's status as its kubelet would at one instant.
type report struct {
	*corev1.Pod
	now metav1.Time
}

func (r report) waiting(why *corev1.ContainerStateWaiting) {
	statuses := func(containers []corev1.Container) (all []corev1.ContainerStatus) {
		for _, c := range containers {
			all = append(all, corev1.ContainerStatus{Name: c.Name, Image: c.Image, State: corev1.ContainerState{Waiting: why}, Started: new(false)})
		}
		return all
	}
	status := &r.Status
	status.HostIP = apiserver.NodeAddresses.For(r.Spec.NodeName)
	if status.StartTime == nil {
		status.StartTime = &r.now
	}
	status.HostIPs = []corev1.HostIP{{IP: status.HostIP}}
	status.InitContainerStatuses, status.ContainerStatuses = statuses(r.Spec.InitContainers), statuses(r.Spec.Containers)
	r.conditions("ContainersNotReady")
}

func (r report) running() {
	status := &r.Status
	if status.Phase == corev1.PodPending {
		r.waiting(nil) // with the images as they are by now
		status.Phase, status.PodIP = corev1.PodRunning, podIP(r.Pod)
		status.PodIPs = []corev1.PodIP{{IP: status.PodIP}}
		for i, c := range r.Spec.InitContainers {
			r.start(&status.InitContainerStatuses[i])
			if c.RestartPolicy == nil { // one with a policy is a sidecar, and keeps running
				r.end(&status.InitContainerStatuses[i], 0)
				status.InitContainerStatuses[i].Ready = true
			}
		}
	}
	for i := range status.ContainerStatuses {
		r.start(&status.ContainerStatuses[i])
		status.ContainerStatuses[i].Ready, status.ContainerStatuses[i].Started = true, new(true) // it may have been running, and failing a probe
	}
	r.conditions("ContainersNotReady")
}

func podIP(pod *corev1.Pod) string {
	if pod.Spec.HostNetwork {
		return apiserver.NodeAddresses.For(pod.Spec.NodeName)
	}
	return apiserver.PodAddresses.For(pod.Namespace, pod.Name)
}

// unready marks the containers as running, but as failing their probes. started means that they have passed their startup probes.
func (r report) unready(started bool) {
	before := slices.Clone(r.Status.Conditions)
	r.running()
	r.Status.Conditions = before // or the Pod would seem to have been ready for an instant
	for i := range r.Status.ContainerStatuses {
		c := &r.Status.ContainerStatuses[i]
		c.Ready, c.Started = false, new(started || i >= len(r.Spec.Containers) || r.Spec.Containers[i].StartupProbe == nil)
	}
	r.conditions("ContainersNotReady")
}

// stopped marks the containers of a Running Pod as waiting. If some containers have a new image, only they are
// stopped. Otherwise all of them have crashed.
func (r report) stopped(why *corev1.ContainerStateWaiting) {
	all := r.Status.ContainerStatuses
	upgrade := slices.ContainsFunc(all, func(c corev1.ContainerStatus) bool { return newImage(&r.Spec, &c) != "" })
	for i := range all {
		c := &all[i]
		code := int32(killed)
		if image := newImage(&r.Spec, c); image != "" {
			c.Image, code = image, 0
		} else if upgrade {
			continue
		}
		if c.State.Running != nil {
			r.end(c, code)
			c.LastTerminationState = c.State
		}
		c.State = corev1.ContainerState{Waiting: why}
	}
	r.conditions("ContainersNotReady")
}

// fillContainerStatuses completes the status of a Pod that a test has marked Running, and given no container statuses.
func (r report) fillContainerStatuses() {
	if r.Status.Phase != corev1.PodRunning || len(r.Status.ContainerStatuses) > 0 {
		return
	}
	for _, c := range r.Spec.Containers {
		status := corev1.ContainerStatus{Name: c.Name, Image: c.Image}
		r.start(&status)
		r.Status.ContainerStatuses = append(r.Status.ContainerStatuses, status)
	}
}

// countRestarts adds to the restart count of each container that is waiting.
func (r report) countRestarts(n int) {
	for i := range r.Status.ContainerStatuses {
		if c := &r.Status.ContainerStatuses[i]; c.State.Waiting != nil {
			c.RestartCount += int32(n)
		}
	}
}

// newImage returns the image in a container's spec if its status shows a different image, or else "".
func newImage(spec *corev1.PodSpec, has *corev1.ContainerStatus) string {
	for i := range spec.Containers {
		if c := &spec.Containers[i]; c.Name == has.Name && has.Image != "" && c.Image != has.Image {
			return c.Image
		}
	}
	return ""
}

func (r report) exited(code int32) {
	for _, all := range [...][]corev1.ContainerStatus{r.Status.InitContainerStatuses, r.Status.ContainerStatuses} {
		for i := range all {
			r.end(&all[i], code)
		}
	}
	if code == 0 {
		r.Status.Phase = corev1.PodSucceeded
		r.conditions("PodCompleted")
	} else {
		r.Status.Phase = corev1.PodFailed
		r.conditions("PodFailed")
	}
}

func (r report) start(c *corev1.ContainerStatus) {
	if c.State.Running == nil {
		c.ContainerID = fmt.Sprintf("simtest://%08x", apiserver.Hash(r.Namespace, r.Name, c.Name)+uint32(c.RestartCount))
		c.ImageID, c.Ready, c.Started, c.State = c.Image, true, new(true), corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: r.now}}
	}
}

func (r report) end(c *corev1.ContainerStatus, code int32) {
	if c.State.Running == nil {
		return
	}
	ended := &corev1.ContainerStateTerminated{ExitCode: code, Reason: "Completed", StartedAt: c.State.Running.StartedAt, FinishedAt: r.now, ContainerID: c.ContainerID}
	if code != 0 {
		ended.Reason = "Error"
	}
	c.Ready, c.Started, c.State = false, new(false), corev1.ContainerState{Terminated: ended}
}

// conditions derives the Pod's conditions from its phase and its containers. reason is used if the containers are
// not ready.
func (r report) conditions(reason string) {
	status := &r.Status
	running := status.Phase == corev1.PodRunning
	status.ObservedGeneration = r.Generation
	r.set(corev1.PodReadyToStartContainers, running, "")
	r.set(corev1.PodInitialized, status.Phase != corev1.PodPending || len(r.Spec.InitContainers) == 0, "ContainersNotInitialized")
	r.set(corev1.ContainersReady, running && !slices.ContainsFunc(status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return !c.Ready }), reason)
	r.applyReadinessGates()
	r.set(corev1.PodScheduled, true, "")
}

// applyReadinessGates makes a Pod Ready if its containers are ready and the conditions of all its readiness gates
// are True.
func (r report) applyReadinessGates() {
	if containers := condition(&r.Status, corev1.ContainersReady); containers.Status != corev1.ConditionTrue {
		r.set(corev1.PodReady, false, containers.Reason)
	} else {
		r.set(corev1.PodReady, gatesOpen(&r.Spec, &r.Status), "ReadinessGatesNotReady")
	}
}

func gatesOpen(spec *corev1.PodSpec, status *corev1.PodStatus) bool {
	return !slices.ContainsFunc(spec.ReadinessGates, func(gate corev1.PodReadinessGate) bool {
		return condition(status, gate.ConditionType).Status != corev1.ConditionTrue
	})
}

func (r report) set(kind corev1.PodConditionType, is bool, whyNot string) {
	c := corev1.PodCondition{Type: kind, Status: truth(is)}
	if !is {
		c.Reason = whyNot
	}
	setCondition(&r.Status, c, r.now)
}
