package loops

import (
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// These set the backoff after a Job's Pod fails. It doubles with each further failure.
const backoffFirst, backoffLongest = 10 * time.Second, 10 * time.Minute

// jobProgress counts a Job's finished Pods. The counts survive the deletion of the Pods, which the real controller
// ensures with finalizers.
type jobProgress struct {
	counted map[kube.UID]bool
	// done are the indexes that have succeeded, in an indexed Job.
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

// countFinished counts the Pods that have finished since its last call, and returns the other Pods. A Pod that
// someone else deletes counts as failed.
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
