package loops

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// Guests runs a test's own programs in some Pods.
type Guests interface {
	RunsIn(pod *kube.Object) bool
	// Admit is called when such a Pod has been bound to a node.
	Admit(*Site) Guest
	VolumeChanged(*storage.Volume)
}

// Guest is the program of one Pod. Its first three methods are those of [nodes.Program].
type Guest interface {
	Boot()
	Halt(clean bool)
	Leave()
	nodes.Graceful
	// Passes reports whether a probe would succeed.
	Passes(api.ProbeType) bool
}

// Site is a container as its guest sees it. It is the container's [nodes.Program].
type Site struct {
	*container
	guest Guest
}

func (c *container) withGuest() *Site {
	s := &Site{container: c}
	s.guest = c.guests.Admit(s)
	if c.kubelet.Running() { // the test has seeded the Pod as running, but its program has yet to start
		c.Kernel.After(0, c.kubelet.Restart)
	}
	return s
}

// Kubelet returns the container's control loop.
func (s *Site) Kubelet() *nodes.Container { return s.kubelet }

// Pod returns the latest version of the Pod, or the first if it has gone.
func (s *Site) Pod() *kube.Object {
	if latest := s.current(s.pod); latest != nil {
		return latest
	}
	return s.pod
}

// IP returns the Pod's address.
func (s *Site) IP() string { return podIP(s.Object(s.Pod()).(*corev1.Pod)) }

// Volume returns the mounted claim of one of the Pod's volumes, or nil if that is an emptyDir.
func (s *Site) Volume(name string) (*storage.Volume, error) {
	for _, v := range podSpec(s.pod).Volumes {
		if v.Name != name {
			continue
		}
		if v.EmptyDir != nil {
			return nil, nil
		}
		i := slices.IndexFunc(s.users, func(u *storage.User) bool {
			return v.PersistentVolumeClaim != nil && u.Claim.Name == v.PersistentVolumeClaim.ClaimName
		})
		if i < 0 {
			return nil, fmt.Errorf("the volume %q of Pod %s is neither an emptyDir nor a claim that one node mounts at a time", name, s.pod.Name)
		}
		return s.users[i].Volume, nil
	}
	return nil, fmt.Errorf("the Pod %s has no volume %q: give the name that its spec.volumes has", s.pod.Name, name)
}

// Exit ends the container, since its program has returned.
func (s *Site) Exit(err error) {
	switch {
	case err != nil:
		s.kubelet.Crash("its program fails: " + err.Error())
	case podSpec(s.pod).RestartPolicy == corev1.RestartPolicyAlways:
		s.kubelet.Crash("its program exits")
	default:
		s.kubelet.Complete()
	}
}

// Boot implements [nodes.Program].
func (s *Site) Boot() {
	s.kubelet.ReportUnready()
	s.guest.Boot()
}

// Halt implements [nodes.Program].
func (s *Site) Halt(clean bool) { s.guest.Halt(clean) }

// Stopping implements [nodes.Graceful].
func (s *Site) Stopping() bool { return s.guest.Stopping() }

// Grace returns how long the program has from SIGTERM to SIGKILL.
func (s *Site) Grace() time.Duration {
	pod := s.Pod()
	if pod.Terminating() {
		return pod.Deletion.Grace
	}
	return time.Duration(*podSpec(pod).TerminationGracePeriodSeconds) * time.Second // it has a default
}

// Leave implements [nodes.Program].
func (s *Site) Leave() {
	s.guest.Leave()
	s.container.Leave()
}

// Answer implements [nodes.Checker]. Each check is named after its probe.
func (s *Site) Answer(check api.Check) string {
	if i := slices.Index(api.ProbeTypes[:], string(check)); i >= 0 && !s.guest.Passes(api.ProbeType(i)) {
		return "its program reported a failure"
	}
	return ""
}

// probesOf returns the probes of a Pod that has a guest. Each is that of the first container which has one.
func (all *containers) probesOf(pod nodes.Pod) (probes api.Probes) {
	if !all.guests.RunsIn(pod.Object) {
		return probes
	}
	for _, c := range slices.Backward(apiserver.Spec[*corev1.Pod](pod.Object).Spec.Containers) {
		for t, p := range [...]*corev1.Probe{api.Startup: c.StartupProbe, api.Liveness: c.LivenessProbe, api.Readiness: c.ReadinessProbe} {
			if p != nil {
				probes[t] = api.Probe{
					Check: api.Check(api.ProbeType(t).String()), Period: time.Duration(p.PeriodSeconds) * time.Second,
					// The time that a Pod takes to start comes before its container does.
					InitialDelay:     all.workTime.Longest() + time.Duration(p.InitialDelaySeconds)*time.Second,
					FailureThreshold: int(p.FailureThreshold), SuccessThreshold: int(p.SuccessThreshold),
				}
			}
		}
	}
	return probes
}
