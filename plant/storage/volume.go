package storage

import (
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// forceDetachAfter is how long the attacher waits for an unreachable node to unmount a volume.
const forceDetachAfter = 6 * time.Minute

// Volume is the true state of one claim's disk.
type Volume struct {
	// Size is the size of the filesystem, which is all that a program can use.
	Size      int64
	Destroyed bool
	// Failures counts the failed tries of the resize that is under way.
	Failures int
	// Cluster is the cluster that the volume's claim is labelled with.
	Cluster kube.Key

	system *System
	claim  kube.Key
	// dynamic and onePod are as in [Claim].
	dynamic, onePod bool
	// request is the size that the claim asks for. device is the size at the provider, or zero until the volume is
	// provisioned.
	request, device int64
	// target is the size that the provider is working toward, or zero.
	target int64
	// resized is when the recent resizes began.
	resized []sim.Time
	// postponedUntil is the time until which a resize was last postponed.
	postponedUntil sim.Time

	node string // that it is attached to
	// home is the node on which the volume was first used, if that ties it to a place.
	home   string
	mounts []*User // the users that have the volume mounted
	// unusedSince is when the last Pod that used the volume on that node was removed, or Never.
	unusedSince sim.Time

	// cause is the volume's last event.
	cause sim.Cause

	// loops and alarm are nil until the volume is first woken.
	loops []*loop
	alarm *sim.Timer
}

func (s *System) newVolume(key kube.Key, claim Claim) *Volume {
	v := &Volume{system: s, claim: key, Cluster: claim.Cluster, dynamic: claim.Dynamic, onePod: claim.OnePod, unusedSince: sim.Never}
	return v
}

// startLoops creates the volume's timers and loops, when it first has something to do. Most volumes of
// a large fleet never do, and their loops would be a large part of what the garbage collector scans.
func (v *Volume) startLoops() {
	s := v.system
	v.alarm = s.kernel.NewTimer(v.reconcile)
	v.loops = []*loop{
		{op: Provision, needed: func() bool { return v.dynamic && v.device == 0 && !v.Destroyed }, done: v.provisioned},
		{op: Detach, needed: v.needsDetach, done: v.detached},
		{op: Attach, needed: func() bool { return v.device > 0 && v.node == "" && v.firstUser() != nil }, done: v.attached},
		{op: Mount, needed: v.needsMount, done: v.mounted},
		{op: ResizeDevice, needed: v.needsResize, begin: v.resizing, done: v.deviceGrown},
		{op: ResizeFilesystem, needed: func() bool { return v.Size < v.device && len(v.mounts) > 0 && !s.nodes.Silent(v.node) }, done: v.filesystemGrown},
	}
	for _, l := range v.loops {
		l.volume, l.retry = v, s.kernel.NewTimer(l.finishAttempt)
	}
}

// Resizing reports whether a resize is under way.
func (v *Volume) Resizing() bool { return v.target > 0 || v.Size < v.device }

// NextResize returns when the provider allows another.
func (v *Volume) NextResize() sim.Time { return v.system.config.nextResize(v.resized) }

func (v *Volume) wake() {
	if v.loops == nil {
		v.startLoops()
	}
	if v.alarm.Due() > v.system.kernel.Now() {
		v.alarm.After(0)
	}
}

// reconcile runs each loop once, and sets the alarm for the loops that wait for a time.
func (v *Volume) reconcile() {
	now, cause := v.system.kernel.Now(), v.system.kernel.Cause()
	if v.node == "" || v.neededOnNode() {
		v.unusedSince = sim.Never
	} else {
		v.unusedSince = min(v.unusedSince, now)
	}
	next := sim.Never
	if at := v.NextResize(); v.request > v.device && !v.Resizing() && at > now {
		next = at
		if v.postponedUntil != at {
			v.postponedUntil = at
			v.emit(record.Event{Reason: reasonLimited, Text: "the provider does not allow a resize for another " + record.Time(at-now).String()})
		}
	}
	if v.unusedSince != sim.Never && v.unusedSince+forceDetachAfter > now {
		next = min(next, v.unusedSince+forceDetachAfter)
	}
	v.alarm.At(next)
	for _, l := range v.loops {
		v.system.kernel.SetCause(cause)
		l.step()
	}
}

// findUser returns the oldest matching user whose Pod still exists, or nil.
func (v *Volume) findUser(matches func(*User) bool) *User {
	s := v.system
	if v.Destroyed {
		return nil
	}
	for _, u := range s.Users(v) {
		if pod := s.server.Get(s.podKind, u.Pod.Key); pod != nil && pod.UID == u.Pod.UID && matches(u) {
			return u
		}
	}
	return nil
}

func (v *Volume) firstUser() *User { return v.findUser(func(*User) bool { return true }) }

// the node that the volume is attached to
func (v *Volume) neededOnNode() bool {
	return v.findUser(func(u *User) bool { return u.Node == v.node }) != nil
}

// nextToMount returns a user on the volume's node that has yet to have it mounted, or nil.
func (v *Volume) nextToMount() *User {
	if v.onePod && len(v.mounts) > 0 {
		return nil
	}
	return v.findUser(func(u *User) bool { return u.Node == v.node && u.Volume == nil })
}

func (v *Volume) provisioned() {
	v.device, v.Size = v.request, v.request
	v.publish()
}

func (v *Volume) attached() {
	v.node = v.firstUser().Node
	v.tie(v.node)
	v.publish()
}

// tie fixes the volume's place at its first use, as a storage class with WaitForFirstConsumer does.
func (v *Volume) tie(node string) {
	if v != nil && v.home == "" && v.system.nodes.TiesVolumes() {
		v.home = node
	}
}

func (v *Volume) needsMount() bool {
	return v.nextToMount() != nil && !v.system.nodes.Silent(v.node)
}

func (v *Volume) mounted() {
	u := v.nextToMount()
	v.mounts, u.Volume = append(v.mounts, u), v
	v.emit(record.Event{Text: "is mounted on " + v.node})
	v.system.changed(v)
}

func (v *Volume) needsDetach() bool {
	if v.unusedSince == sim.Never {
		return false
	}
	s := v.system
	return !s.nodes.Silent(v.node) || s.nodes.Unreachable(v.node) && s.kernel.Now() >= v.unusedSince+forceDetachAfter
}

func (v *Volume) detached() {
	if v.system.nodes.Silent(v.node) {
		v.emit(record.Event{Text: fmt.Sprintf("is force-detached, because %s has not released it in %s", v.node, record.Time(forceDetachAfter))})
	}
	for _, u := range slices.Clone(v.mounts) {
		u.Evict()
	}
	v.node, v.unusedSince = "", sim.Never
	for _, l := range v.loops {
		if l.op.inKubelet() { // the next node's kubelet has its own backoff
			l.forgetFailures()
		}
	}
	v.publish()
}

func (v *Volume) needsResize() bool {
	return v.target > 0 || v.device > 0 && v.request > v.device && !v.Resizing() && v.NextResize() <= v.system.kernel.Now()
}

// resizing starts a resize. A try that follows a failure is the same resize,
// and does not count against the provider's limit again.
func (v *Volume) resizing() {
	if v.target == 0 {
		stale := max(len(v.resized)-v.system.config.PerDay, 0)
		v.target, v.resized = v.request, append(v.resized[stale:], v.system.kernel.Now())
		v.publish()
	}
}

func (v *Volume) deviceGrown() {
	v.device, v.target = v.target, 0
	if v.system.config.NoNodeExpansion {
		v.filesystemGrown()
		return
	}
	v.publish()
}

func (v *Volume) filesystemGrown() {
	v.Size, v.Failures = v.device, 0
	v.emit(record.Event{Reason: reasonGrown, Text: "its filesystem has grown to " + decl.RoundSize(float64(v.Size))})
	v.system.changed(v)
	v.publish()
}

func (v *Volume) status() Status {
	return Status{Device: v.device, Filesystem: v.Size, Resizing: v.target > 0, Node: v.node, TiedTo: v.system.nodes.TiedTo(v.home)}
}

// publish writes the volume's true state to the PersistentVolume and the claim's status.
func (v *Volume) publish() {
	s := v.system
	s.server.WhenUp(func() {
		if s.volumes[v.claim] == v {
			s.objects.Publish(s.server.Get(s.claimKind, v.claim), v.status())
		}
	})
}
