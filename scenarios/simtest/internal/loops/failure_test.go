package loops_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func under(faults ...simtest.Fault) func(*simtest.Scenario) {
	return func(s *simtest.Scenario) { s.Faults, s.Skip = faults, []string{simtest.Converges} }
}

func fromFile(t *testing.T, text string) func(*simtest.Scenario) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "faults.yaml")
	must(os.WriteFile(name, []byte(text), 0o600))
	return func(s *simtest.Scenario) { s.File, s.Skip = name, []string{simtest.Converges} }
}

// until sleeps until a time since the trial began.
func until(d time.Duration) { sleep(time.Until(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC).Add(d))) }

func containerState(p *corev1.Pod) string {
	c := p.Status.ContainerStatuses[0]
	state := "running"
	if c.State.Waiting != nil {
		state = c.State.Waiting.Reason
	} else if c.State.Terminated != nil {
		state = fmt.Sprint("exit ", c.State.Terminated.ExitCode)
	}
	return fmt.Sprintf("%s, %s, %d restarts", p.Status.Phase, state, c.RestartCount)
}

func nodeState(n *corev1.Node) string {
	return string(n.Status.Conditions[0].Status) + " " + each(n.Spec.Taints, func(t *corev1.Taint) string { return string(t.Effect) })
}

func onNode(name, nodeName string) *corev1.Pod {
	p := pod(name)
	p.Spec.NodeName = nodeName
	return p
}

// The kubelet restarts at once, and then after 10s, 20s and 40s: at 1m, 1m10s, 1m30s and 2m10s.
func TestACrashingPodBacksOffAndRecovers(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(pod("db"))
		until(100 * time.Second)
		p := get(c, pod("db"))
		equal(t, "in the loop", containerState(p), "Running, CrashLoopBackOff, 3 restarts")
		equal(t, "its last exit", p.Status.ContainerStatuses[0].LastTerminationState.Terminated.ExitCode, 137)
		until(134 * time.Second)
		equal(t, "starting", c.view().images(), "v1?")
		until(136 * time.Second)
		equal(t, "after it", containerState(get(c, p))+", "+c.view().images(), "Running, running, 4 restarts, v1")
	}, under(simtest.CrashPod("db").At(time.Minute).For(time.Minute)))
}

func TestAPodThatIsNeverRestartedFailsWhenItCrashes(t *testing.T) {
	play(t, func(c *cluster) {
		p := pod("db")
		p.Spec.RestartPolicy, p.Spec.Containers[0].Ports = corev1.RestartPolicyNever, []corev1.ContainerPort{{ContainerPort: 5432}}
		c.create(p)
		settle()
		equal(t, "its state", containerState(get(c, p)), "Failed, exit 137, 0 restarts")
	}, under(simtest.CrashPod("default/db").At(time.Minute)))
}

func TestADeletedPodOfAStatefulSetComesBack(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(statefulSet(2))
		until(50 * time.Second)
		pods := c.follow(view.statefulSetSync)
		settle()
		equal(t, "Pods", pods(), "db-0:v1 db-1:v1 > db-0:v1 db-1:v1! > db-0:v1 > db-0:v1 db-1:v1? > db-0:v1 db-1:v1")
	}, fromFile(t, "timeline: [{at: 1m, deletePod: db-1}]"))
}

// The last heartbeat is at 1m, the grace period is 50s, and the default toleration is 5m.
func TestADeadNodeIsMarkedAndThenLosesItsPods(t *testing.T) {
	play(t, func(c *cluster) {
		patient, hasty := onNode("patient", "simtest-1"), onNode("hasty", "simtest-1")
		patient.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
		hasty.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(30))}}
		c.create(patient, hasty, onNode("usual", "simtest-1"))
		for _, step := range []struct {
			at   time.Duration
			want string
		}{
			{109 * time.Second, "True , hasty:v1 patient:v1 usual:v1"},
			{111 * time.Second, "Unknown NoExecute NoSchedule, hasty:v1? patient:v1? usual:v1?"},
			{141 * time.Second, "Unknown NoExecute NoSchedule, hasty:v1! patient:v1? usual:v1?"},
			{409 * time.Second, "Unknown NoExecute NoSchedule, hasty:v1! patient:v1? usual:v1?"},
			{659 * time.Second, "Unknown NoExecute NoSchedule, hasty:v1! patient:v1? usual:v1!"},
			{670 * time.Second, "True , patient:v1"},
		} {
			until(step.at)
			equal(t, step.at.String(), nodeState(get(c, node("simtest-1")))+", "+c.view().statefulSetSync(), step.want)
		}
		equal(t, "after the reboot", containerState(get(c, patient)), "Running, running, 1 restarts")
	}, under(simtest.FailNode("simtest-1", 10*time.Minute).At(time.Minute)))
}

