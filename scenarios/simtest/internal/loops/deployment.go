package loops

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/loopsim/loopsim/controllers/workload/rollout"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

const (
	revisionKey = string(api.Revision)
	sizedForKey = string(api.SizedFor)
	ceilingKey  = string(api.Ceiling)
	historyKey  = revisionKey + "-history"
	hashKey     = appsv1.DefaultDeploymentUniqueLabelKey
)

// deployments keeps a ReplicaSet for each template that a Deployment has had, and moves its replicas to the latest.
type deployments struct{ loop }

// deploymentSync is one sync of a Deployment.
type deploymentSync struct {
	workload
	*appsv1.Deployment
	// latest is the ReplicaSet with the Deployment's template, and is nil until it is created. old are the other
	// ReplicaSets, in order of revision.
	latest *appsv1.ReplicaSet
	old    []*appsv1.ReplicaSet
	// limits holds the replica count and the rollout's bounds, without any ReplicaSets.
	limits rollout.Deployment
	// revisionBefore is the Deployment's revision when the sync began.
	revisionBefore int
}

func (d *deployments) changed(e kube.Event) {
	d.wakeWorkloads(e, deploymentKind, replicaSetKind)
	if about(e, podKind) && e.Object.Terminating() {
		d.unpark()
	}
}

func (d *deployments) sync(o *kube.Object) {
	r := d.observe(o)
	switch {
	case o.Terminating():
	case r.Spec.Paused:
		r.scale()
		r.pruneHistory()
	case r.view().Rescaled():
		r.scale()
		d.wake(o)
	case r.Spec.Strategy.RollingUpdate != nil:
		r.ensureLatest()
		r.roll()
	default:
		d.recreate(r)
	}
	d.report(r)
}

func (d *deployments) recreate(r *deploymentSync) {
	r.emptyOld()
	if !r.oldPodsGone() {
		d.park(r.object)
		return
	}
	r.ensureLatest()
	r.resize(r.latest, r.limits.Replicas)
}

func (d *deployments) observe(o *kube.Object) *deploymentSync {
	deployment := d.Object(o).(*appsv1.Deployment)
	r := &deploymentSync{workload: d.workload(o, deployment, deployment.Spec.Selector), Deployment: deployment, revisionBefore: annotation(deployment, revisionKey)}
	hash := templateHash(&r.Spec.Template)
	for _, child := range r.claimChildren(replicaSetKind) {
		if set := d.Object(child).(*appsv1.ReplicaSet); set.Labels[hashKey] == hash {
			r.latest = set
		} else {
			r.old = append(r.old, set)
		}
	}
	slices.SortStableFunc(r.old, func(a, b *appsv1.ReplicaSet) int { return cmp.Compare(revision(a), revision(b)) })
	r.limits.Replicas = int(*r.Spec.Replicas)
	if limits := r.Spec.Strategy.RollingUpdate; limits != nil {
		strategy := api.Strategy{MaxSurge: allowance(limits.MaxSurge), MaxUnavailable: allowance(limits.MaxUnavailable)}
		r.limits.Surge, r.limits.Unavailable = strategy.Bounds(r.limits.Replicas)
	}
	return r
}

func allowance(amount *intstr.IntOrString) api.Allowance {
	return api.Allowance{N: int(scaledCount(amount, 100, false)), Percent: amount != nil && amount.Type == intstr.String}
}

// view returns the Deployment with its sets, in the order of [deploymentSync.sets].
func (r *deploymentSync) view() rollout.Deployment {
	d := r.limits
	for _, set := range r.sets() {
		view := rollout.Set{
			Replicas: int(*set.Spec.Replicas), Available: int(set.Status.AvailableReplicas), New: set == r.latest,
			SizedFor: annotation(set, sizedForKey), Ceiling: annotation(set, ceilingKey),
		}
		if _, sized := set.Annotations[sizedForKey]; !sized { // it was adopted
			view.SizedFor, view.Ceiling = d.Replicas, int(r.Status.Replicas)
		}
		d.Sets = append(d.Sets, view)
	}
	return d
}

// scaledCount returns a count, or a percentage of a total.
func scaledCount(amount *intstr.IntOrString, total int32, roundUp bool) int32 {
	n, _ := intstr.GetScaledValueFromIntOrPercent(amount, int(total), roundUp) // one that is neither counts as 0
	return int32(n)
}

// annotation returns the value of a numeric annotation, or zero.
func annotation(obj metav1.Object, key string) int {
	n, _ := strconv.Atoi(obj.GetAnnotations()[key]) // one that is missing counts as 0
	return n
}

