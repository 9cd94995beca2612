package postgres_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

func (r fixture) claim(name string) api.Claim {
	return api.Claims.View(r.server.Get(api.Claims.Kind, kube.Key{Namespace: "default", Name: api.ClaimName(name)}))
}

func (r fixture) requestSize(name string, gi int64) error {
	claim := r.claim(name)
	claim.Spec.Size = gi * decl.GiB
	_, err := r.server.Update("person", api.Claims.Object(claim), kube.Main)
	return err
}

func (r fixture) diskSizeIs(gi float64) bool { return r.gauge(primary, "disk size") == gi*decl.GiB }

// These are the answers of kube-apiserver 1.34.3.
func TestAClaimCannotShrink(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		invalid := func(err error) bool { return errors.Is(err, kube.ErrInvalid) }
		r.check("10Gi to 5Gi is invalid", invalid(r.requestSize(primary, 5)))
		r.check("10Gi to 20Gi is accepted, the capacity unchanged, and the generation 0", r.requestSize(primary, 20) == nil && r.claim(primary).Generation == 0 && r.claim(primary).Status.Capacity == 10*decl.GiB)
		r.check("then 15Gi is accepted", r.requestSize(primary, 15) == nil)
		r.check("and 10Gi is invalid", invalid(r.requestSize(primary, 10)))

		cluster := api.Clusters.View(r.server.Append(nil, api.Clusters.Kind, kube.Selector{})[0])
		_, err := r.server.Create("person", api.Claims.Object(api.NewClaim(cluster, "db-9", 10*decl.GiB)))
		r.check("growing an unbound claim is invalid", err == nil && invalid(r.requestSize("db-9", 20)))
	})
}

func TestAPodsResourcesCannotChange(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		pod := api.Pods.View(r.server.Get(api.Pods.Kind, kube.Key{Namespace: "default", Name: primary}))
		pod.Spec.Memory = "2Gi"
		_, err := r.server.Update("person", api.Pods.Object(pod), kube.Main)
		r.check("it is invalid", errors.Is(err, kube.ErrInvalid))
	})
}

func TestAResizeIsTheDeviceAndThenTheFilesystem(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		_ = r.requestSize(primary, 20)
		r.ctx.Sleep(29 * time.Second)
		r.check("the device is being resized", r.claim(primary).Status.Condition == api.Resizing && r.diskSizeIs(10))
		r.ctx.Sleep(10 * time.Second)
		r.check("the filesystem has yet to be", r.claim(primary).Status.Condition == api.FileSystemResizePending && r.diskSizeIs(10))
		r.ctx.Sleep(2 * time.Second)
		r.check("after 30 s and 10 s, both are done", r.claim(primary).Status.Capacity == 20*decl.GiB && r.diskSizeIs(20))
	})
}

func TestAFailedOperationIsTriedAgainWithBackoff(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		hits := 0
		postgres.FleetOf(r.Plant).Storage().Arm(r.pg.Key(), storage.Fault{Operation: storage.ResizeFilesystem, Count: 3, Until: sim.Never, Hits: &hits})
		_ = r.requestSize(primary, 20)
		// The device's 30 s; three halves of 10 s, with waits of 0.5, 1 and 2 s; and 10 s.
		r.ctx.Sleep(58500*time.Millisecond - time.Millisecond)
		r.check("it is stuck between the two steps", r.claim(primary).Status.Condition == api.FileSystemResizePending && hits == 3)
		r.ctx.Sleep(2 * time.Millisecond)
		r.check("the fourth try succeeds", r.diskSizeIs(20))
	})
}

// The kubelet's waits are from pkg/util/goroutinemap/exponentialbackoff, and the
// others from the default flags of the CSI sidecars.
func TestEachOperationHasItsOwnersBackoff(t *testing.T) {
	kubelet := []string{"500ms", "1s", "2s", "4s", "8s", "16s", "32s", "1m4s", "2m2s", "2m2s", "2m2s"}
	sidecar := []string{"1s", "2s", "4s", "8s", "16s", "32s", "1m4s", "2m8s", "4m16s", "5m", "5m"}
	for op, want := range map[storage.Operation][]string{
		storage.Provision: sidecar, storage.Attach: sidecar, storage.Detach: sidecar, storage.ResizeDevice: sidecar,
		storage.Mount: kubelet, storage.ResizeFilesystem: kubelet,
	} {
		withDatabase(t, nil, func(r fixture) {
			postgres.FleetOf(r.Plant).Storage().Arm(r.pg.Key(), storage.Fault{Operation: op, Count: len(want), Until: sim.Never, Hits: new(int)})
			pod := r.addInstance(2)
			r.ctx.Sleep(time.Hour)
			_ = r.requestSize(pod.Name, 20)
			r.ctx.Sleep(time.Hour)
			_, _ = r.server.Delete("person", api.Pods.Kind, pod.Key)
			r.ctx.Sleep(time.Hour)
			if got := r.retryWaits(); !slices.Equal(got, want) {
				t.Errorf("a failed %s waits %v, want %v", op, got, want)
			}
		})
	}
}

