package loops_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

func deployment(replicas int32) *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: named("web"), Spec: appsv1.DeploymentSpec{Replicas: &replicas, Selector: selector("web"), Template: template("web")}}
}

func (c *cluster) deploy(image string) {
	edit(c, deployment(0), func(d *appsv1.Deployment) { d.Spec.Template.Spec.Containers[0].Image = image })
}

// history has the revision, image and size of each ReplicaSet.
func (v view) history() string {
	return each(v.replicaSets(), func(set *appsv1.ReplicaSet) string {
		return fmt.Sprintf("%s:%s=%d", set.Annotations["deployment.kubernetes.io/revision"], set.Spec.Template.Spec.Containers[0].Image, *set.Spec.Replicas)
	})
}

func (c *cluster) rollout() string {
	s := get(c, deployment(0)).Status
	return fmt.Sprintf("%d Pods, %d updated, %d ready, %d available: %s", s.Replicas, s.UpdatedReplicas, s.ReadyReplicas, s.AvailableReplicas,
		each(s.Conditions, func(c *appsv1.DeploymentCondition) string { return c.Reason }))
}

func TestADeploymentMakesItsPodsAndReportsThem(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(deployment(3))
		moment()
		equal(t, "starting", c.rollout(), "3 Pods, 3 updated, 0 ready, 0 available: MinimumReplicasUnavailable ReplicaSetUpdated")
		settle()
		equal(t, "started", c.rollout(), "3 Pods, 3 updated, 3 ready, 3 available: MinimumReplicasAvailable NewReplicaSetAvailable")
		d := get(c, deployment(0))
		equal(t, "generation", d.Generation, 1)
		equal(t, "observed generation", d.Status.ObservedGeneration, 1)

		c.remove(&c.view().pods()[0])
		moment()
		equal(t, "a Pod is replaced before it has gone", c.view().images(), "v1 v1 v1! v1?")
		edit(c, d, func(d *appsv1.Deployment) { d.Spec.Replicas = new(int32(2)) })
		moment()
		equal(t, "the unready one is the first to go", c.view().images(), "v1 v1 v1! v1!")
		equal(t, "scaling is no revision", c.view().history(), "1:v1=2")

		c.remove(d)
		settle()
		equal(t, "what is left", c.view().history()+c.view().images(), "")
	})
}

// A percentage rounds up for the surge, and down for the unavailable. A sound rollout uses all that both allow.
func TestARollingUpdateKeepsWithinItsLimits(t *testing.T) {
	for _, tc := range []struct {
		replicas           int32
		surge, unavailable string
		most, leastReady   int
	}{
		{1, "25%", "25%", 2, 1},
		{3, "25%", "25%", 4, 3},
		{4, "25%", "25%", 5, 3},
		{10, "25%", "25%", 13, 8},
		{10, "3", "2", 13, 8},
		{4, "0", "1", 4, 3},
		{4, "100%", "0", 8, 4},
		{4, "0", "100%", 4, 0},
		{3, "0", "10%", 3, 2}, // both round to nothing, so one may be unavailable
	} {
		t.Run(fmt.Sprintf("%d with surge %s and unavailable %s", tc.replicas, tc.surge, tc.unavailable), func(t *testing.T) {
			play(t, func(c *cluster) {
				d := deployment(tc.replicas)
				d.Spec.Strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{MaxSurge: new(intstr.Parse(tc.surge)), MaxUnavailable: new(intstr.Parse(tc.unavailable))}
				c.create(d)
				settle()
				most, leastReady := 0, int(tc.replicas)
				c.watchers = append(c.watchers, func(v view) {
					images := v.images()
					live := strings.Count(images, "v") - strings.Count(images, "!")
					most, leastReady = max(most, live), min(leastReady, live-strings.Count(images, "?"))
				})
				c.deploy("v2")
				settle()
				equal(t, "the most Pods", most, tc.most)
				equal(t, "the fewest ready", leastReady, tc.leastReady)
				equal(t, "sets", c.view().history(), fmt.Sprintf("1:v1=0 2:v2=%d", tc.replicas))
				equal(t, "Pods", c.view().images()+" ", strings.Repeat("v2 ", int(tc.replicas)))
			})
		})
	}
}

