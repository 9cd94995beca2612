package webhooks

import (
	"encoding/json"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
)

// Chain is the webhooks of one trial. It is an [apiserver.Admission].
type Chain struct {
	configured []Webhook
	registered func() []string
	call       func(path string, review []byte) ([]byte, error)
	// reviews counts the reviews that have been sent, to give each a UID.
	reviews int
}

var _ apiserver.Admission = (*Chain)(nil)

// New returns a chain of the configured webhooks. If there are none, it infers them at each write from the paths
// that registered returns. call sends an AdmissionReview as JSON, and returns the answer. An error from it is a
// failed call, which the webhook's failurePolicy deals with.
func New(configured []Webhook, registered func() []string, call func(path string, review []byte) ([]byte, error)) *Chain {
	return &Chain{configured: configured, registered: registered, call: call}
}

func (c *Chain) matching(k *apiserver.Kind, operation admissionv1.Operation, subresource string) (found []Webhook) {
	if len(c.configured) == 0 {
		return inferred(c.registered(), k, operation, subresource)
	}
	if k.BuiltIn && (k.Name == mutatingKind || k.Name == validatingKind) { // so that a broken webhook can be removed
		return nil
	}
	for i := range c.configured {
		if c.configured[i].takes(k, operation, subresource) {
			found = append(found, c.configured[i])
		}
	}
	return found
}

// Concerns implements [apiserver.Admission].
func (c *Chain) Concerns(k *apiserver.Kind, operation admissionv1.Operation, subresource string) bool {
	return len(c.matching(k, operation, subresource)) > 0
}

// Mutate implements [apiserver.Admission]. A webhook whose reinvocationPolicy is IfNeeded is called once more if
// another has changed the object since.
func (c *Chain) Mutate(r *apiserver.AdmissionRequest) error {
	hooks := c.matching(r.Kind, r.Operation, r.Subresource)
	// changesSeen has, for each webhook that was called, the number of changes that had been made when it returned.
	changes, changesSeen := 0, map[int]int{}
	for _, again := range [...]bool{false, true} {
		for i := range hooks {
			w := &hooks[i]
			seen, called := changesSeen[i]
			if !w.mutating || !w.selects(r) || again && (!w.reinvoked || !called || seen == changes) {
				continue
			}
			changed, err := c.mutate(w, r)
			if err != nil {
				return err
			}
			if changed {
				changes++
			}
			changesSeen[i] = changes
		}
	}
	return nil
}

func (c *Chain) mutate(w *Webhook, r *apiserver.AdmissionRequest) (changed bool, err error) {
	response, err := c.ask(w, r)
	if err != nil || len(response.Patch) == 0 {
		return false, err
	}
	patch, err := jsonpatch.DecodePatch(response.Patch)
	if err != nil {
		return false, w.failed(fmt.Errorf("received undecodable patch in webhook response: %w", err))
	}
	if len(patch) == 0 {
		return false, nil
	}
	if r.Object == nil {
		return false, internalError(fmt.Errorf("admission webhook %q attempted to modify the object, which is not supported for this operation", w.Name))
	}
	before, err := json.Marshal(r.Object)
	if err != nil {
		return false, err
	}
	after, err := patch.Apply(before)
	if err != nil {
		return false, internalError(err)
	}
	patched := new(unstructured.Unstructured)
	if err := patched.UnmarshalJSON(after); err != nil {
		return false, internalError(err)
	}
	r.Object = patched
	return !jsonpatch.Equal(before, after), nil
}

// Validate implements [apiserver.Admission]. A real server calls all these webhooks at once. This calls each in turn,
// and returns the first refusal.
func (c *Chain) Validate(r *apiserver.AdmissionRequest) (refusal error) {
	for _, w := range c.matching(r.Kind, r.Operation, r.Subresource) {
		if w.mutating || !w.selects(r) {
			continue
		}
		_, err := c.ask(&w, r)
		if refusal == nil {
			refusal = err
		}
	}
	return refusal
}