func TestAPartitionedNodeKeepsItsContainersRunning(t *testing.T) {
	for name, fault := range map[string]func(*simtest.Scenario){
		"from Go":     under(simtest.Partition("db", 2*time.Minute).At(time.Minute)),
		"from a file": fromFile(t, "timeline: [{at: 1m, partition: {cut: simtest-2, from: api, for: 2m}}]"),
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(c *cluster) {
				c.create(onNode("db", "simtest-2"))
				until(2 * time.Minute)
				equal(t, "cut off", c.view().statefulSetSync(), "db:v1?")
				until(181 * time.Second)
				equal(t, "healed", c.view().statefulSetSync()+", "+containerState(get(c, pod("db"))), "db:v1, Running, running, 0 restarts")
			}, fault)
		})
	}
}

func TestADaemonStaysOnADeadNodeAndADeploymentMovesOn(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(deployment(6), &appsv1.DaemonSet{ObjectMeta: named("logs"), Spec: appsv1.DaemonSetSpec{Selector: selector("logs"), Template: template("logs")}})
		until(8 * time.Minute)
		equal(t, "the Deployment", get(c, deployment(0)).Status.AvailableReplicas, 6)
		for _, p := range c.view().pods() {
			if p.Spec.NodeName == "simtest-1" {
				equal(t, p.Name+" is evicted", p.DeletionTimestamp != nil, p.Labels["app"] == "web")
			}
		}
		status := get(c, &appsv1.DaemonSet{ObjectMeta: named("logs")}).Status
		equal(t, "daemons wanted and ready", fmt.Sprint(status.DesiredNumberScheduled, status.NumberReady), "3 2")
	}, under(simtest.FailNode("simtest-1", 10*time.Minute).At(time.Minute)))
}

// The Pod garbage collector checks every 20s, and waits 40s for a missing Node to come back.
func TestADeletedNodeLosesItsPods(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(onNode("lost", "simtest-1"), onNode("kept", "simtest-2"), onNode("unlisted", "elsewhere"))
		until(65 * time.Second)
		c.remove(node("simtest-1"))
		c.remove(node("simtest-2"))
		until(100 * time.Second)
		c.create(node("simtest-2"))
		until(119 * time.Second)
		equal(t, "in quarantine", c.view().statefulSetSync(), "kept:v1 lost:v1 unlisted:v1")
		until(121 * time.Second)
		equal(t, "after it", c.view().statefulSetSync(), "kept:v1 unlisted:v1")
	})
}

func TestRequiredAntiAffinityGivesEachPodANodeOfItsOwn(t *testing.T) {
	play(t, func(c *cluster) {
		d := deployment(5)
		d.Spec.Template.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}}},
		}}
		c.create(d)
		settle()
		equal(t, "their Nodes", each(c.view().pods(), func(p *corev1.Pod) string { return p.Spec.NodeName }), "simtest-1 simtest-2 simtest-3 simtest-4 simtest-5")
		equal(t, "available", get(c, d).Status.AvailableReplicas, 5)
	})
}

func TestAVolumeIsOnOneNodeAtATime(t *testing.T) {
	at := func(name, nodeName string) *corev1.Pod {
		p := mounting(name, "data")
		p.Spec.NodeName = nodeName
		return p
	}
	play(t, func(c *cluster) {
		c.create(claim("data"), at("first", "simtest-1"))
		until(20 * time.Second)
		c.create(at("beside", "simtest-1"), at("remote", "simtest-2"))
		until(50 * time.Second)
		equal(t, "attached to one", c.view().statefulSetSync(), "beside:v1 first:v1 remote:v1?")
		// The node dies at 1m. Its Pods are force-deleted at 2m, and the volume is detached by force 6m after that.
		until(2 * time.Minute)
		c.remove(pod("first"), force)
		c.remove(pod("beside"), force)
		until(479 * time.Second)
		equal(t, "still attached", c.view().statefulSetSync(), "remote:v1?")
		until(486 * time.Second)
		equal(t, "moved", c.view().statefulSetSync(), "remote:v1")
	}, under(simtest.FailNode("simtest-1", 20*time.Minute).At(time.Minute)))
}

func TestAMissingImageIsNeverPulled(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(pod("db"))
		settle()
		equal(t, "missing", containerState(get(c, pod("db"))), "Pending, ImagePullBackOff, 0 restarts")
		edit(c, pod("db"), func(p *corev1.Pod) { p.Spec.Containers[0].Image = "v2" })
		settle()
		equal(t, "replaced", c.view().images(), "v2")
	}, fromFile(t, "plant: {missingImages: v1}"))
}

// This is the example of proportional scaling in Kubernetes' documentation of Deployments.
func TestScalingInMidRolloutIsProportional(t *testing.T) {
	play(t, func(c *cluster) {
		d := deployment(10)
		d.Spec.Strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{MaxSurge: new(intstr.FromInt(3)), MaxUnavailable: new(intstr.FromInt(2))}
		c.create(d)
		settle()
		edit(c, d, func(d *appsv1.Deployment) { spoil(&d.Spec.Template, "bad") })
		settle()
		equal(t, "stalled", c.view().history(), "1:v1=8 2:bad=5")
		edit(c, d, func(d *appsv1.Deployment) { d.Spec.Replicas = new(int32(15)) })
		settle()
		equal(t, "scaled", c.view().history(), "1:v1=11 2:bad=7")
	})
}

var force = client.GracePeriodSeconds(0)
