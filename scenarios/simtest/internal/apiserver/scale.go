package apiserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/loopsim/loopsim/sim/kube"
)

var (
	scaleKind     = autoscalingv1.SchemeGroupVersion.WithKind("Scale")
	workloadScale = &apiextensionsv1.CustomResourceSubresourceScale{SpecReplicasPath: ".spec.replicas", StatusReplicasPath: ".status.replicas"}
)

// HasScale reports whether the kind has the scale subresource.
func (k *Kind) HasScale() bool { return k.scale != nil }

func fieldPath(text string) []string { return strings.Split(strings.TrimPrefix(text, "."), ".") }

// checkReplicas validates the fields of a custom resource that its scale subresource shows.
func (k *Kind) checkReplicas(fields map[string]any, part kube.Part) (errs field.ErrorList) {
	if !k.HasScale() {
		return nil
	}
	paths := []string{k.scale.StatusReplicasPath}
	if part != kube.Status {
		paths = append(paths, k.scale.SpecReplicasPath)
	}
	for _, path := range paths {
		if n, _, err := unstructured.NestedInt64(fields, fieldPath(path)...); err != nil || n < 0 || n > math.MaxInt32 {
			errs = append(errs, field.Invalid(field.NewPath(path), n, "must be a number of replicas"))
		}
	}
	return errs
}

func (s *Server) unstructured(o *kube.Object) (*unstructured.Unstructured, error) {
	u := new(unstructured.Unstructured)
	return u, KindOf(o).Fill(u, s.document(o), true)
}

// ScaleOf returns the scale subresource of an object, which may be nil. It is an error to read the scale of a custom
// resource that has no replicas, but not to write it.
func (s *Server) ScaleOf(o *kube.Object, reading bool) (*autoscalingv1.Scale, error) {
	if o == nil || !KindOf(o).HasScale() {
		return nil, kube.ErrNotFound
	}
	paths := KindOf(o).scale
	u, err := s.unstructured(o)
	if err != nil {
		return nil, err
	}
	wanted, has, _ := unstructured.NestedInt64(u.Object, fieldPath(paths.SpecReplicasPath)...)
	if !has && reading {
		return nil, Refuse(kube.ErrInternal, fmt.Sprintf("the spec replicas field %q does not exist", paths.SpecReplicasPath))
	}
	actual, _, _ := unstructured.NestedInt64(u.Object, fieldPath(paths.StatusReplicasPath)...) // one that is missing is zero
	scale := &autoscalingv1.Scale{
		ObjectMeta: metav1.ObjectMeta{Name: o.Name, Namespace: o.Namespace, UID: u.GetUID(), ResourceVersion: u.GetResourceVersion(), CreationTimestamp: Timestamp(o.Created)},
		Spec:       autoscalingv1.ScaleSpec{Replicas: int32(wanted)}, Status: autoscalingv1.ScaleStatus{Replicas: int32(actual), Selector: podSelector(o)},
	}
	if paths.LabelSelectorPath != nil {
		scale.Status.Selector, _, _ = unstructured.NestedString(u.Object, fieldPath(*paths.LabelSelectorPath)...)
	}
	scale.SetGroupVersionKind(scaleKind)
	return scale, nil
}

// podSelector returns the selector of a built-in workload, as text.
func podSelector(o *kube.Object) string {
	switch obj := o.Body.(*body).spec.object.(type) {
	case *appsv1.Deployment:
		return metav1.FormatLabelSelector(obj.Spec.Selector)
	case *appsv1.ReplicaSet:
		return metav1.FormatLabelSelector(obj.Spec.Selector)
	case *appsv1.StatefulSet:
		return metav1.FormatLabelSelector(obj.Spec.Selector)
	case *corev1.ReplicationController:
		return labels.Set(obj.Spec.Selector).String()
	default:
		return ""
	}
}

