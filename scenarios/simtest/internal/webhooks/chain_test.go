package webhooks

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// rig is a server with two inferred webhooks on ConfigMaps. The fidelity suite compares configured ones with the real
// server's.
type rig struct {
	*apiserver.Server
	down  bool
	calls []string
}

func newRig() *rig {
	r := &rig{Server: apiserver.New(kube.NewServer(sim.New(1), nil, kube.Config{}), apiserver.NewRegistry(runtime.NewScheme(), nil, nil))}
	r.Admission = New(nil, func() []string { return []string{"/validate--v1-configmap", "/mutate--v1-configmap"} }, r.answer)
	return r
}

func (r *rig) answer(path string, text []byte) ([]byte, error) {
	if r.down {
		return nil, errors.New("connection refused")
	}
	var review admissionv1.AdmissionReview
	if err := json.Unmarshal(text, &review); err != nil {
		return nil, err
	}
	r.calls = append(r.calls, path[1:2]+" "+string(review.Request.Operation))
	review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
	if strings.HasPrefix(path, "/mutate") {
		review.Response.Patch = []byte(`[{"op": "add", "path": "/data", "value": {"a": "b"}}]`)
	}
	return json.Marshal(review)
}

func (r *rig) create(owners ...metav1.OwnerReference) (*kube.Object, error) {
	obj := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "a", OwnerReferences: owners}}
	return r.Create(apiserver.Author{Name: "test", Manager: "test"}, r.BuiltIn(obj), obj)
}

func TestInferredWebhooksTakeWritesAndTheCollectorWaitsForThem(t *testing.T) {
	r := newRig()
	r.CollectGarbage()
	o, err := r.create(metav1.OwnerReference{APIVersion: "v1", Kind: "Secret", Name: "gone", UID: "gone"})
	if err != nil {
		t.Fatal(err)
	}
	if got := apiserver.Spec[*corev1.ConfigMap](o).Data["a"]; got != "b" {
		t.Errorf("the patched value is %q, want b", got)
	}
	for i, down := range []bool{true, false} {
		r.down = down
		if err := r.Kernel.Run(time.Duration(i+1) * time.Minute); err != nil {
			t.Fatal(err)
		}
		if exists := r.Get(o.Kind, o.Key) != nil; exists != down {
			t.Errorf("the webhook is down: %v; the garbage exists: %v", down, exists)
		}
	}
	if got, want := fmt.Sprint(r.calls), "[m CREATE v CREATE v DELETE]"; got != want {
		t.Errorf("got the calls %s, want %s", got, want)
	}
}

func TestAFailedCallIsToldFromADenial(t *testing.T) {
	r := newRig()
	r.down = true
	_, err := r.create()
	if forClient := r.BuiltIn(new(corev1.ConfigMap)).StatusError(err, "a"); !IsFailedCall(err) || !IsFailedCall(forClient) {
		t.Errorf("%v is not taken for a failed call", err)
	}
	if denial := new(Webhook).denied(&metav1.Status{Code: 500, Message: failedCall}); IsFailedCall(denial) {
		t.Errorf("%v is taken for a failed call", denial)
	}
}

func TestABadConfigurationIsRefusedWithItsPlace(t *testing.T) {
	for webhook, want := range map[string]string{
		"{name: a}":                               `document 1: the webhook "a": it has no clientConfig`,
		"{name: a, failurePolicy: fail}":          "write Fail or Ignore",
		"{name: a, matchConditions: [{name: b}]}": "does not support matchConditions",
		"{name: a, objectSelector: {matchExpressions: [{key: a, operator: Is}]}}": "its objectSelector",
	} {
		path := filepath.Join(t.TempDir(), "manifests.yaml")
		if err := os.WriteFile(path, []byte("kind: "+validatingKind+"\nwebhooks: ["+webhook+"]"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read([]string{path}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", webhook, err, want)
		}
	}
}
