package operator

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// volume gives each instance a claim, and grows the claim when its disk fills. It writes the
// claim's spec, never the cluster's: the cluster's storage is only a minimum.
func (r *operator) volume(ctx *client.Context, s snapshot) (done outcome) {
	if s.Spec.Ephemeral {
		return done
	}
	largest := s.Spec.Storage // a new standby needs room for all the data that the others hold
	for _, in := range s.instances {
		largest = max(largest, in.claim.Spec.Size)
	}
	for _, in := range s.instances {
		switch {
		case !s.wanted(in):
		case in.claim.UID == 0:
			done.merge(result(kube.IgnoreAlreadyExists(r.claims.Create(ctx, api.NewClaim(s.Cluster, in.name, largest)))))
		case in.claim.Status.Volume != "":
			done.merge(r.grow(ctx, s, in))
		}
	}
	return done
}

func (r *operator) grow(ctx *client.Context, s snapshot, in instance) (done outcome) {
	size, asked := s.Spec.Storage, in.claim.Spec.Size
	switch disk, measured := s.disks.Of(in.name); {
	case !measured || s.disks.Failing:
	case disk.Resizing:
		done = wait(later)
	case disk.Size < asked:
		// The resize has not started, or the sample is older than the resize. Acting on that sample
		// would grow the disk twice for one shortage.
		done = wait(max(later, disk.NextResize-s.now))
	case !s.disks.Reaches(in.name, r.growth.Threshold):
	case disk.NextResize > s.now:
		done = wait(disk.NextResize - s.now)
	default:
		size = max(size, r.growth.Next(ctx, disk.Size))
	}
	if size > asked {
		done.merge(outcome{err: r.claims.Patch(ctx, in.claim, api.ClaimSpec{Size: size}), requeueAfter: later})
	}
	return done
}
