package loops

import (
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// A Job waits so long after a Pod fails, and twice as long after each further one.
const backoffFirst, backoffLongest = 10 * time.Second, 10 * time.Minute

// jobProgress is what a Job's Pods have done. It outlives them, as the real controller's finalizers see to.
type jobProgress struct {
	counted map[kube.UID]bool
	// done are the indexes that have succeeded, if it has any.
	done map[int]bool
	// backoff is the latest wait, and retry is when that ends. A success clears both.
	backoff time.Duration
	retry   sim.Time
}

func (j *jobs) jobProgress(o *kube.Object) *jobProgress {
	if j.tallies == nil {
		j.tallies = map[kube.UID]*jobProgress{}
	}
	if j.tallies[o.UID] == nil {
		j.tallies[o.UID] = &jobProgress{counted: map[kube.UID]bool{}, done: map[int]bool{}}
	}
	return j.tallies[o.UID]
}

// countFinished counts the Pods that have ended since it last did, and returns the others. One that somebody deletes has failed.
func (s jobSync) countFinished() (active []*kube.Object) {
	for _, pod := range s.claimChildren(podKind) {
		switch {
		case !inactive(pod):
			active = append(active, pod)
			continue
		case s.counted[pod.UID]:
		case podStatus(pod).Phase != corev1.PodSucceeded:
			s.Status.Failed++
			s.backoff = min(max(2*s.backoff, backoffFirst), backoffLongest)
			s.retry = s.Kernel.Later(s.backoff)
		default:
			s.Status.Succeeded++
			s.backoff, s.retry = 0, 0
			if index, err := strconv.Atoi(pod.Annotations[indexKey]); err == nil {
				s.done[index] = true
			}
		}
		s.counted[pod.UID] = true
	}
	return active
}
