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

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

const (
	revisionKey = "deployment.kubernetes.io/revision"
	historyKey  = revisionKey + "-history"
	hashKey     = appsv1.DefaultDeploymentUniqueLabelKey
)

// deployments keeps a ReplicaSet for each template that a Deployment has had, and moves its replicas to the latest.
type deployments struct{ loop }

// rollout is one sync of a Deployment.
type rollout struct {
	family
	*appsv1.Deployment
	// latest has its template, and is nil until it is made. old are the others, in order of revision.
	latest *appsv1.ReplicaSet
	old    []*appsv1.ReplicaSet
	// There may be surge more Pods than are wanted, and must be floor that are available.
	want, surge, floor int32
	// moved means that this sync has made or resized a ReplicaSet.
	moved bool
}

func (d *deployments) changed(e kube.Event) {
	if d.wakeFamily(e, deploymentKind, replicaSetKind); about(e, podKind) && e.Object.Terminating() {
		d.unpark()
	}
}

func (d *deployments) sync(o *kube.Object) {
	r := d.observe(o)
	switch {
	case o.Terminating():
	case r.Spec.Paused:
		r.hold()
		r.forget()
	case r.Spec.Strategy.RollingUpdate != nil:
		r.advance()
		r.roll()
	case r.clear():
		r.advance()
		r.resize(r.latest, r.want)
	default:
		d.park(o)
	}
	d.report(r)
}

func (d *deployments) observe(o *kube.Object) *rollout {
	deployment := d.Object(o).(*appsv1.Deployment)
	r := &rollout{family: d.family(o, deployment, deployment.Spec.Selector), Deployment: deployment, want: *deployment.Spec.Replicas}
	hash := fingerprint(&r.Spec.Template)
	for _, child := range r.gather(replicaSetKind) {
		if set := d.Object(child).(*appsv1.ReplicaSet); set.Labels[hashKey] == hash {
			r.latest = set
		} else {
			r.old = append(r.old, set)
		}
	}
	slices.SortStableFunc(r.old, func(a, b *appsv1.ReplicaSet) int { return cmp.Compare(revision(a), revision(b)) })
	r.floor = r.want
	if limits := r.Spec.Strategy.RollingUpdate; limits != nil {
		r.surge = share(limits.MaxSurge, r.want, true)
		unavailable := max(share(limits.MaxUnavailable, r.want, false), count(r.surge == 0)) // or rounding could leave no way to move
		r.floor = max(0, r.want-unavailable)
	}
	return r
}

// share returns a count, or a percentage of a total.
func share(amount *intstr.IntOrString, total int32, roundUp bool) int32 {
	n, _ := intstr.GetScaledValueFromIntOrPercent(amount, int(total), roundUp) // one that is neither counts as 0
	return int32(n)
}

func revision(set *appsv1.ReplicaSet) int {
	n, _ := strconv.Atoi(set.Annotations[revisionKey]) // one that has none comes first
	return n
}

// advance gives the template a ReplicaSet with the highest revision: a new one, or an old one that is rolled back to.
func (r *rollout) advance() {
	next := 1
	if len(r.old) > 0 {
		next += revision(r.old[len(r.old)-1])
	}
	if r.latest == nil {
		hash, template := fingerprint(&r.Spec.Template), r.Spec.Template.DeepCopy()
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

// roll grows the latest set as far as the surge allows, and shrinks the old ones as far as the floor does.
func (r *rollout) roll() {
	room := r.want + r.surge
	for _, set := range r.sets() {
		room -= max(*set.Spec.Replicas, set.Status.Replicas)
	}
	r.resize(r.latest, min(r.want, *r.latest.Spec.Replicas+max(0, room)))

	// Old Pods that are not available go first. They cost nothing, but may be about to
	// be: without a limit, a bad template would take the last hope of a service with it.
	spare, hoped := serving(r.latest)-r.floor, serving(r.latest)-r.floor
	for _, set := range r.old {
		spare, hoped = spare+serving(set), hoped+*set.Spec.Replicas
	}
	for _, set := range r.old {
		if cut := min(hoped, *set.Spec.Replicas-serving(set)); cut > 0 {
			r.resize(set, *set.Spec.Replicas-cut)
			hoped -= cut
		}
	}
	for _, set := range r.old {
		if cut := min(spare, *set.Spec.Replicas); cut > 0 {
			r.resize(set, *set.Spec.Replicas-cut)
			spare -= cut
		}
	}
}

// serving counts a set's available Pods, without those that it has been told to delete.
func serving(set *appsv1.ReplicaSet) int32 {
	return min(*set.Spec.Replicas, set.Status.AvailableReplicas)
}

// clear empties the old sets, and reports whether their Pods have all stopped.
func (r *rollout) clear() bool {
	stopped := true
	for _, set := range r.old {
		if *set.Spec.Replicas > 0 {
			r.resize(set, 0)
		}
		pods := r.list(podKind, kube.OwnedBy(r.get(replicaSetKind, set.Namespace, set.Name).Meta))
		stopped = stopped && !slices.ContainsFunc(pods, func(pod *kube.Object) bool { return !finished(pod) })
	}
	return stopped
}

// hold is for a paused Deployment, which can still be scaled unless it is halfway through a rollout.
func (r *rollout) hold() {
	all := r.sets()
	switch active := slices.DeleteFunc(slices.Clone(all), func(set *appsv1.ReplicaSet) bool { return *set.Spec.Replicas == 0 }); {
	case len(active) == 1:
		r.resize(active[0], r.want)
	case len(active) == 0 && len(all) > 0:
		r.resize(all[len(all)-1], r.want)
	}
}

func (r *rollout) sets() []*appsv1.ReplicaSet {
	if r.latest == nil {
		return r.old
	}
	return append(slices.Clip(r.old), r.latest)
}

// resize stores a set, new or not, with a size.
func (r *rollout) resize(set *appsv1.ReplicaSet, size int32) {
	r.moved = r.moved || size != *set.Spec.Replicas || set.UID == ""
	set.Spec.Replicas = &size
	metav1.SetMetaDataAnnotation(&set.ObjectMeta, "deployment.kubernetes.io/desired-replicas", strconv.Itoa(int(r.want)))
	metav1.SetMetaDataAnnotation(&set.ObjectMeta, "deployment.kubernetes.io/max-replicas", strconv.Itoa(int(r.want+r.surge)))
	if set.UID == "" {
		r.create(set)
		return
	}
	stored := r.get(replicaSetKind, set.Namespace, set.Name)
	if was := &apiserver.Spec[*appsv1.ReplicaSet](stored).Spec; *was.Replicas != size || was.MinReadySeconds != set.Spec.MinReadySeconds || !maps.Equal(stored.Annotations, set.Annotations) {
		r.write(set, kube.Main)
	}
}

// forget deletes the empty sets that are beyond the limit of history.
func (r *rollout) forget() {
	for _, set := range r.old[:max(0, len(r.old)-max(0, int(*r.Spec.RevisionHistoryLimit)))] {
		if *set.Spec.Replicas == 0 {
			r.remove(r.get(replicaSetKind, set.Namespace, set.Name))
		}
	}
}