func TestAMountsBackoffEndsWhenItsVolumeIsDetached(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		postgres.FleetOf(r.Plant).Storage().Arm(r.pg.Key(), storage.Fault{Operation: storage.Mount, Count: 10, Until: sim.Never, Hits: new(int)})
		pod := r.addInstance(2)
		r.ctx.Sleep(150 * time.Second) // the ninth failure was at 140 s
		_, _ = r.server.Delete("person", api.Pods.Kind, pod.Key)
		r.ctx.Sleep(10 * time.Second)
		r.addInstance(2)
		r.ctx.Sleep(10 * time.Second)
		waits := r.retryWaits()
		r.check("the next Pod's mount is tried at once, and starts from 500 ms", len(waits) == 10 && waits[8] == "2m2s" && waits[9] == "500ms")
	})
}

// addInstance creates a Pod, and its claim unless that exists.
func (r fixture) addInstance(ordinal int) api.Pod {
	cluster := api.Clusters.View(r.server.Get(api.Clusters.Kind, r.pg.Key()))
	pod := api.NumberedPod(cluster, ordinal)
	_, err := r.server.Create("person", api.Claims.Object(api.NewClaim(cluster, pod.Name, 10*decl.GiB)))
	r.check("there is a claim", kube.IgnoreAlreadyExists(err) == nil)
	_, err = r.server.Create("person", api.Pods.Object(pod))
	r.check("the Pod is created", err == nil)
	return pod
}

func (r fixture) retryWaits() (waits []string) {
	for _, e := range r.lane.Events {
		if _, wait, found := strings.Cut(e.Text, "is retried in "); found {
			waits = append(waits, wait)
		}
	}
	return waits
}

func TestTheProviderAllowsFourResizesInAnyDay(t *testing.T) {
	withDatabase(t, func(c *plant.Config) {
		options(c).Storage.PerDay, options(c).Initial.Resizes = 4, []time.Duration{20 * time.Hour, 2 * time.Hour}
	}, func(r fixture) {
		for gi := range int64(3) {
			_ = r.requestSize(primary, 11+gi)
			r.ctx.Sleep(time.Hour)
		}
		r.check("two more are allowed, and the fifth waits", r.diskSizeIs(12))
		r.ctx.Sleep(time.Hour + 39*time.Second)
		r.check("it begins when the first is a day old", r.diskSizeIs(12))
		r.ctx.Sleep(2 * time.Second)
		r.check("and takes 40 s", r.diskSizeIs(13))
	})
}

// Probe 54: a deleted claim is stuck on a finalizer that it was given unasked, until
// the controller manager finds that no Pod uses it.
func TestAClaimIsProtectedWhileAPodUsesIt(t *testing.T) {
	withDatabase(t, nil, func(r fixture) {
		claim := r.claim(standby)
		r.check("it has the finalizer", claim.HasFinalizer("kubernetes.io/pvc-protection"))
		_, err := r.server.Delete("person", api.Claims.Kind, claim.Key)
		r.ctx.Sleep(time.Hour)
		claim = r.claim(standby)
		r.check("it stays, terminating, and its Pod runs on", err == nil && claim.Terminating() && r.health(standby).Streaming)

		_, err = r.server.Delete("person", api.Pods.Kind, kube.Key{Namespace: "default", Name: standby})
		r.ctx.Sleep(900 * time.Millisecond)
		r.check("a terminating Pod still holds it", err == nil && r.claim(standby).UID != 0)
		r.ctx.Sleep(200 * time.Millisecond)
		r.check("it goes with its Pod, and so does its volume", r.claim(standby).UID == 0 && r.server.Index(api.Volumes.Kind).Len() == 1)

		cluster := api.Clusters.View(r.server.Get(api.Clusters.Kind, r.pg.Key()))
		unused, _ := r.server.Create("person", api.Claims.Object(api.NewClaim(cluster, "db-9", decl.GiB)))
		held, _ := r.server.Delete("person", api.Claims.Kind, unused.Key)
		r.check("one that no Pod uses is held too", held.Terminating() && r.claim("db-9").UID != 0)
		r.ctx.Sleep(time.Millisecond)
		r.check("until the controller has looked", r.claim("db-9").UID == 0)
	})
}
