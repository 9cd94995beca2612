//go:build fidelity

package eviction

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// budgetCase has three running Pods, db-0 to db-2, and db-3, which is Pending. Their controller wants three.
type budgetCase struct {
	name    string
	budgets []api.BudgetSpec
	// unready is how many of the running Pods are not ready, from db-0 on.
	unready int
	evict   []int
	// want has the HTTP status of each eviction, and the first budget's status after it: current/desired/allowed.
	want string
}

func atLeast(n int) api.BudgetSpec {
	return api.BudgetSpec{MinAvailable: n, MaxUnavailable: api.NoLimit}
}

func atMost(n int) api.BudgetSpec { return api.BudgetSpec{MaxUnavailable: n} }

var budgetCases = []budgetCase{
	{"minAvailable", []api.BudgetSpec{atLeast(2)}, 0, []int{0, 1}, "201 2/2/0, 429 2/2/0"},
	{"maxUnavailable", []api.BudgetSpec{atMost(2)}, 0, []int{0, 1, 2}, "201 2/1/1, 201 1/1/0, 429 1/1/0"},
	{"no disruption", []api.BudgetSpec{atMost(0)}, 0, []int{0}, "429 3/3/0"},
	{"a terminating Pod", []api.BudgetSpec{atLeast(2)}, 0, []int{0, 0}, "201 2/2/0, 201 2/2/0"},
	{"a Pending Pod", []api.BudgetSpec{atLeast(4)}, 0, []int{3, 0}, "201 3/4/0, 429 3/4/0"},
	{"an unready Pod, in a budget that is met", []api.BudgetSpec{atLeast(2)}, 1, []int{1, 0}, "429 2/2/0, 201 2/2/0"},
	{"an unready Pod, in one that is not", []api.BudgetSpec{atLeast(2)}, 2, []int{0}, "429 1/2/0"},
	{"AlwaysAllow", []api.BudgetSpec{{MinAvailable: 2, MaxUnavailable: api.NoLimit, AlwaysEvictUnhealthy: true}}, 2, []int{0, 2}, "201 1/2/0, 429 1/2/0"},
	{"no Pod is needed, and none is ready", []api.BudgetSpec{atLeast(0)}, 3, []int{0}, "429 0/0/0"},
	{"two budgets", []api.BudgetSpec{atLeast(1), atLeast(1)}, 0, []int{0, 3}, "500 3/1/2, 201 3/1/2"},
}

func TestEvictionUnderABudget(t *testing.T) {
	c := cluster.Start(t, cluster.Options{Controllers: []string{"disruption-controller"}})
	for _, b := range budgetCases {
		t.Run(b.name, func(t *testing.T) {
			if got := b.inModel(t); got != b.want {
				t.Errorf("in the model: got %s, want %s", got, b.want)
			}
			if got := b.inCluster(t, c); got != b.want {
				t.Errorf("in the real cluster: got %s, want %s", got, b.want)
			}
		})
	}
}

const evictionScript = `
def reconcile(ctx, key):
  if ctx.memory.get("done"):
    return None
  ctx.memory["done"] = True
  ctx.sleep(60)
  cluster, _ = ctx.get("PostgresCluster", key)
  ctx.create(ctx.new("Pod", cluster, "db-3"))
  for i, (least, most, always) in enumerate(BUDGETS):
    budget = ctx.new("PodDisruptionBudget", cluster, "budget-%d" % i)
    budget.spec.minAvailable, budget.spec.maxUnavailable, budget.spec.alwaysEvictUnhealthy = least, most, always == "true"
    ctx.create(budget)
  for n in EVICT:
    err = ctx.evict(ctx.get("Pod", "db-%d" % n, live = True)[0])
    code = {"None": 201, "TooManyRequests": 429, "InternalError": 500}[str(err).split(":")[0]]
    s = ctx.get("PodDisruptionBudget", "budget-0", live = True)[0].status
    print("%d %d/%d/%d" % (code, s.currentHealthy, s.desiredHealthy, s.disruptionsAllowed))
`

