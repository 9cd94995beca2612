package loops

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// report writes a Job's status. A Job whose outcome is decided is finished only once its Pods have stopped.
func (s jobSync) report() {
	status := &s.Status
	status.Active, status.Ready, status.Terminating, status.UncountedTerminatedPods = 0, new(int32(0)), new(int32(0)), new(batchv1.UncountedTerminatedPods)
	for _, pod := range s.children(podKind) {
		status.Active += count(!inactive(pod))
		*status.Ready += count(!inactive(pod) && apiserver.PodReady(pod))
		*status.Terminating += count(pod.Terminating() && !finished(pod))
	}
	status.CompletedIndexes = ranges(slices.Sorted(maps.Keys(s.done)))
	switch failure, success := s.trueCondition(batchv1.JobFailureTarget), s.trueCondition(batchv1.JobSuccessCriteriaMet); {
	case *status.Terminating > 0:
	case failure != nil:
		s.set(batchv1.JobFailed, true, failure.Reason)
	case success != nil:
		s.set(batchv1.JobComplete, true, success.Reason)
		status.CompletionTime = new(s.now())
	}
	s.write(s.Job, kube.Status)
}

// end returns the condition that says that a Job has finished, or nil.
func (s jobSync) end() *batchv1.JobCondition {
	return cmp.Or(s.trueCondition(batchv1.JobComplete), s.trueCondition(batchv1.JobFailed))
}

// trueCondition returns a condition if its status is True, or else nil.
func (s jobSync) trueCondition(kind batchv1.JobConditionType) *batchv1.JobCondition {
	for _, c := range s.Status.Conditions {
		if c.Type == kind && c.Status == corev1.ConditionTrue {
			return &c
		}
	}
	return nil
}

func (s jobSync) set(kind batchv1.JobConditionType, is bool, reason string) {
	c := batchv1.JobCondition{Type: kind, Status: truth(is), Reason: reason, LastProbeTime: s.now(), LastTransitionTime: s.now()}
	if i := slices.IndexFunc(s.Status.Conditions, func(has batchv1.JobCondition) bool { return has.Type == kind }); i < 0 {
		s.Status.Conditions = append(s.Status.Conditions, c)
	} else if s.Status.Conditions[i].Status != c.Status {
		s.Status.Conditions[i] = c
	}
}

// ranges formats ascending numbers as "1,2,4-6".
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		run := 1
		for run < len(numbers) && numbers[run] == numbers[0]+run {
			run++
		}
		if run < 3 {
			parts, numbers = append(parts, strconv.Itoa(numbers[0])), numbers[1:]
		} else {
			parts, numbers = append(parts, strconv.Itoa(numbers[0])+"-"+strconv.Itoa(numbers[run-1])), numbers[run:]
		}
	}
	return strings.Join(parts, ",")
}
