package loops_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func job() *batchv1.Job {
	j := &batchv1.Job{ObjectMeta: named("backup"), Spec: batchv1.JobSpec{Template: template("backup")}}
	j.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	return j
}

func (c *cluster) progress() string {
	s := get(c, job()).Status
	return strings.TrimSpace(fmt.Sprintf("%d active, %d succeeded, %d failed %s", s.Active, s.Succeeded, s.Failed,
		each(s.Conditions, func(c *batchv1.JobCondition) string { return fmt.Sprintf("%s=%s(%s)", c.Type, c.Status, c.Reason) })))
}

func (v view) unfinished() (pods []corev1.Pod) {
	for _, p := range v.pods() {
		if p.Status.Phase != corev1.PodSucceeded && p.Status.Phase != corev1.PodFailed {
			pods = append(pods, p)
		}
	}
	return pods
}

func slowPods(s *simtest.Scenario) { s.PodStart = 5 * time.Minute }

func TestAJobRunsItsCompletionsWithinItsParallelism(t *testing.T) {
	play(t, func(c *cluster) {
		j, most := job(), 0
		j.Spec.Completions, j.Spec.Parallelism = new(int32(5)), new(int32(2))
		c.watchers = append(c.watchers, func(v view) { most = max(most, len(v.unfinished())) })
		c.create(j)
		settle()
		equal(t, "status", c.progress(), "0 active, 5 succeeded, 0 failed Complete=True(CompletionsReached) SuccessCriteriaMet=True(CompletionsReached)")
		equal(t, "the most at once", most, 2)
		equal(t, "it has a completion time", get(c, j).Status.CompletionTime != nil, true)
		equal(t, "Pods that are kept", len(c.view().pods()), 5)
	})
}

func TestAnIndexedJobRunsEachIndexOnce(t *testing.T) {
	play(t, func(c *cluster) {
		j := job()
		j.Spec.Completions, j.Spec.Parallelism, j.Spec.CompletionMode = new(int32(3)), new(int32(2)), new(batchv1.IndexedCompletion)
		c.create(j)
		settle()
		equal(t, "hosts", each(c.view().pods(), func(p *corev1.Pod) string { return p.Spec.Hostname }), "backup-0 backup-1 backup-2")
		equal(t, "indexes", get(c, j).Status.CompletedIndexes, "0-2")
	})
}

func TestAFailedPodIsRetriedAfterADelayThatDoublesUpToTheLimit(t *testing.T) {
	play(t, func(c *cluster) {
		j := job()
		j.Spec.BackoffLimit = new(int32(2))
		c.create(j)
		moment()
		for _, delay := range []time.Duration{10 * time.Second, 20 * time.Second} {
			c.end(&c.view().unfinished()[0], corev1.PodFailed)
			sleep(delay - time.Second)
			equal(t, fmt.Sprint("Pods just before ", delay), len(c.view().unfinished()), 0)
			sleep(2 * time.Second)
			equal(t, fmt.Sprint("Pods just after ", delay), len(c.view().unfinished()), 1)
		}
		c.end(&c.view().unfinished()[0], corev1.PodFailed)
		settle()
		equal(t, "status", c.progress(), "0 active, 0 succeeded, 3 failed Failed=True(BackoffLimitExceeded) FailureTarget=True(BackoffLimitExceeded)")
	})
}

func TestAJobPastItsDeadlineFailsOnceItsPodsHaveStopped(t *testing.T) {
	play(t, func(c *cluster) {
		j := job()
		j.Spec.ActiveDeadlineSeconds = new(int64(60))
		c.create(j)
		sleep(59 * time.Second)
		equal(t, "in time", c.progress(), "1 active, 0 succeeded, 0 failed")
		sleep(1500 * time.Millisecond)
		equal(t, "stopping", c.progress(), "0 active, 0 succeeded, 1 failed FailureTarget=True(DeadlineExceeded)")
		settle()
		equal(t, "stopped", c.progress(), "0 active, 0 succeeded, 1 failed Failed=True(DeadlineExceeded) FailureTarget=True(DeadlineExceeded)")
	}, slowPods)
}

func TestSuspendingAJobDeletesItsPodsAndFailsNone(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(job())
		moment()
		edit(c, job(), func(j *batchv1.Job) { j.Spec.Suspend = new(true) })
		settle()
		equal(t, "suspended", c.progress()+c.view().images(), "0 active, 0 succeeded, 0 failed Suspended=True(JobSuspended)")
		edit(c, job(), func(j *batchv1.Job) { j.Spec.Suspend = new(false) })
		moment()
		equal(t, "resumed", c.progress(), "1 active, 0 succeeded, 0 failed Suspended=False(JobResumed)")
	})
}

func TestAFinishedJobGoesWithItsPodsAfterItsTimeToLive(t *testing.T) {
	play(t, func(c *cluster) {
		j := job()
		j.Spec.TTLSecondsAfterFinished = new(int32(300))
		c.create(j)
		settle()
		sleep(time.Until(get(c, j).Status.CompletionTime.Add(299 * time.Second)))
		equal(t, "it is there just before", c.has(j), true)
		sleep(2 * time.Second)
		equal(t, "it is there just after", c.has(j), false)
		equal(t, "Pods", c.view().images(), "")
	})
}

func TestAJobThatIsManagedByAnotherIsLeftAlone(t *testing.T) {
	play(t, func(c *cluster) {
		j := job()
		j.Spec.ManagedBy = new("example.com/queue")
		c.create(j)
		settle()
		equal(t, "status and Pods", c.progress()+c.view().images(), "0 active, 0 succeeded, 0 failed")
	})
}