func TestRecreateWaitsForTheOldPodsToGo(t *testing.T) {
	play(t, func(c *cluster) {
		d := deployment(1)
		d.Spec.Strategy.Type = appsv1.RecreateDeploymentStrategyType
		c.create(d)
		settle()
		pods := c.follow(view.images)
		c.deploy("v2")
		settle()
		equal(t, "Pods", pods(), "v1 > v1! >  > v2? > v2")
	})
}

func TestABadRolloutStallsMissesItsDeadlineAndIsRolledBack(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(deployment(3))
		settle()
		edit(c, deployment(0), func(d *appsv1.Deployment) { spoil(&d.Spec.Template, "bad") })
		sleep(599 * time.Second)
		equal(t, "within the deadline", c.rollout(), "4 Pods, 1 updated, 3 ready, 3 available: MinimumReplicasAvailable ReplicaSetUpdated")
		sleep(3 * time.Second)
		equal(t, "past it", c.rollout(), "4 Pods, 1 updated, 3 ready, 3 available: MinimumReplicasAvailable ProgressDeadlineExceeded")

		edit(c, deployment(0), func(d *appsv1.Deployment) { d.Spec.Template = template("web") })
		settle()
		equal(t, "the first set is used again", c.view().history(), "2:bad=0 3:v1=3")
		equal(t, "rolled back", c.rollout(), "3 Pods, 3 updated, 3 ready, 3 available: MinimumReplicasAvailable NewReplicaSetAvailable")
	})
}

func TestAPausedDeploymentScalesAndDoesNotRoll(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(deployment(1))
		settle()
		edit(c, deployment(0), func(d *appsv1.Deployment) { d.Spec.Paused, d.Spec.Replicas = true, new(int32(2)) })
		c.deploy("v2")
		settle()
		equal(t, "paused", c.rollout(), "2 Pods, 0 updated, 2 ready, 2 available: DeploymentPaused MinimumReplicasAvailable")
		edit(c, deployment(0), func(d *appsv1.Deployment) { d.Spec.Paused = false })
		settle()
		equal(t, "resumed", c.view().images(), "v2 v2")
	})
}

func TestAPodIsAvailableOnlyAfterMinReadySeconds(t *testing.T) {
	play(t, func(c *cluster) {
		d := deployment(1)
		d.Spec.MinReadySeconds = 30
		c.create(d)
		sleep(34 * time.Second)
		equal(t, "ready for 29s", c.rollout(), "1 Pods, 1 updated, 1 ready, 0 available: MinimumReplicasUnavailable ReplicaSetUpdated")
		sleep(2 * time.Second)
		equal(t, "ready for 31s", get(c, d).Status.AvailableReplicas, 1)
	})
}

func TestOldReplicaSetsAreKeptUpToTheLimit(t *testing.T) {
	play(t, func(c *cluster) {
		d := deployment(1)
		d.Spec.RevisionHistoryLimit = new(int32(1))
		c.create(d)
		for _, image := range []string{"v2", "v3", "v4"} {
			settle()
			c.deploy(image)
		}
		settle()
		equal(t, "sets", c.view().history(), "3:v3=0 4:v4=1")
	})
}

func TestAReplicaSetAdoptsWhatItSelectsAndReleasesTheRest(t *testing.T) {
	play(t, func(c *cluster) {
		stray := pod("stray")
		stray.Labels = map[string]string{"app": "web"}
		c.create(stray, &appsv1.ReplicaSet{ObjectMeta: named("web"), Spec: appsv1.ReplicaSetSpec{Selector: selector("web"), Template: template("web")}})
		settle()
		equal(t, "Pods", c.view().statefulSetSync(), "stray:v1")
		equal(t, "its owners", len(get(c, stray).OwnerReferences), 1)

		edit(c, stray, func(p *corev1.Pod) { p.Labels["app"] = "quarantine" })
		settle()
		equal(t, "Pods", c.view().images(), "v1 v1")
		equal(t, "its owners", len(get(c, stray).OwnerReferences), 0)
	})
}
