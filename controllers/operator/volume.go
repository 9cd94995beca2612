package operator

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// volume gives each instance a claim, and asks for more when it fills. It
// writes the claim's spec, and never its own: the cluster's storage is a floor.
func (r *reconciler) volume(ctx *client.Context, s snapshot) (done outcome) {
	if s.Spec.Ephemeral {
		return done
	}
	largest := s.Spec.Storage // a new standby must have room for all that the others hold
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

func (r *reconciler) grow(ctx *client.Context, s snapshot, in instance) (done outcome) {
	size, asked := s.Spec.Storage, in.claim.Spec.Size
	switch disk, measured := s.disks.Of(in.name); {
	case !measured || s.disks.Failing:
	case disk.Resizing:
		done = wait(later)
	case disk.Size < asked:
		// The resize has yet to start, or the sample is from before it. Acting on
		// that would grow the disk twice for one shortage.
		done = wait(max(later, disk.NextResize-s.now))
	case disk.Usage() < r.growth.Threshold:
	case disk.NextResize > s.now:
		done = wait(disk.NextResize - s.now)
	default:
		size = max(size, r.growth.Next(ctx, disk.Size))
	}
	if size > asked {
		done.merge(outcome{err: r.claims.Patch(ctx, in.claim, api.ClaimSpec{Size: size}), again: later})
	}
	return done
}
