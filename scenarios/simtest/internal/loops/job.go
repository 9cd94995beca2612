package loops

import (
	"slices"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/loopsim/loopsim/sim/kube"
)

const indexKey = batchv1.JobCompletionIndexAnnotation

// jobs runs Pods until enough have succeeded, or too many have failed.
type jobs struct {
	loop
	tallies map[kube.UID]*jobProgress
}

// jobSync is one sync of a Job.
type jobSync struct {
	workload
	*batchv1.Job
	*jobProgress
}

func (j *jobs) changed(e kube.Event) {
	j.wakeWorkloads(e, jobKind, podKind)
	if about(e, jobKind) && e.Type == kube.Deleted {
		delete(j.tallies, e.Object.UID)
	}
}

func (j *jobs) sync(o *kube.Object) {
	job := j.Object(o).(*batchv1.Job)
	s := jobSync{j.workload(o, job, job.Spec.Selector), job, j.jobProgress(o)}
	if s.end() == nil && ptr.Deref(job.Spec.ManagedBy, batchv1.JobControllerName) == batchv1.JobControllerName {
		j.manage(s)
		s.report()
	}
	if end, ttl := s.end(), job.Spec.TTLSecondsAfterFinished; end != nil && ttl != nil && j.reached(o, after(end.LastTransitionTime, *ttl)) {
		j.removeWith(o, kube.DeleteOptions{Propagation: kube.Foreground})
	}
}

func (j *jobs) manage(s jobSync) {
	active, spec, status := s.countFinished(), &s.Spec, &s.Status
	s.suspend()
	switch {
	case s.object.Terminating(), s.trueCondition(batchv1.JobFailureTarget) != nil:
	case status.Failed > *spec.BackoffLimit:
		s.fail(active, batchv1.JobReasonBackoffLimitExceeded)
	case s.remaining(active) == 0 && len(active) == 0:
		s.set(batchv1.JobSuccessCriteriaMet, true, batchv1.JobReasonCompletionsReached)
	case *spec.Suspend:
		s.deletePods(active, 0)
	case spec.ActiveDeadlineSeconds != nil && j.reached(s.object, after(*status.StartTime, *spec.ActiveDeadlineSeconds)):
		s.fail(active, batchv1.JobReasonDeadlineExceeded)
	default:
		want := int(min(*spec.Parallelism, s.remaining(active)))
		s.deletePods(active, want)
		if j.reached(s.object, s.retry) {
			s.createPods(active, want)
		}
	}
}

// remaining returns how many more Pods the Job could use. If completions is not set, the first success means that
// no work is left.
func (s jobSync) remaining(active []*kube.Object) int32 {
	switch {
	case s.Spec.Completions != nil:
		return max(0, *s.Spec.Completions-s.Status.Succeeded)
	case s.Status.Succeeded > 0:
		return int32(len(active))
	default:
		return max(1, *s.Spec.Parallelism)
	}
}

// suspend maintains the start time that the deadline counts from. It is reset when a Job is resumed.
func (s jobSync) suspend() {
	switch {
	case *s.Spec.Suspend:
		s.set(batchv1.JobSuspended, true, "JobSuspended")
	case s.trueCondition(batchv1.JobSuspended) != nil:
		s.set(batchv1.JobSuspended, false, "JobResumed")
		s.Status.StartTime = new(s.now())
	case s.Status.StartTime == nil:
		s.Status.StartTime = new(s.now())
	}
}

// deletePods deletes the Pods in excess of a limit. They do not count as failures.
func (s jobSync) deletePods(active []*kube.Object, want int) {
	for _, pod := range s.deleteSurplus(active, nil, max(0, len(active)-want)) {
		s.counted[pod.UID] = true
	}
}

// createPods creates Pods until the Job has the wanted number.
func (s jobSync) createPods(active []*kube.Object, want int) {
	for index, missing := 0, min(want-len(active), burst); missing > 0; index++ {
		pod, name := s.newPod(s.Spec.Template.DeepCopy(), nil), strconv.Itoa(index)
		if *s.Spec.CompletionMode == batchv1.IndexedCompletion {
			if s.done[index] || slices.ContainsFunc(active, func(other *kube.Object) bool { return other.Annotations[indexKey] == name }) {
				continue
			}
			s.setIndex(pod, name)
		}
		s.create(pod)
		missing--
	}
}

// setIndex gives a Pod its completion index, in every place where Kubernetes puts it.
func (s jobSync) setIndex(pod *corev1.Pod, index string) {
	pod.GenerateName, pod.Spec.Hostname, pod.Labels[indexKey] = pod.GenerateName+index+"-", s.Name+"-"+index, index
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, indexKey, index)
	variable := corev1.EnvVar{Name: "JOB_COMPLETION_INDEX", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.labels['" + indexKey + "']"}}}
	for _, containers := range [...][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			if c := &containers[i]; !slices.ContainsFunc(c.Env, func(has corev1.EnvVar) bool { return has.Name == variable.Name }) {
				c.Env = append(c.Env, variable)
			}
		}
	}
}

func (s jobSync) fail(active []*kube.Object, reason string) {
	s.deletePods(active, 0)
	s.Status.Failed += int32(len(active))
	s.set(batchv1.JobFailureTarget, true, reason)
}
