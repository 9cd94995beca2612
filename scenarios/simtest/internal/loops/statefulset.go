package loops

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// statefulSets keeps a Pod, with claims of its own, for each ordinal. A Pod is replaced only once it has gone, so
// two never run under one name.
type statefulSets struct{ loop }

// statefulSetSync is one sync of a StatefulSet.
type statefulSetSync struct {
	workload
	*appsv1.StatefulSet
	// The ordinals in [first, end) should have a Pod. The ordinals from partition upward should have the latest
	// template.
	first, partition, end int
	pods                  map[int]*kube.Object
	// current names the revision of the last complete rollout, and latest names the revision of the template.
	current, latest string
}

func (s *statefulSets) changed(e kube.Event) {
	s.wakeWorkloads(e, statefulSetKind, podKind)
	if e.Type == kube.Deleted && (about(e, podKind) || about(e, claimKind)) {
		s.unpark()
	}
}

func (s *statefulSets) sync(o *kube.Object) {
	set := s.Object(o).(*appsv1.StatefulSet)
	r := &statefulSetSync{workload: s.workload(o, set, set.Spec.Selector), StatefulSet: set}
	if set.Spec.Ordinals != nil {
		r.first = int(set.Spec.Ordinals.Start)
	}
	r.partition, r.end = r.first, r.first+int(*set.Spec.Replicas)
	if rolling := set.Spec.UpdateStrategy.RollingUpdate; rolling != nil {
		r.partition += int(*rolling.Partition)
	}
	r.indexPods(r.claimChildren(podKind))
	r.ensureRevision()
	if !o.Terminating() && s.createMissing(r) && r.deleteOutOfRange() {
		s.update(r)
	}
	s.report(r)
}

func (r *statefulSetSync) indexPods(pods []*kube.Object) {
	r.pods = map[int]*kube.Object{}
	for _, pod := range pods {
		if ordinal, err := strconv.Atoi(strings.TrimPrefix(pod.Name, r.Name+"-")); err == nil {
			r.pods[ordinal] = pod
		}
	}
}

func (r *statefulSetSync) wants(ordinal int) bool { return ordinal >= r.first && ordinal < r.end }

func (r *statefulSetSync) ordered() bool {
	return r.Spec.PodManagementPolicy != appsv1.ParallelPodManagement
}

func (s *statefulSets) healthy(r *statefulSetSync, ordinal int) bool {
	pod := r.pods[ordinal]
	return pod != nil && !inactive(pod) && s.available(pod, r.Spec.MinReadySeconds, r.object)
}

// createMissing creates the missing Pods, and reports whether the sync can continue. With OrderedReady, each Pod
// waits for all lower ordinals.
func (s *statefulSets) createMissing(r *statefulSetSync) bool {
	for ordinal, made := r.first, 0; ordinal < r.end && made < burst; ordinal++ {
		switch pod := r.pods[ordinal]; {
		case pod == nil:
			made++
			if !r.ensureClaims(ordinal) || r.create(r.podFor(ordinal)) == nil {
				s.park(r.object) // something that has its name, or its claim's, has yet to go
			}
		case pod.Terminating():
		case finished(pod):
			r.remove(pod)
		case podStatus(pod).Phase == corev1.PodPending: // if its claim is deleted now, it needs another
			r.ensureClaims(ordinal)
			s.park(r.object)
		default:
			r.retain(ordinal)
		}
		if r.ordered() && !s.healthy(r, ordinal) {
			return false
		}
	}
	return true
}

// deleteOutOfRange deletes the Pods that are out of range, from the top, and reports whether to go on.
func (r *statefulSetSync) deleteOutOfRange() bool {
	surplus := slices.DeleteFunc(slices.Sorted(maps.Keys(r.pods)), r.wants)
	for _, ordinal := range surplus {
		r.retain(ordinal)
	}
	for _, ordinal := range slices.Backward(surplus) {
		r.remove(r.pods[ordinal])
		if r.ordered() {
			return false
		}
	}
	return true
}

// update deletes the highest Pod of an old revision, once all above it are new and healthy.
func (s *statefulSets) update(r *statefulSetSync) {
	for ordinal := r.end - 1; ordinal >= r.partition && r.rolls(); ordinal-- {
		if pod := r.pods[ordinal]; pod != nil && pod.Labels[appsv1.StatefulSetRevisionLabel] != r.latest {
			r.remove(pod)
			return
		}
		if !s.healthy(r, ordinal) {
			return
		}
	}
}

func (r *statefulSetSync) rolls() bool {
	return r.Spec.UpdateStrategy.Type == appsv1.RollingUpdateStatefulSetStrategyType
}

func (r *statefulSetSync) podName(ordinal int) string { return r.Name + "-" + strconv.Itoa(ordinal) }

// podFor returns the Pod for an ordinal.
func (r *statefulSetSync) podFor(ordinal int) *corev1.Pod {
	name, revision, template := r.podName(ordinal), r.latest, &r.Spec.Template
	if ordinal < r.partition {
		if kept := r.templateOf(r.current); kept != nil {
			revision, template = r.current, kept
		}
	}
	pod := r.newPod(template, map[string]string{appsv1.StatefulSetRevisionLabel: revision, appsv1.StatefulSetPodNameLabel: name, appsv1.PodIndexLabel: strconv.Itoa(ordinal)})
	pod.Name, pod.Spec.Hostname, pod.Spec.Subdomain, pod.Spec.Volumes = name, name, r.Spec.ServiceName, nil
	for _, claim := range r.Spec.VolumeClaimTemplates {
		source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name + "-" + name}}
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: claim.Name, VolumeSource: source})
	}
	for _, v := range template.Spec.Volumes {
		if !slices.ContainsFunc(pod.Spec.Volumes, func(has corev1.Volume) bool { return has.Name == v.Name }) {
			pod.Spec.Volumes = append(pod.Spec.Volumes, v)
		}
	}
	return pod
}

func (s *statefulSets) report(r *statefulSetSync) {
	r.indexPods(r.children(podKind))
	status := &r.Status
	*status = appsv1.StatefulSetStatus{
		ObservedGeneration: r.Generation, CurrentRevision: cmp.Or(r.current, r.latest), UpdateRevision: r.latest, CollisionCount: new(int32(0)), Conditions: status.Conditions,
	}
	for _, ordinal := range slices.Sorted(maps.Keys(r.pods)) {
		pod := r.pods[ordinal]
		revision := pod.Labels[appsv1.StatefulSetRevisionLabel]
		status.Replicas++
		status.ReadyReplicas += count(apiserver.PodReady(pod))
		status.AvailableReplicas += count(s.available(pod, r.Spec.MinReadySeconds, r.object))
		status.CurrentReplicas += count(!pod.Terminating() && revision == status.CurrentRevision)
		status.UpdatedReplicas += count(!pod.Terminating() && revision == status.UpdateRevision)
	}
	if want := *r.Spec.Replicas; r.rolls() && status.Replicas == want && status.UpdatedReplicas == want && status.ReadyReplicas == want {
		status.CurrentRevision, status.CurrentReplicas = status.UpdateRevision, want
	}
	r.pruneRevisions()
	s.write(r.StatefulSet, kube.Status)
}