func revision(set *appsv1.ReplicaSet) int { return annotation(set, revisionKey) }

// ensureLatest gives the template a ReplicaSet with the highest revision: a new one, or an old one that is rolled back to.
func (r *deploymentSync) ensureLatest() {
	next := 1
	if len(r.old) > 0 {
		next += revision(r.old[len(r.old)-1])
	}
	if r.latest == nil {
		hash, template := templateHash(&r.Spec.Template), r.Spec.Template.DeepCopy()
		metav1.SetMetaDataLabel(&template.ObjectMeta, hashKey, hash)
		r.latest = &appsv1.ReplicaSet{
			ObjectMeta: r.meta(r.Name+"-"+hash, template.Labels),
			Spec:       appsv1.ReplicaSetSpec{Replicas: new(int32(0)), Selector: metav1.CloneSelectorAndAddLabel(r.Spec.Selector, hashKey, hash), Template: *template},
		}
	}
	if had := revision(r.latest); had > 0 && had < next {
		r.latest.Annotations[historyKey] = strings.TrimPrefix(r.latest.Annotations[historyKey]+","+strconv.Itoa(had), ",")
	}
	next = max(next, revision(r.latest))
	metav1.SetMetaDataAnnotation(&r.ObjectMeta, revisionKey, strconv.Itoa(next))
	for key, value := range r.Annotations {
		if key != corev1.LastAppliedConfigAnnotation {
			metav1.SetMetaDataAnnotation(&r.latest.ObjectMeta, key, value)
		}
	}
	r.latest.Spec.MinReadySeconds = r.Spec.MinReadySeconds
}

// roll takes one step of a rolling update. A ReplicaSet that is not stored yet gets its initial size.
func (r *deploymentSync) roll() {
	if r.latest.UID == "" {
		r.resize(r.latest, r.view().NewSize(0))
		return
	}
	r.resize(r.latest, int(*r.latest.Spec.Replicas)) // its revision or annotations may have changed
	r.apply(r.view().Roll())
}

// scale resizes the ReplicaSets to match spec.replicas. It does not start a rollout.
func (r *deploymentSync) scale() {
	steps := r.view().Scale()
	if n := len(r.sets()); len(steps) == 0 && n > 0 {
		steps = []rollout.Resize{{Set: n - 1, Size: r.limits.Replicas}}
	}
	r.apply(steps)
}

func (r *deploymentSync) apply(steps []rollout.Resize) {
	sets := r.sets()
	for _, step := range steps {
		r.resize(sets[step.Set], step.Size)
	}
}

func (r *deploymentSync) emptyOld() {
	for _, set := range r.old {
		if *set.Spec.Replicas > 0 {
			r.resize(set, 0)
		}
	}
}

func (r *deploymentSync) oldPodsGone() bool {
	return !slices.ContainsFunc(r.old, func(set *appsv1.ReplicaSet) bool {
		pods := r.list(podKind, kube.OwnedBy(r.get(replicaSetKind, set.Namespace, set.Name).Meta))
		return slices.ContainsFunc(pods, func(pod *kube.Object) bool { return !finished(pod) })
	})
}

func (r *deploymentSync) sets() []*appsv1.ReplicaSet {
	if r.latest == nil {
		return r.old
	}
	return append(slices.Clip(r.old), r.latest)
}

// resize creates or updates a ReplicaSet with the given size.
func (r *deploymentSync) resize(set *appsv1.ReplicaSet, replicas int) {
	size := int32(replicas)
	set.Spec.Replicas = &size
	metav1.SetMetaDataAnnotation(&set.ObjectMeta, sizedForKey, strconv.Itoa(r.limits.Replicas))
	metav1.SetMetaDataAnnotation(&set.ObjectMeta, ceilingKey, strconv.Itoa(r.limits.Replicas+r.limits.Surge))
	if set.UID == "" {
		r.create(set)
		return
	}
	stored := r.get(replicaSetKind, set.Namespace, set.Name)
	if was := &apiserver.Spec[*appsv1.ReplicaSet](stored).Spec; *was.Replicas != size || was.MinReadySeconds != set.Spec.MinReadySeconds || !maps.Equal(stored.Annotations, set.Annotations) {
		r.write(set, kube.Main)
	}
}

// pruneHistory deletes the empty sets that are beyond the limit of history.
func (r *deploymentSync) pruneHistory() {
	for _, set := range r.old[:max(0, len(r.old)-max(0, int(*r.Spec.RevisionHistoryLimit)))] {
		if *set.Spec.Replicas == 0 {
			r.remove(r.get(replicaSetKind, set.Namespace, set.Name))
		}
	}
}
