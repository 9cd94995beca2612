package state

import (
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/loops"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// configs tracks which version of its ConfigMaps and Secrets each running Pod started with.
type configs struct {
	server *apiserver.Server
	// step counts the test's steps that have begun.
	step    int
	running map[kube.UID]*podConfig
	// reloaded has the uses for which a Pod was restarted after the change, and before the test's next step. A
	// restart after that may have had another reason.
	reloaded map[configUse]bool
}

// configUse is a ConfigMap or Secret, and the Pods of one name or one workload that read it.
type configUse struct{ pods, config identity }

type podConfig struct {
	pod      *kube.Object
	restarts int32
	read     []configVersion
}

type configVersion struct {
	*kube.Object
	// outdated means that the stored version now has other data. That began during a step, with a cause.
	outdated bool
	step     int
	cause    sim.Cause
}

func (p *podConfig) use(config *kube.Object) configUse {
	pods := identityOf(p.pod)
	if hasGeneratedName(p.pod) {
		pods.name = strings.TrimSuffix(p.pod.GenerateName, p.pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]+"-") + "*"
	}
	return configUse{pods, identityOf(config)}
}

func (c *configs) podChanged(e kube.Event) {
	pod := e.Object
	status := &apiserver.Status[*corev1.Pod](pod).Status
	var restarts int32
	for i := range status.ContainerStatuses {
		restarts += status.ContainerStatuses[i].RestartCount
	}
	runs := e.Type != kube.Deleted && !pod.Terminating() && status.Phase == corev1.PodRunning
	before := c.running[pod.UID]
	if before != nil && runs && restarts == before.restarts {
		return
	}
	if before != nil {
		c.stopped(before)
	}
	if !runs {
		return
	}
	if c.running == nil {
		c.running, c.reloaded = map[kube.UID]*podConfig{}, map[configUse]bool{}
	}
	started := &podConfig{pod: pod, restarts: restarts}
	for _, config := range loops.Configs(c.server, pod) {
		started.read = append(started.read, configVersion{Object: config})
	}
	c.running[pod.UID] = started
}

func (c *configs) stopped(p *podConfig) {
	delete(c.running, p.pod.UID)
	for _, v := range p.read {
		if v.outdated && v.step == c.step {
			c.reloaded[p.use(v.Object)] = true
		}
	}
}

func (c *configs) configChanged(e kube.Event) {
	now := e.Object
	if e.Type == kube.Deleted || e.Type == kube.Modified && now.Body.SameSpec(e.Old.Body) {
		return
	}
	for _, p := range c.running {
		for i := range p.read {
			if v := &p.read[i]; v.Kind == now.Kind && v.Key == now.Key {
				v.outdated, v.step, v.cause = !v.Body.SameSpec(now.Body), c.step, e.Cause
			}
		}
	}
}

// outdatedPod is a Pod that still runs on an old version of a ConfigMap or Secret.
type outdatedPod struct {
	configUse
	pod   *kube.Object
	cause sim.Cause
}

// outdated returns them, oldest first.
func (c *configs) outdated() (all []outdatedPod) {
	for _, uid := range slices.Sorted(maps.Keys(c.running)) {
		p := c.running[uid]
		for _, v := range p.read {
			if v.outdated {
				all = append(all, outdatedPod{p.use(v.Object), p.pod, v.cause})
			}
		}
	}
	return all
}
