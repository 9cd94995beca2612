package loops

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

const indexKey = batchv1.JobCompletionIndexAnnotation

// jobs runs Pods until enough have succeeded, or too many have failed.
type jobs struct {
	loop
	tallies map[kube.UID]*tally
}

// tally is what a Job's Pods have done. It outlives them, as the real controller's finalizers see to.
type tally struct {
	counted map[kube.UID]bool
	// done are the indexes that have succeeded, if it has any.
	done map[int]bool
}

// shift is one sync of a Job.
type shift struct {
	family
	*batchv1.Job
	*tally
}

func (j *jobs) changed(e kube.Event) {
	j.wakeFamily(e, jobKind, podKind)
	if about(e, jobKind) && e.Type == kube.Deleted {
		delete(j.tallies, e.Object.UID)
	}
}

func (j *jobs) sync(o *kube.Object) {
	job := j.Object(o).(*batchv1.Job)
	if i := slices.IndexFunc(job.Status.Conditions, final); i >= 0 {
		if ttl := job.Spec.TTLSecondsAfterFinished; ttl != nil && j.reached(o, after(job.Status.Conditions[i].LastTransitionTime, *ttl)) {
			j.removeWith(o, kube.DeleteOptions{Propagation: kube.Foreground})
		}
		return
	}
	if j.tallies == nil {
		j.tallies = map[kube.UID]*tally{}
	}
	j.tallies[o.UID] = cmp.Or(j.tallies[o.UID], &tally{map[kube.UID]bool{}, map[int]bool{}})
	s := shift{j.family(o, job, job.Spec.Selector), job, j.tallies[o.UID]}
	active := s.account()
	spec, status := &job.Spec, &job.Status
	switch s.suspend(); {
	case o.Terminating():
	case status.Failed > *spec.BackoffLimit:
		s.fail(active, batchv1.JobReasonBackoffLimitExceeded)
	case s.remaining(active) <= 0 && len(active) == 0:
		status.CompletionTime = new(s.now())
		s.set(batchv1.JobSuccessCriteriaMet, true, batchv1.JobReasonCompletionsReached)
		s.set(batchv1.JobComplete, true, batchv1.JobReasonCompletionsReached)
	case *spec.Suspend:
		s.staff(active, 0)
	case spec.ActiveDeadlineSeconds != nil && j.reached(o, after(*status.StartTime, *spec.ActiveDeadlineSeconds)):
		s.fail(active, batchv1.JobReasonDeadlineExceeded)
	default:
		s.staff(active, int(min(*spec.Parallelism, s.remaining(active))))
	}
	if s.report(); slices.ContainsFunc(status.Conditions, final) {
		j.wake(o) // for its time to live
	}
}

func final(c batchv1.JobCondition) bool {
	return (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue
}

// account counts the Pods that have ended since it last did, and returns the others. One that somebody deletes has failed.
func (s shift) account() (active []*kube.Object) {
	for _, pod := range s.gather(podKind) {
		switch {
		case !inactive(pod):
			active = append(active, pod)
			continue
		case s.counted[pod.UID]:
		case podStatus(pod).Phase != corev1.PodSucceeded:
			s.Status.Failed++
		default:
			s.Status.Succeeded++
			if index, err := strconv.Atoi(pod.Annotations[indexKey]); err == nil {
				s.done[index] = true
			}
		}
		s.counted[pod.UID] = true
	}
	return active
}

// remaining is how many more Pods could be of use. With no number of completions, the first success means that the work has run out.
func (s shift) remaining(active []*kube.Object) int32 {
	switch {
	case s.Spec.Completions != nil:
		return max(0, *s.Spec.Completions-s.Status.Succeeded)
	case s.Status.Succeeded > 0:
		return int32(len(active))
	default:
		return max(1, *s.Spec.Parallelism)
	}
}

// suspend keeps the clock of the deadline, which starts over when a Job is resumed.
func (s shift) suspend() {
	switch {
	case *s.Spec.Suspend:
		s.set(batchv1.JobSuspended, true, "JobSuspended")
	case slices.ContainsFunc(s.Status.Conditions, func(c batchv1.JobCondition) bool {
		return c.Type == batchv1.JobSuspended && c.Status == corev1.ConditionTrue
	}):
		s.set(batchv1.JobSuspended, false, "JobResumed")
		s.Status.StartTime = new(s.now())
	case s.Status.StartTime == nil:
		s.Status.StartTime = new(s.now())
	}
}

// staff makes or deletes Pods until some are active. Those that it deletes have not failed.
func (s shift) staff(active []*kube.Object, want int) {
	for _, pod := range s.cull(active, max(0, len(active)-want)) {
		s.counted[pod.UID] = true
	}
	for index, missing := 0, min(want-len(active), burst); missing > 0; index++ {
		pod, name := s.newPod(&s.Spec.Template, nil), strconv.Itoa(index)
		if *s.Spec.CompletionMode == batchv1.IndexedCompletion {
			if s.done[index] || slices.ContainsFunc(active, func(other *kube.Object) bool { return other.Annotations[indexKey] == name }) {
				continue
			}
			pod.GenerateName, pod.Spec.Hostname, pod.Labels[indexKey] = pod.GenerateName+name+"-", s.Name+"-"+name, name
			metav1.SetMetaDataAnnotation(&pod.ObjectMeta, indexKey, name)
		}
		s.create(pod)
		missing--
	}
}

func (s shift) fail(active []*kube.Object, reason string) {
	s.staff(active, 0)
	s.Status.Failed += int32(len(active))
	s.set(batchv1.JobFailureTarget, true, reason)
	s.set(batchv1.JobFailed, true, reason)
}

func (s shift) set(kind batchv1.JobConditionType, is bool, reason string) {
	c := batchv1.JobCondition{Type: kind, Status: truth(is), Reason: reason, LastProbeTime: s.now(), LastTransitionTime: s.now()}
	if i := slices.IndexFunc(s.Status.Conditions, func(has batchv1.JobCondition) bool { return has.Type == kind }); i < 0 {
		s.Status.Conditions = append(s.Status.Conditions, c)
	} else if s.Status.Conditions[i].Status != c.Status {
		s.Status.Conditions[i] = c
	}
}

func (s shift) report() {
	status, over := &s.Status, slices.ContainsFunc(s.Status.Conditions, final)
	status.Active, status.Ready, status.Terminating, status.UncountedTerminatedPods = 0, new(int32(0)), new(int32(0)), new(batchv1.UncountedTerminatedPods)
	for _, pod := range s.children(podKind) {
		status.Active += count(!inactive(pod))
		*status.Ready += count(!inactive(pod) && apiserver.PodReady(pod))
		*status.Terminating += count(pod.Terminating() && !finished(pod) && !over)
	}
	status.CompletedIndexes = ranges(slices.Sorted(maps.Keys(s.done)))
	s.write(s.Job, kube.Status)
}

// ranges writes some rising numbers as "1,3-5".
func ranges(numbers []int) string {
	var parts []string
	for first, last := 0, 0; first < len(numbers); first = last + 1 {
		for last = first; last+1 < len(numbers) && numbers[last+1] == numbers[last]+1; {
			last++
		}
		part := strconv.Itoa(numbers[first])
		if last > first {
			part += "-" + strconv.Itoa(numbers[last])
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ",")
}