func (b budgetCase) inModel(t *testing.T) string {
	var budgets, evict, timeline strings.Builder
	for _, budget := range b.budgets {
		fmt.Fprintf(&budgets, `(%d, %d, "%t"), `, budget.MinAvailable, budget.MaxUnavailable, budget.AlwaysEvictUnhealthy)
	}
	for _, n := range b.evict {
		fmt.Fprintf(&evict, "%d, ", n)
	}
	for n := range b.unready {
		fmt.Fprintf(&timeline, "{at: 1s, crashPod: {target: db-%d, for: 1h}}, ", n)
	}
	text := fmt.Sprintf("{duration: 2m, cluster: {replicas: 3}, plant: {nodes: 3, maintenance: {}}, timeline: [%s]}", &timeline)
	script := fmt.Sprintf("BUDGETS = [%s]\nEVICT = [%s]\n%s", &budgets, &evict, evictionScript)
	scenario, err := spec.Parse("budget.yaml", []byte(text), spec.Options{With: []spec.Script{{File: "evict.star", Data: []byte(script)}}})
	must(t, err)
	var answers []string
	for _, e := range lab.Run(scenario, record.Full).Lanes[0].Events {
		if answer, logged := strings.CutPrefix(e.Text, "logs: "); logged {
			answers = append(answers, answer)
		}
	}
	return strings.Join(answers, ", ")
}

func (b budgetCase) inCluster(t *testing.T, c *cluster.Cluster) string {
	namespace := c.Namespace(t)
	pods := b.createPods(t, c, namespace)
	for i, spec := range b.budgets {
		budget := &policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("budget-", i)}}
		budget.Spec.Selector = &metav1.LabelSelector{MatchLabels: pods[0].Labels}
		if spec.MaxUnavailable == api.NoLimit {
			budget.Spec.MinAvailable = new(intstr.FromInt(spec.MinAvailable))
		} else {
			budget.Spec.MaxUnavailable = new(intstr.FromInt(spec.MaxUnavailable))
		}
		if spec.AlwaysEvictUnhealthy {
			budget.Spec.UnhealthyPodEvictionPolicy = new(policyv1.AlwaysAllow)
		}
		must(t, c.Client.Create(t.Context(), budget))
	}
	settledBudget(t, c, namespace)
	var answers []string
	for _, n := range b.evict {
		code := int32(201)
		if err := c.Client.SubResource("eviction").Create(t.Context(), pods[n], new(policyv1.Eviction)); err != nil {
			refusal, ok := errors.AsType[*apierrors.StatusError](err)
			if !ok {
				t.Fatal(err)
			}
			code = refusal.Status().Code
		}
		s := settledBudget(t, c, namespace)
		answers = append(answers, fmt.Sprintf("%d %d/%d/%d", code, s.CurrentHealthy, s.DesiredHealthy, s.DisruptionsAllowed))
	}
	return strings.Join(answers, ", ")
}

// createPods creates the Pods, and a ReplicaSet that owns them. No controller acts on that set.
func (b budgetCase) createPods(t *testing.T, c *cluster.Cluster, namespace string) (pods []*corev1.Pod) {
	template := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"cluster": "db"}},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "db", Image: "db:1"}}},
	}
	set := &appsv1.ReplicaSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "db"},
		Spec:       appsv1.ReplicaSetSpec{Replicas: new(int32(3)), Selector: &metav1.LabelSelector{MatchLabels: template.Labels}, Template: template},
	}
	must(t, c.Client.Create(t.Context(), set))
	for n := range 4 {
		own := template.DeepCopy()
		pod := &corev1.Pod{ObjectMeta: own.ObjectMeta, Spec: own.Spec}
		pod.Namespace, pod.Name = namespace, fmt.Sprint("db-", n)
		pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))}
		if n < 3 {
			pod.Spec.NodeName = nodes[n]
		}
		must(t, c.Client.Create(t.Context(), pod))
		if n < 3 {
			pod.Status.Phase, pod.Status.Conditions = corev1.PodRunning, []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
			if n < b.unready {
				pod.Status.Conditions[0].Status = corev1.ConditionFalse
			}
			must(t, c.Client.Status().Update(t.Context(), pod))
		}
		pods = append(pods, pod)
	}
	return pods
}

// settledBudget returns the first budget's status, once the disruption controller has seen every Pod as it now is.
func settledBudget(t *testing.T, c *cluster.Cluster, namespace string) policyv1.PodDisruptionBudgetStatus {
	var pods corev1.PodList
	must(t, c.Client.List(t.Context(), &pods, client.InNamespace(namespace)))
	var ready int32
	for _, pod := range pods.Items {
		for _, condition := range pod.Status.Conditions {
			if condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue && pod.DeletionTimestamp == nil {
				ready++
			}
		}
	}
	var status policyv1.PodDisruptionBudgetStatus
	must(t, wait.PollUntilContextTimeout(t.Context(), cluster.PollPeriod, cluster.Patience, true, func(ctx context.Context) (bool, error) {
		var budget policyv1.PodDisruptionBudget
		err := c.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "budget-0"}, &budget)
		status = budget.Status
		return status.ObservedGeneration == budget.Generation && status.ExpectedPods >= 3 && status.CurrentHealthy == ready && len(status.DisruptedPods) == 0, err
	}))
	return status
}
