package storage

import (
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// forceDetachAfter is how long the attacher waits for a silent node to let go.
const forceDetachAfter = 6 * time.Minute

// Volume is the truth about one claim's disk.
type Volume struct {
	// Size is that of the filesystem: all that Postgres can use.
	Size      int64
	Destroyed bool
	// Failures counts the failed tries of the resize that is under way.
	Failures int
	// Cluster is the one whose name its claim bears.
	Cluster kube.Key

	system *System
	claim  kube.Key
	// doomed means that the claim has been deleted, and waits for its users to go.
	doomed bool
	// request is the claim's size, and device the provider's; zero until provisioned.
	request, device int64
	// target is the size that the provider is working toward, or zero.
	target int64
	// resized is when the recent resizes began.
	resized []sim.Time
	// putOff is the last time that a resize was put off until.
	putOff sim.Time

	node string // that it is attached to
	user *User  // that has it mounted
	// unwantedSince is when the last Pod on that node went, or Never.
	unwantedSince sim.Time

	// cause is the last event here.
	cause sim.Cause

	loops []*loop
	alarm *sim.Timer
}

func (s *System) newVolume(claim, cluster kube.Key) *Volume {
	v := &Volume{system: s, claim: claim, Cluster: cluster, unwantedSince: sim.Never}
	v.alarm = s.kernel.NewTimer(v.reconcile)
	v.loops = []*loop{
		{op: Provision, needed: func() bool { return v.device == 0 && !v.Destroyed }, done: v.provisioned},
		{op: Detach, needed: v.needsDetach, done: v.detached},
		{op: Attach, needed: func() bool { return v.device > 0 && v.node == "" && v.wanter() != nil }, done: v.attached},
		{op: Mount, needed: v.needsMount, done: v.mounted},
		{op: ResizeDevice, needed: v.needsResize, begin: v.resizing, done: v.deviceGrown},
		{op: ResizeFilesystem, needed: func() bool { return v.Size < v.device && v.user != nil && !s.nodes.Silent(v.node) }, done: v.filesystemGrown},
	}
	for _, l := range v.loops {
		l.volume, l.retry = v, s.kernel.NewTimer(l.rest)
	}
	return v
}

// Resizing reports whether a resize is under way.
func (v *Volume) Resizing() bool { return v.target > 0 || v.Size < v.device }

// NextResize returns when the provider allows another.
func (v *Volume) NextResize() sim.Time { return v.system.config.nextResize(v.resized) }

func (v *Volume) wake() {
	if v.alarm.Due() > v.system.kernel.Now() {
		v.alarm.After(0)
	}
}

// reconcile gives each loop its turn, and sets the alarm for those that wait on the clock.
func (v *Volume) reconcile() {
	now, cause := v.system.kernel.Now(), v.system.kernel.Cause()
	if u := v.wanter(); v.node == "" || u != nil && u.Node == v.node {
		v.unwantedSince = sim.Never
	} else {
		v.unwantedSince = min(v.unwantedSince, now)
	}
	next := sim.Never
	if at := v.NextResize(); v.request > v.device && !v.Resizing() && at > now {
		if next = at; v.putOff != at {
			v.putOff = at
			v.tell(record.Event{Reason: reasonLimited, Text: "the provider allows no resize for another " + record.Time(at-now).String()})
		}
	}
	if v.unwantedSince != sim.Never && v.unwantedSince+forceDetachAfter > now {
		next = min(next, v.unwantedSince+forceDetachAfter)
	}
	v.alarm.At(next)
	for _, l := range v.loops {
		v.system.kernel.SetCause(cause)
		l.step()
	}
	if v.doomed && v.wanter() == nil {
		v.system.kernel.SetCause(cause)
		v.unprotect()
	}
}

// wanter returns the user whose Pod is in the store, or nil.
func (v *Volume) wanter() *User {
	s := v.system
	if v.Destroyed {
		return nil
	}
	i := slices.IndexFunc(s.users[v.claim], func(u *User) bool {
		pod := s.server.Get(api.Pods.Kind, u.Pod.Key)
		return pod != nil && pod.UID == u.Pod.UID
	})
	if i < 0 {
		return nil
	}
	return s.users[v.claim][i]
}

func (v *Volume) provisioned() {
	v.device, v.Size = v.request, v.request
	v.publish()
}

func (v *Volume) attached() {
	v.node = v.wanter().Node
	v.publish()
}

func (v *Volume) needsMount() bool {
	u := v.wanter()
	return u != nil && v.user == nil && u.Node == v.node && !v.system.nodes.Silent(v.node)
}

func (v *Volume) mounted() {
	v.user = v.wanter()
	v.user.Volume = v
	v.tell(record.Event{Text: "is mounted on " + v.node})
	v.system.changed(v)
}

func (v *Volume) needsDetach() bool {
	if v.unwantedSince == sim.Never {
		return false
	}
	s := v.system
	return !s.nodes.Silent(v.node) || s.nodes.Unreachable(v.node) && s.kernel.Now() >= v.unwantedSince+forceDetachAfter
}

func (v *Volume) detached() {
	if v.system.nodes.Silent(v.node) {
		v.tell(record.Event{Text: fmt.Sprintf("is detached by force, as %s has not let go of it in %s", v.node, record.Time(forceDetachAfter))})
	}
	if v.user != nil {
		v.user.Evict()
	}
	v.node, v.unwantedSince = "", sim.Never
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
	v.publish()
}

func (v *Volume) filesystemGrown() {
	v.Size, v.Failures = v.device, 0
	v.tell(record.Event{Reason: reasonGrown, Text: "its filesystem has grown to " + decl.RoundSize(float64(v.Size))})
	v.system.changed(v)
	v.publish()
}

func volumeName(claim kube.Key) string { return "pv-" + claim.Name }

func (v *Volume) object() api.Volume {
	return api.Volume{
		Meta: kube.Meta{Key: kube.Key{Name: volumeName(v.claim)}},
		Spec: api.VolumeSpec{Claim: v.claim.Name, Size: v.device}, Status: api.VolumeStatus{Node: v.node},
	}
}

// publish brings the PersistentVolume and the claim's status up to the truth.
// Each write is of an object read in the same instant, so none is refused.
func (v *Volume) publish() {
	server := v.system.server
	server.WhenUp(func() {
		if v.system.find(v.claim) != v {
			return
		}
		want := v.object()
		if server.Get(api.Volumes.Kind, want.Key) == nil {
			_, _ = server.Create(api.StorageLoops, api.Volumes.Object(want))
		}
		for _, part := range []kube.Part{kube.Main, kube.Status} {
			want.Meta = server.Get(api.Volumes.Kind, want.Key).Meta
			_, _ = server.Update(api.StorageLoops, api.Volumes.Object(want), part)
		}
		claim := api.Claims.View(server.Get(api.Claims.Kind, v.claim))
		claim.Status = api.ClaimStatus{Volume: want.Name, Capacity: v.Size}
		if v.target > 0 {
			claim.Status.Condition = api.Resizing
		} else if v.Size < v.device {
			claim.Status.Condition = api.FileSystemResizePending
		}
		_, _ = server.Update(api.StorageLoops, api.Claims.Object(claim), kube.Status)
	})
}
