//go:build fidelity

package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// outcome is all that is compared of one call.
type outcome struct {
	Call    string
	Refusal refusal
	// Copy is the caller's afterwards. NewVersion means that it has a resourceVersion not seen before.
	Copy       state
	NewVersion bool
	Events     []event
}

// refusal is zero for a call that succeeded.
type refusal struct {
	Code   int32
	Reason metav1.StatusReason
	// Says is the first of the telling phrases that the message has.
	Says string
}

// telling are the phrases that set apart refusals with one reason.
var telling = []string{"object is being deleted", "precondition", "the object has been modified"}

type event struct {
	Type       watch.EventType
	Object     state
	NewVersion bool
}

// state is an object, without what a server may choose as it likes. A UID is its number in order of appearance.
type state struct {
	Name                string
	UID                 int
	Generation          int64
	Terminating         bool
	Grace               *int64
	Finalizers          []string
	Owners              []int
	Labels, Annotations labels.Set
	Spec, Status        string
}

// refusalOf passes on an error that is no answer of the server's.
func refusalOf(err error) (refusal, error) {
	status, answered := errors.AsType[*apierrors.StatusError](err)
	if !answered {
		return refusal{}, err
	}
	r := refusal{Code: status.ErrStatus.Code, Reason: status.ErrStatus.Reason}
	if i := slices.IndexFunc(telling, func(phrase string) bool { return strings.Contains(status.Error(), phrase) }); i >= 0 {
		r.Says = telling[i]
	}
	return r, nil
}

// numbering gives each value its place in order of appearance, from 1. The zero value has 0.
type numbering[T comparable] []T

func (n *numbering[T]) of(value T) int {
	var none T
	if value != none && !slices.Contains(*n, value) {
		*n = append(*n, value)
	}
	return slices.Index(*n, value) + 1
}

func stateOf(obj client.Object, uids *numbering[types.UID]) (state, error) {
	var halves struct {
		Spec   json.RawMessage `json:"spec"`
		Status json.RawMessage `json:"status"`
	}
	text, err := json.Marshal(obj)
	if err == nil {
		err = json.Unmarshal(text, &halves)
	}
	s := state{
		Name: obj.GetName(), UID: uids.of(obj.GetUID()), Generation: obj.GetGeneration(),
		Terminating: obj.GetDeletionTimestamp() != nil, Grace: obj.GetDeletionGracePeriodSeconds(), Finalizers: obj.GetFinalizers(),
		Labels: obj.GetLabels(), Annotations: obj.GetAnnotations(), Spec: string(halves.Spec), Status: string(halves.Status),
	}
	for _, ref := range obj.GetOwnerReferences() {
		s.Owners = append(s.Owners, uids.of(ref.UID))
	}
	return s, err
}

// compare reports the first call that the two sides answer differently. Those after it start from different objects.
func compare(t *testing.T, server, model []outcome) {
	t.Helper()
	var before strings.Builder
	for i := range min(len(server), len(model)) {
		if diff := cmp.Diff(server[i], model[i], cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("after\n%scall %d differs (-server +model):\n%s", &before, i+1, diff)
		}
		fmt.Fprintf(&before, "  %s %s\n", server[i].Call, server[i].Refusal.Reason)
	}
	if len(server) != len(model) {
		t.Fatalf("the server was given %d calls, and the model %d", len(server), len(model))
	}
}
