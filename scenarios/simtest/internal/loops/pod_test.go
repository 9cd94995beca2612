package loops_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func TestAPodIsScheduledAndBecomesReadyAfterPodStart(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(pod("db"))
		sleep(19 * time.Second)
		p := get(c, pod("db"))
		equal(t, "its Node is there", c.has(node(p.Spec.NodeName)), true)
		equal(t, "phase", p.Status.Phase, corev1.PodPending)
		equal(t, "its container", p.Status.ContainerStatuses[0].State.Waiting.Reason, "ContainerCreating")

		sleep(2 * time.Second)
		p = get(c, pod("db"))
		equal(t, "phase", p.Status.Phase, corev1.PodRunning)
		equal(t, "conditions", each(p.Status.Conditions, func(c *corev1.PodCondition) string { return string(c.Type) + "=" + string(c.Status) }),
			"ContainersReady=True Initialized=True PodReadyToStartContainers=True PodScheduled=True Ready=True")
		equal(t, "it has an address, and a container that is ready", p.Status.PodIP != "" && p.Status.ContainerStatuses[0].Ready, true)
	}, func(s *simtest.Scenario) { s.PodStart = 20 * time.Second })
}

func TestTheSchedulerHeedsSelectorsTaintsCordonsAndGates(t *testing.T) {
	play(t, func(c *cluster) {
		gpu, plain := node("gpu"), pod("plain")
		gpu.Labels, gpu.Spec.Unschedulable = map[string]string{"has": "gpu"}, true
		gpu.Spec.Taints = []corev1.Taint{{Key: "costly", Effect: corev1.TaintEffectNoSchedule}}
		plain.Spec.NodeSelector = gpu.Labels
		tolerant := plain.DeepCopy()
		tolerant.Name, tolerant.Spec.Tolerations = "tolerant", []corev1.Toleration{{Key: "costly", Operator: corev1.TolerationOpExists}}
		gated := tolerant.DeepCopy()
		gated.Name, gated.Spec.SchedulingGates = "gated", []corev1.PodSchedulingGate{{Name: "example.com/quota"}}
		places := func() string {
			settle()
			return each(c.view().pods(), func(p *corev1.Pod) string { return p.Name + "@" + p.Spec.NodeName })
		}

		c.create(gpu, plain, tolerant, gated)
		equal(t, "cordoned", places(), "gated@ plain@ tolerant@")
		edit(c, gpu, func(n *corev1.Node) { n.Spec.Unschedulable = false })
		equal(t, "uncordoned", places(), "gated@ plain@ tolerant@gpu")
		edit(c, gated, func(p *corev1.Pod) { p.Spec.SchedulingGates = nil })
		equal(t, "ungated", places(), "gated@gpu plain@ tolerant@gpu")
	})
}

func TestAPodWaitsForTheSecretThatItNames(t *testing.T) {
	play(t, func(c *cluster) {
		p, secret := pod("db"), &corev1.Secret{ObjectMeta: named("login")}
		p.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "PASSWORD", ValueFrom: &corev1.EnvVarSource{
			SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: "login"}, Key: "password"},
		}}}
		c.create(p)
		settle()
		equal(t, "with none", get(c, p).Status.ContainerStatuses[0].State.Waiting.Reason, "CreateContainerConfigError")
		c.create(secret)
		settle()
		equal(t, "with one that lacks the key", c.view().images(), "v1?")
		edit(c, secret, func(s *corev1.Secret) { s.StringData = map[string]string{"password": "swordfish"} })
		settle()
		equal(t, "with the key", c.view().images(), "v1")
	})
}

func TestAReadinessGateHoldsAPodUnready(t *testing.T) {
	play(t, func(c *cluster) {
		p := pod("db")
		p.Spec.ReadinessGates = []corev1.PodReadinessGate{{ConditionType: "example.com/joined"}}
		c.create(p)
		settle()
		p = get(c, p)
		equal(t, "shut", condition(p, corev1.PodReady), "False ReadinessGatesNotReady")
		p.Status.Conditions = append(p.Status.Conditions, corev1.PodCondition{Type: "example.com/joined", Status: corev1.ConditionTrue})
		must(c.Status().Update(c.ctx, p))
		moment()
		equal(t, "open", condition(get(c, p), corev1.PodReady), "True")
	})
}

func TestANewImageRestartsTheContainerInPlace(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(pod("db"))
		settle()
		edit(c, pod("db"), func(p *corev1.Pod) { p.Spec.Containers[0].Image = "v2" })
		moment()
		equal(t, "restarting", c.view().images(), "v2?")
		settle()
		equal(t, "restarted", c.view().images(), "v2")
		equal(t, "restarts", get(c, pod("db")).Status.ContainerStatuses[0].RestartCount, 1)
	})
}

func TestAPodThatIsNeverRestartedEndsUnlessItLooksLikeAServer(t *testing.T) {
	play(t, func(c *cluster) {
		task, server := pod("task"), pod("server")
		task.Spec.RestartPolicy, server.Spec.RestartPolicy = corev1.RestartPolicyNever, corev1.RestartPolicyNever
		server.Spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 2379}}
		c.create(task, server)
		settle()
		equal(t, "the task", get(c, task).Status.Phase, corev1.PodSucceeded)
		equal(t, "the server", get(c, server).Status.Phase, corev1.PodRunning)
	})
}

func TestADeletedPodGoesWhenItHasStoppedOrItsGraceIsOver(t *testing.T) {
	slowStop := func(s *simtest.Scenario) { s.File = "testdata/slow-stop.yaml" }
	for _, tc := range []struct {
		name    string
		grace   int64
		options []client.DeleteOption
		lasts   time.Duration
	}{
		{"it stops in time", 30, nil, 20 * time.Second},
		{"it is killed", 5, nil, 5 * time.Second},
		{"it is forced", 30, []client.DeleteOption{client.GracePeriodSeconds(0)}, 0},
	} {
		t.Run(tc.name, func(t *testing.T) {
			play(t, func(c *cluster) {
				p := pod("db")
				p.Spec.TerminationGracePeriodSeconds = &tc.grace
				c.create(p)
				settle()
				start := time.Now()
				for c.remove(p, tc.options...); c.has(p); sleep(100 * time.Millisecond) {
					equal(t, "its deadline", get(c, p).DeletionTimestamp.Sub(start), time.Duration(tc.grace)*time.Second)
				}
				equal(t, "it lasts", time.Since(start).Round(time.Second), tc.lasts)
			}, slowStop)
		})
	}
}

func TestAFinalizerKeepsAPodThatHasStopped(t *testing.T) {
	play(t, func(c *cluster) {
		p := pod("db")
		p.Finalizers = []string{"example.com/drain"}
		c.create(p)
		settle()
		c.remove(p)
		settle()
		equal(t, "ready", ready(get(c, p)), false)
		edit(c, p, func(p *corev1.Pod) { p.Finalizers = nil })
		equal(t, "it is there", c.has(p), false)
	})
}

func TestAStatusThatAStepWritesStandsAndItsOwnerAnswers(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(statefulSet(2))
		settle()
		sick := get(c, pod("db-1"))
		sick.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}}
		must(c.Status().Update(c.ctx, sick))
		settle()
		equal(t, "ready", get(c, statefulSet(0)).Status.ReadyReplicas, 1)
		c.end(sick, corev1.PodFailed)
		settle()
		equal(t, "a failed Pod is replaced", c.view().statefulSetSync(), "db-0:v1 db-1:v1")
	})
}
