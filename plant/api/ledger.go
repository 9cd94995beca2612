package api

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// CloudStatus is the part of a status that is about the cloud. Each ledger has one writer.
// Copies of a cluster share the same CloudStatus, so replace it instead of modifying it.
type CloudStatus struct {
	Balancer Ledger `json:"balancer,omitzero"`
	Stack    Ledger `json:"stack,omitzero"`
	Notice   Ledger `json:"notice,omitzero"`
}

// InCloud returns a copy of the cloud status, or the zero value if there is none.
func (s ClusterStatus) InCloud() CloudStatus {
	if s.Cloud == nil {
		return CloudStatus{}
	}
	return *s.Cloud
}

func (s CloudStatus) steps() [3]Checkpoints {
	return [...]Checkpoints{s.Balancer.Steps, s.Stack.Steps, s.Notice.Steps}
}

// Ledger is a controller's durable record of what it has done in the cloud.
type Ledger struct {
	// ObservedGeneration is the spec that the Condition is about.
	ObservedGeneration int64          `json:"observedGeneration,omitempty"`
	Condition          CloudCondition `json:"condition,omitzero"`
	Steps              Checkpoints    `json:"steps,omitzero"`
	// Announcing is the generation that a notification's step is about.
	Announcing int64 `json:"announcing,omitempty"`
	// Built means that all the steps have been ready together at least once.
	Built    bool     `json:"built,omitempty"`
	Rollback Rollback `json:"rollback,omitzero"`
}

// Rollback records the decision to undo a ledger's steps, and whether that is done.
type Rollback struct {
	Because    string      `json:"because"`
	Since      record.Time `json:"since"`
	Generation int64       `json:"generation"`
	Done       bool        `json:"done,omitempty"`
}

// CloudCondition is true if its reason is [Provided].
type CloudCondition struct {
	Reason  CloudReason `json:"reason"`
	Message string      `json:"message,omitempty"`
}

// CloudReason is the one-word reason of a [CloudCondition].
type CloudReason string

// The reasons.
const (
	Provided CloudReason = "Ready"
	Waiting  CloudReason = "Waiting"
	Retrying CloudReason = "Retrying"
	Degraded CloudReason = "Degraded" // the cloud is not being called
	Failed   CloudReason = "Failed"   // the controller does not schedule a retry
)

// maxSteps is the number of steps that a ledger has room for.
const maxSteps = 5

// Checkpoints are a ledger's steps, in order.
type Checkpoints [maxSteps]Checkpoint

// MarshalJSON leaves out the steps that have not been reached.
func (c Checkpoints) MarshalJSON() ([]byte, error) {
	steps := c[:]
	for len(steps) > 0 && steps[len(steps)-1] == (Checkpoint{}) {
		steps = steps[:len(steps)-1]
	}
	return json.Marshal(steps)
}

// HasID reports whether any step has the given ID.
func (c Checkpoints) HasID(id CloudID) bool {
	return slices.ContainsFunc(c[:], func(step Checkpoint) bool { return step.ID == id })
}

// Checkpoint is how far one step has got.
type Checkpoint struct {
	State StepState `json:"state,omitempty"`
	ID    CloudID   `json:"id,omitempty"`
	// At is when the step was marked or, later, when its resource was created.
	At record.Time `json:"at,omitempty"`
	// Attempt counts the resources that this step has made before, and lost or deleted.
	Attempt int `json:"attempt,omitempty"`
}

// StepState is a stage of a [Checkpoint].
type StepState string

// The states, in order.
const (
	StepNew     StepState = ""
	StepMarked  StepState = "Marked" // the call is about to be made, or has been
	StepMade    StepState = "Made"
	StepReady   StepState = "Ready"
	StepDeleted StepState = "Deleted"
)

func (s CloudStatus) describeChanges(old CloudStatus) []string {
	return slices.Concat(
		s.Balancer.describeChanges(old.Balancer, "balancer", []CloudType{Balancer}),
		s.Stack.describeChanges(old.Stack, "stack", Stack[:]),
		s.Notice.describeChanges(old.Notice, "notification", []CloudType{"notification"}))
}

func (l Ledger) describeChanges(old Ledger, whole string, types []CloudType) (changed []string) {
	if l.Rollback.Because != old.Rollback.Because && l.Rollback.Because != "" {
		changed = append(changed, fmt.Sprintf("the %s will be undone, because %s", whole, l.Rollback.Because))
	}
	for i, what := range types {
		switch step := l.Steps[i]; {
		case step == old.Steps[i]:
		case step.State == StepNew:
			changed = append(changed, fmt.Sprintf("there is no %s", what))
		case step.State == StepMarked:
			changed = append(changed, fmt.Sprintf("the %s has been requested", what))
		case step.State == StepMade:
			changed = append(changed, fmt.Sprintf("the %s is %s", what, step.ID))
		case step.State == StepReady:
			changed = append(changed, fmt.Sprintf("%s is ready", step.ID))
		default:
			changed = append(changed, fmt.Sprintf("the %s is deleted", what))
		}
	}
	switch c := l.Condition; {
	case l == old || changed != nil && c == old.Condition:
	case c.Message != "":
		changed = append(changed, fmt.Sprintf("%s %s: %s", whole, c.Reason, c.Message))
	default:
		changed = append(changed, fmt.Sprintf("%s %s, at generation %d", whole, c.Reason, l.ObservedGeneration))
	}
	return changed
}
