package loops

import (
	"cmp"
	"encoding/json"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// snapshot is what a ControllerRevision holds: a patch that puts a template back.
type snapshot struct {
	Spec struct {
		Template struct {
			corev1.PodTemplateSpec
			Patch string `json:"$patch"`
		} `json:"template"`
	} `json:"spec"`
}

func number(revision *kube.Object) int64 {
	return apiserver.Spec[*appsv1.ControllerRevision](revision).Revision
}

// ensureRevision gives the template a ControllerRevision with the highest number: a new one, or an old one that is rolled back to.
func (r *statefulSetSync) ensureRevision() {
	hash := templateHash(&r.Spec.Template)
	r.current, r.latest = r.Status.CurrentRevision, r.Name+"-"+hash
	var highest int64
	for _, o := range r.claimChildren(revisionKind) {
		highest = max(highest, number(o))
	}
	switch o := r.get(revisionKind, r.Namespace, r.latest); {
	case r.object.Terminating():
	case o == nil:
		var data snapshot
		data.Spec.Template.PodTemplateSpec, data.Spec.Template.Patch = r.Spec.Template, "replace"
		made := &appsv1.ControllerRevision{ObjectMeta: r.meta(r.latest, labels.Merge(r.Spec.Template.Labels, labels.Set{"controller.kubernetes.io/hash": hash})), Revision: highest + 1}
		made.Data.Raw, _ = json.Marshal(data) // it was read from JSON
		r.create(made)
	case number(o) < highest:
		again := r.Object(o).(*appsv1.ControllerRevision)
		again.Revision = highest + 1
		r.write(again, kube.Main)
	}
}

// templateOf returns the template of a revision, or nil if it is lost.
func (r *statefulSetSync) templateOf(revision string) *corev1.PodTemplateSpec {
	var data snapshot
	if o := r.get(revisionKind, r.Namespace, revision); o == nil || json.Unmarshal(apiserver.Spec[*appsv1.ControllerRevision](o).Data.Raw, &data) != nil {
		return nil
	}
	return &data.Spec.Template.PodTemplateSpec
}

// pruneRevisions deletes the unused revisions in excess of revisionHistoryLimit.
func (r *statefulSetSync) pruneRevisions() {
	used := map[string]bool{r.Status.CurrentRevision: true, r.latest: true}
	for _, pod := range r.pods {
		used[pod.Labels[appsv1.StatefulSetRevisionLabel]] = true
	}
	idle := slices.DeleteFunc(r.children(revisionKind), func(o *kube.Object) bool { return used[o.Name] })
	slices.SortFunc(idle, func(a, b *kube.Object) int { return cmp.Compare(number(a), number(b)) })
	for _, o := range idle[:max(0, len(idle)-max(0, int(*r.Spec.RevisionHistoryLimit)))] {
		r.remove(o)
	}
}