// UpdateScale sets an object's replicas. It conflicts only if the Scale has a resourceVersion.
func (s *Server) UpdateScale(by Author, k *Kind, key kube.Key, scale *autoscalingv1.Scale) (*kube.Object, error) {
	current, err := s.Find(k, key)
	if err == nil {
		scale, err = s.admitScale(by, current, scale)
	}
	if err != nil {
		return nil, err
	}
	u, err := s.unstructured(current)
	if err != nil {
		return nil, err
	}
	u.SetUID(scale.UID)
	u.SetResourceVersion(cmp.Or(scale.ResourceVersion, u.GetResourceVersion()))
	if err := k.setReplicas(u, scale); err != nil {
		return nil, err
	}
	obj, err := k.Decode(u)
	if err != nil {
		return nil, err
	}
	return s.replace(write{Author: by, kind: k, scale: true}, obj)
}

func (k *Kind) setReplicas(u *unstructured.Unstructured, from *autoscalingv1.Scale) error {
	return unstructured.SetNestedField(u.Object, int64(from.Spec.Replicas), fieldPath(k.scale.SpecReplicasPath)...)
}

// PatchScale changes an object's replicas by a patch of its Scale.
func (s *Server) PatchScale(by Author, k *Kind, key kube.Key, p Patch) (*kube.Object, error) {
	current, err := s.Find(k, key)
	if err != nil {
		return nil, err
	}
	scale, err := s.ScaleOf(current, false)
	if err != nil {
		return nil, err
	}
	if p.Type == types.ApplyPatchType {
		return s.applyScale(by, current, scale, p)
	}
	text, err := json.Marshal(scale)
	if err == nil {
		text, err = s.BuiltIn(scale).patchText(text, p)
	}
	if err != nil {
		return nil, err
	}
	patched := new(autoscalingv1.Scale)
	if err := json.Unmarshal(text, patched); err != nil {
		return nil, Refuse(kube.ErrInvalid, err.Error())
	}
	return s.UpdateScale(by, k, key, patched)
}

// applyScale applies the replicas to the object itself, so that it conflicts with whoever owns that field.
func (s *Server) applyScale(by Author, current *kube.Object, scale *autoscalingv1.Scale, p Patch) (_ *kube.Object, err error) {
	if err := yaml.Unmarshal(p.Data, scale); err != nil {
		return nil, Refuse(ErrBadRequest, err.Error())
	}
	if scale, err = s.admitScale(by, current, scale); err != nil {
		return nil, err
	}
	k, intent := KindOf(current), new(unstructured.Unstructured)
	intent.SetGroupVersionKind(k.GVK)
	intent.SetResourceVersion(scale.ResourceVersion)
	if err := k.setReplicas(intent, scale); err != nil {
		return nil, err
	}
	if p.Data, err = json.Marshal(intent); err != nil {
		return nil, err
	}
	return s.apply(write{Author: by, kind: k, scale: true}, current.Key, p)
}

// admitScale validates a Scale, and returns it as webhooks leave it.
func (s *Server) admitScale(by Author, current *kube.Object, scale *autoscalingv1.Scale) (*autoscalingv1.Scale, error) {
	old, err := s.ScaleOf(current, false)
	if err != nil {
		return nil, err
	}
	if scale.Name != current.Name {
		return nil, Refuse(ErrBadRequest, "the name of the Scale is not that of its object")
	}
	if k := KindOf(current); s.hasWebhooks(k, admissionv1.Update, "scale") {
		scale.SetGroupVersionKind(scaleKind)
		r := &AdmissionRequest{By: by, Kind: k, Key: current.Key, Operation: admissionv1.Update, Subresource: "scale", Object: scale, Old: old}
		if err := s.review(r); err != nil {
			return nil, err
		}
		scale = new(autoscalingv1.Scale)
		if err := roundTrip(r.Object, scale); err != nil {
			return nil, Refuse(kube.ErrInternal, err.Error())
		}
	}
	return scale, Invalid(validation.ValidateNonnegativeField(int64(scale.Spec.Replicas), specPath.Child("replicas"))...)
}
