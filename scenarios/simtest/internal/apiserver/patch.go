package apiserver

import (
	"cmp"
	"encoding/json"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/loopsim/loopsim/sim/kube"
)

// Patch is a patch of any type.
type Patch struct {
	Type types.PatchType
	Data []byte
	// Force is for an apply: it takes the fields that another manager has.
	Force bool
	// Strict refuses a patch that leaves a field which the kind lacks.
	Strict bool
}

// Patch changes an object as it now is. It conflicts only if the patch names a resourceVersion.
func (s *Server) Patch(by Author, k *Kind, key kube.Key, p Patch, part kube.Part) (*kube.Object, error) {
	if p.Type == types.ApplyPatchType {
		return s.apply(write{Author: by, kind: k, part: part}, key, p)
	}
	current, err := s.Find(k, key)
	if current == nil {
		return nil, cmp.Or(err, error(kube.ErrNotFound))
	}
	obj := s.document(current)
	if k.isEventsAPI() {
		obj = toEventsAPI(obj.(*corev1.Event))
	}
	text, err := json.Marshal(obj)
	if err != nil {
		return nil, err
	}
	if text, err = k.patchText(text, p); err != nil {
		return nil, err
	}
	if p.Strict {
		var fields map[string]any
		if err := kjson.Unmarshal(text, &fields); err != nil {
			return nil, Refuse(kube.ErrInvalid, err.Error())
		}
		if err := k.checkKnown(fields, kube.ErrInvalid); err != nil {
			return nil, err
		}
	}
	patched, err := k.decodeText(text)
	if err != nil {
		return nil, Refuse(kube.ErrInvalid, err.Error())
	}
	if k.Key(patched.GetNamespace(), patched.GetName()) != key {
		return nil, Refuse(ErrBadRequest, "a patch cannot change the name or the namespace")
	}
	if uid := patched.GetUID(); uid != "" && uid != obj.GetUID() && patched.GetResourceVersion() == obj.GetResourceVersion() {
		return nil, Invalid(field.Invalid(field.NewPath("metadata", "uid"), uid, "field is immutable"))
	}
	if patched.GetResourceVersion() == "" {
		patched.SetResourceVersion(obj.GetResourceVersion())
	}
	return s.Update(by, k, patched, part)
}

func (k *Kind) patchText(text []byte, p Patch) (patched []byte, err error) {
	switch {
	case p.Type == types.MergePatchType:
		patched, err = jsonpatch.MergePatch(text, p.Data)
	case p.Type == types.StrategicMergePatchType && k.BuiltIn:
		patched, err = strategicpatch.StrategicMergePatch(text, p.Data, k.New())
	case p.Type == types.JSONPatchType:
		var steps jsonpatch.Patch
		steps, err = jsonpatch.DecodePatch(p.Data)
		if err == nil {
			if patched, err = steps.Apply(text); err != nil {
				return nil, Refuse(kube.ErrInvalid, err.Error())
			}
		}
	default:
		return nil, Refuse(ErrUnsupportedMedia, "this kind does not support a patch of type "+string(p.Type))
	}
	if err != nil {
		return nil, Refuse(ErrBadRequest, err.Error())
	}
	return patched, nil
}
