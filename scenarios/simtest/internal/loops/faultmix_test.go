package loops_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/simtest"
)

func randomFaults(random *rand.Rand) (faults []simtest.Fault) {
	for range 6 {
		lasts := []time.Duration{3 * time.Second, 70 * time.Second, 7 * time.Minute}[random.IntN(3)]
		nodeName := fmt.Sprint("simtest-", 1+random.IntN(3))
		target := []string{"random", "db-0", "db-1", "app=web"}[random.IntN(4)]
		choices := []simtest.Fault{
			simtest.DeletePod(target), simtest.CrashPod(target).For(lasts), simtest.Outage(lasts),
			simtest.FailNode(target, lasts), simtest.FailNode(nodeName, lasts), simtest.Partition(target, lasts), simtest.Partition(nodeName, lasts),
		}
		latest := []int{8, 120, 480}[random.IntN(3)]
		faults = append(faults, choices[random.IntN(len(choices))].At(time.Duration(1+random.IntN(latest*20))*50*time.Millisecond))
	}
	return faults
}

// Every fault has ended by 15m, and a volume leaves a dead Node within 6m more.
func TestWorkloadsRecoverFromAnyMixOfFaults(t *testing.T) {
	lessontest.Slow(t)
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			faults := randomFaults(random)
			t.Log(faults)
			play(t, func(c *cluster) {
				work := job()
				work.Spec.Completions, work.Spec.BackoffLimit = new(int32(20)), new(int32(100))
				c.create(statefulSet(3), deployment(3), work)
				for range 2 {
					sleep(time.Duration(random.IntN(200)) * time.Second)
					if pods := c.view().pods(); len(pods) > 0 {
						must(client.IgnoreNotFound(c.Delete(c.ctx, &pods[random.IntN(len(pods))], force)))
					}
				}
				if random.IntN(2) == 0 {
					c.remove(node(fmt.Sprint("simtest-", 1+random.IntN(3))))
				}
				until(45 * time.Minute)
				equal(t, "ready in the StatefulSet", get(c, statefulSet(0)).Status.ReadyReplicas, 3)
				equal(t, "available in the Deployment", get(c, deployment(0)).Status.AvailableReplicas, 3)
				equal(t, "succeeded in the Job", get(c, work).Status.Succeeded, 20)
				for _, p := range c.view().unfinished() {
					equal(t, p.Name+" is ready and not terminating", ready(&p) && p.DeletionTimestamp == nil, true)
					equal(t, p.Name+" is on a healthy Node", nodeState(get(c, node(p.Spec.NodeName))), string(corev1.ConditionTrue)+" ")
				}
			}, under(faults...))
		})
	}
}

// The container dies at 70s, 70s and 80s, and is started for the last time at 100s.
func TestRestartsAreReportedOnceTheKubeletCanWrite(t *testing.T) {
	for name, silence := range map[string]simtest.Fault{"outage": simtest.Outage(time.Minute), "partition": simtest.Partition("db", time.Minute)} {
		t.Run(name, func(t *testing.T) {
			play(t, func(c *cluster) {
				c.create(pod("db"))
				until(3 * time.Minute)
				p := get(c, pod("db"))
				equal(t, "its state", containerState(p), "Running, running, 3 restarts")
				equal(t, "it has a last exit", p.Status.ContainerStatuses[0].LastTerminationState.Terminated != nil, true)
			}, under(silence.At(time.Minute), simtest.CrashPod("db").At(70*time.Second).For(20*time.Second)))
		})
	}
}

// The kubelet restarts it at 2s, 12s, 32s and 72s.
func TestAPodThatCrashesAsItStartsIsRunningAndCountsItsRestarts(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(pod("db"))
		until(40 * time.Second)
		equal(t, "in the loop", containerState(get(c, pod("db")))+", "+c.view().images(), "Running, CrashLoopBackOff, 3 restarts, v1?")
		settle()
		equal(t, "after it", containerState(get(c, pod("db")))+", "+c.view().images(), "Running, running, 4 restarts, v1")
	}, under(simtest.CrashPod("db").At(2*time.Second).For(time.Minute)))
}

func TestAPodSeededAsRunningTurnsUnreadyWhenItCrashes(t *testing.T) {
	seeded, unbound := onNode("db", "simtest-1"), pod("unbound")
	seeded.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
	unbound.Status = seeded.Status
	play(t, func(c *cluster) {
		until(100 * time.Second)
		equal(t, "in the loop", c.view().statefulSetSync(), "db:v1? unbound:v1")
		settle()
		equal(t, "after it", c.view().statefulSetSync(), "db:v1 unbound:v1")
	}, under(
		simtest.CrashPod("db").At(time.Minute).For(time.Minute),
		simtest.CrashPod("unbound").At(time.Second), simtest.FailNode("unbound", time.Minute).At(time.Second), simtest.Partition("unbound", time.Minute).At(time.Second),
	), func(s *simtest.Scenario) { s.Objects = []client.Object{seeded, unbound} })
}

func TestASecondFailureKeepsANodeDeadUntilBothHaveEnded(t *testing.T) {
	for _, target := range []string{"simtest-1", "db"} {
		play(t, func(c *cluster) {
			c.create(onNode("db", "simtest-1"))
			until(299 * time.Second)
			equal(t, "before the longest ends", nodeState(get(c, node("simtest-1"))), "Unknown NoExecute NoSchedule")
			until(301 * time.Second)
			equal(t, "after it", nodeState(get(c, node("simtest-1"))), "True ")
		}, under(
			simtest.FailNode(target, 2*time.Minute).At(time.Minute), simtest.FailNode(target, 3*time.Minute).At(2*time.Minute),
			simtest.FailNode(target, time.Second).At(150*time.Second),
		))
	}
}

func TestAPodThatOnlyAFinalizerKeepsFreesItsVolume(t *testing.T) {
	play(t, func(c *cluster) {
		first, second := mounting("first", "shared"), mounting("second", "shared")
		first.Spec.NodeName, second.Spec.NodeName, first.Finalizers = "simtest-1", "simtest-2", []string{"example.com/keep"}
		c.create(claim("shared"), first)
		settle()
		c.remove(first)
		c.create(second)
		settle()
		equal(t, "the second is ready", ready(get(c, second)), true)
	}, under())
}

func TestAnImageThatChangesDuringAPartitionIsStartedAfterIt(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(pod("db"))
		until(70 * time.Second)
		edit(c, pod("db"), func(p *corev1.Pod) { p.Spec.Containers[0].Image = "v2" })
		settle()
		p := get(c, pod("db"))
		equal(t, "its container", p.Status.ContainerStatuses[0].Image+", "+containerState(p), "v2, Running, running, 1 restarts")
	}, under(simtest.Partition("db", 30*time.Second).At(time.Minute)))
}

// The Node is tainted at 110s. Each Pod tolerates that for 5m, from the taint or from its own binding.
func TestAPodThatIsBoundToALostNodeIsRemovedToo(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(onNode("early", "simtest-1"))
		c.remove(node("simtest-2"))
		until(200 * time.Second)
		c.create(onNode("late", "simtest-1"), onNode("nowhere", "simtest-2"))
		until(499 * time.Second)
		equal(t, "while it is tolerated", c.view().statefulSetSync(), "early:v1! late:v1?")
		until(501 * time.Second)
		equal(t, "after that", c.view().statefulSetSync(), "early:v1! late:v1!")
	}, under(simtest.FailNode("simtest-1", 20*time.Minute).At(time.Minute)))
}
