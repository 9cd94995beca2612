package loops_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func daemonSet() *appsv1.DaemonSet {
	return &appsv1.DaemonSet{ObjectMeta: named("agent"), Spec: appsv1.DaemonSetSpec{Selector: selector("agent"), Template: template("agent")}}
}

func everything() []client.Object {
	return []client.Object{deployment(4), statefulSet(3), daemonSet(), job()}
}

func TestADaemonSetFollowsTheNodesAndUpdatesOneAtATime(t *testing.T) {
	play(t, func(c *cluster) {
		places := func() string {
			settle()
			return each(c.view().pods(), func(p *corev1.Pod) string { return p.Spec.NodeName + ":" + image(p) })
		}
		c.create(daemonSet())
		equal(t, "at first", places(), "simtest-1:v1 simtest-2:v1 simtest-3:v1")
		c.create(node("new"))
		c.remove(node("simtest-2"))
		equal(t, "with other Nodes", places(), "new:v1 simtest-1:v1 simtest-3:v1")

		leastReady := 3
		c.watchers = append(c.watchers, func(v view) {
			leastReady = min(leastReady, strings.Count(v.images()+" ", "v1 ")+strings.Count(v.images()+" ", "v2 "))
		})
		edit(c, daemonSet(), func(d *appsv1.DaemonSet) { d.Spec.Template.Spec.Containers[0].Image = "v2" })
		equal(t, "updated", places(), "new:v2 simtest-1:v2 simtest-3:v2")
		equal(t, "the fewest ready", leastReady, 2)
		s := get(c, daemonSet()).Status
		equal(t, "desired, updated and available", fmt.Sprint(s.DesiredNumberScheduled, s.UpdatedNumberScheduled, s.NumberAvailable), "3 3 3")
	})
}

func TestALoadBalancerGetsAnAddressUnlessItNamesAClass(t *testing.T) {
	play(t, func(c *cluster) {
		public := &corev1.Service{ObjectMeta: named("public"), Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 443}}}}
		other := public.DeepCopy()
		other.Name, other.Spec.LoadBalancerClass = "other", new("example.com/own")
		c.create(public, other)
		settle()
		equal(t, "addresses", len(get(c, public).Status.LoadBalancer.Ingress), 1)
		equal(t, "addresses, with a class", len(get(c, other).Status.LoadBalancer.Ingress), 0)
	})
}

func TestADeletedNamespaceIsEmptiedAndWaitsForFinalizers(t *testing.T) {
	play(t, func(c *cluster) {
		home := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "team"}}
		held, neighbour := &corev1.ConfigMap{ObjectMeta: named("held")}, pod("neighbour")
		held.Finalizers, neighbour.Namespace = []string{"example.com/hold"}, "other"
		late := pod("late")
		held.Namespace, late.Namespace = home.Name, home.Name
		c.create(home, held, neighbour)
		for _, obj := range everything() {
			obj.SetNamespace(home.Name)
			c.create(obj)
		}
		settle()
		c.remove(home)
		settle()
		equal(t, "phase", get(c, home).Status.Phase, corev1.NamespaceTerminating)
		equal(t, "what is left", c.view().statefulSetSync()+c.view().history()+c.view().disks()+c.view().phases(), "neighbour:v1")
		equal(t, "a new object is refused", apierrors.HasStatusCause(c.Create(c.ctx, late), corev1.NamespaceTerminatingCause), true)
		edit(c, held, func(m *corev1.ConfigMap) { m.Finalizers = nil })
		moment()
		equal(t, "it is there", c.has(home), false)
	})
}

func TestWithAPIOnlyNothingAnswers(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(append(everything(), pod("bare"), claim("data"))...)
		settle()
		equal(t, "all there is", c.view().statefulSetSync()+" "+c.view().disks()+c.view().history(), "bare:v1? data:Pending=0")
	}, func(s *simtest.Scenario) { s.APIOnly = true })
}

func TestTheLoopsWaitOutAnOutage(t *testing.T) {
	play(t, func(c *cluster) {
		start := time.Now()
		c.create(deployment(1))
		settle()
		equal(t, "Pods", c.view().images(), "v1")
		equal(t, "it is known to run when the outage ends", c.view().pods()[0].Status.ContainerStatuses[0].State.Running.StartedAt.Sub(start), time.Minute)
	}, func(s *simtest.Scenario) {
		s.Faults, s.Skip = []simtest.Fault{simtest.Outage(59 * time.Second).At(time.Second)}, []string{simtest.Converges}
	})
}

func TestAClusterAtRestWritesNothing(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(everything()...)
		settle()
		writes := 0
		c.watchers = append(c.watchers, func(view) { writes++ })
		sleep(50 * time.Minute)
		equal(t, "writes", writes, 0)
	})
}

func TestOneSeedGivesOneHistory(t *testing.T) {
	history := func(seed uint64) (all string) {
		play(t, func(c *cluster) {
			pods := c.follow(func(v view) string {
				return each(v.pods(), func(p *corev1.Pod) string {
					return fmt.Sprint(p.Name, p.ResourceVersion, p.Spec.NodeName, p.Status.StartTime)
				})
			})
			c.create(everything()...)
			sleep(8 * time.Second)
			c.deploy("v2")
			c.upgrade()
			settle()
			all = pods()
		}, func(s *simtest.Scenario) { s.Seed = seed })
		return all
	}
	first := history(1)
	for range 5 {
		equal(t, "the same seed gives the same", history(1) == first, true)
	}
	equal(t, "another gives the same", history(2) == first, false)
}
