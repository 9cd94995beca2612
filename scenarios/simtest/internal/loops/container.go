package loops

import (
	"math/rand/v2"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// containers creates the program of each real Pod. The program waits for its volumes, ConfigMaps and Secrets. If
// it is not a server, it exits after a while.
type containers struct {
	storeClient
	volumes  *storage.System
	workTime sim.Delay
	random   *rand.Rand
	// guests is nil if the test has no programs.
	guests Guests
	// blocked are the containers that wait for a ConfigMap, a Secret or a mount.
	blocked []*nodes.Container
}

func (all *containers) retry() {
	for _, c := range all.blocked {
		c.Retry()
	}
	all.blocked = nil
}

func (all *containers) volumeChanged(v *storage.Volume) {
	all.retry()
	if all.guests != nil {
		all.guests.VolumeChanged(v)
	}
}

// container is the [nodes.Program] of one Pod.
type container struct {
	*containers
	kubelet *nodes.Container
	pod     *kube.Object
	users   []*storage.User
	work    *sim.Timer
}

func (all *containers) start(kubelet *nodes.Container, pod nodes.Pod) nodes.Program {
	c := &container{containers: all, kubelet: kubelet, pod: pod.Object}
	if all.guests != nil && all.guests.RunsIn(pod.Object) {
		return c.withGuest()
	}
	if !isServer(pod.Object) {
		c.work = all.Kernel.NewTimer(kubelet.Complete)
	}
	return c
}

func (c *container) Obstacle() string {
	reason := ""
	if missing := c.missingConfig(c.pod); missing != nil {
		reason = missing.Reason
	}
	if !c.mountVolumes() {
		reason = api.ContainerCreating
	}
	if reason != "" {
		c.blocked = append(c.blocked, c.kubelet)
	}
	return reason
}

// mountVolumes requests each volume that must be attached to the Pod's node, and reports whether all volumes are
// mounted.
func (c *container) mountVolumes() bool {
	mounted := true
	for _, name := range claimNames(c.pod) {
		claim := c.get(claimKind, c.pod.Namespace, name)
		if claim == nil || !bound(claim) {
			mounted = false
			continue
		}
		if hasMode(claim, corev1.ReadWriteMany) || hasMode(claim, corev1.ReadOnlyMany) { // any number of nodes can mount it
			continue
		}
		i := slices.IndexFunc(c.users, func(u *storage.User) bool { return u.Claim == claim.Key })
		if i < 0 {
			i, c.users = len(c.users), append(c.users, &storage.User{Claim: claim.Key, Node: c.kubelet.Node(), Pod: c.pod.Meta, Evict: c.kubelet.Abandon})
			c.volumes.Use(c.users[i])
		}
		mounted = mounted && c.users[i].Volume != nil
	}
	return mounted
}

func hasMode(claim *kube.Object, mode corev1.PersistentVolumeAccessMode) bool {
	return slices.Contains(apiserver.Spec[*corev1.PersistentVolumeClaim](claim).Spec.AccessModes, mode)
}

func (*container) Fatal() string { return "" }

func (c *container) Boot() {
	if c.work != nil {
		c.work.After(c.workTime.Draw(c.random))
	}
}

func (c *container) Halt(bool) {
	if c.work != nil {
		c.work.Stop()
	}
}

func (c *container) Leave() {
	for _, u := range c.users {
		c.volumes.Release(u)
	}
}
