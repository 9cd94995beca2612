package apiserver

import (
	"errors"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// The fidelity suite compares each sort of rule with the real server's.
const dials = `
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {kind: Dial, plural: dials}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: integer, minimum: 1}
                mode: {type: string, enum: [Fast], default: Fast}
                note: {type: string, x-kubernetes-validations: [{rule: self != 'old'}]}
`

// Dial has no omitempty, so it cannot tell a field that is left out from one that is empty.
type Dial struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Size int    `json:"size"`
		Mode string `json:"mode"`
		Note string `json:"note"`
	} `json:"spec"`
}

func (d *Dial) DeepCopyObject() runtime.Object {
	copied := *d
	d.DeepCopyInto(&copied.ObjectMeta)
	return &copied
}

func dialServer(t *testing.T) (*Server, *Kind) {
	t.Helper()
	definitions, err := ReadDefinitions(folder(t, "dials.yaml", dials))
	equal(t, "reading the definition", err, nil)
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(schema.GroupVersion{Group: "example.com", Version: "v1"}, new(Dial))
	s := New(kube.NewServer(sim.New(1), nil, kube.Config{}), NewRegistry(scheme, definitions, nil))
	k, err := s.Of(new(Dial))
	equal(t, "finding the kind", err, nil)
	return s, k
}

func TestValidationSeesWhatWasSentAndNotTheZeroValuesOfAGoType(t *testing.T) {
	s, k := dialServer(t)
	key := kube.Key{Namespace: "default", Name: "a"}
	o, err := s.Patch(tester, k, key, Patch{Type: types.ApplyPatchType, Data: []byte("{apiVersion: example.com/v1, kind: Dial, spec: {note: a}}")}, kube.Main)
	if err != nil {
		t.Fatal(k.StatusError(err, "a"))
	}
	typed := s.Object(o).(*Dial)
	equal(t, "the default", typed.Spec.Mode, "Fast")
	_, err = s.Update(tester, k, typed, kube.Main)
	equal(t, "a typed update, which sends size 0, is invalid", errors.Is(err, kube.ErrInvalid), true)
	_, err = s.Patch(tester, k, key, Patch{Type: types.MergePatchType, Data: []byte(`{"spec": {"note": "b"}}`)}, kube.Main)
	equal(t, "a patch", err, nil)
}

func TestAnUpdateMayKeepAnInvalidValue(t *testing.T) {
	s, k := dialServer(t)
	spec, err := k.encodeSpec(&unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"size": 0, "note": "old"}}})
	equal(t, "encoding", err, nil)
	o := s.Seed(kube.Object{Kind: &k.Kind, Meta: kube.Meta{Key: kube.Key{Namespace: "default", Name: "a"}}, Body: &body{kind: k, spec: spec}})
	for _, step := range []struct {
		spec  string
		valid bool
	}{{`{"size": -1}`, false}, {`{"size": 1}`, true}, {`{"size": 0}`, false}, {`{"note": "new"}`, true}, {`{"note": "old"}`, false}} {
		_, err := s.Patch(tester, k, o.Key, Patch{Type: types.MergePatchType, Data: []byte(`{"spec": ` + step.spec + `}`)}, kube.Main)
		equal(t, step.spec+" is valid", err == nil, step.valid)
	}
}
