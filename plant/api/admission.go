package api

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim/kube"
)

const (
	// RolesPart enforces the controllers' roles.
	RolesPart Part = "roles"
	// WebhookPart is an admission webhook.
	WebhookPart Part = "webhook"
)

// WebhookConfigurations stands for the calls that change the webhook. It has no stored objects.
var WebhookConfigurations = &kube.Kind{Name: "ValidatingWebhookConfiguration"}

// Resources returns the kinds that a role can name, in a scenario that declares some kinds of its own.
func Resources(declared []*kube.Kind) []*kube.Kind {
	return kube.WithDeclared(append(slices.Clip(Kinds), WebhookConfigurations), declared)
}

// FailurePolicy says what becomes of a write if the webhook does not answer in time.
type FailurePolicy string

// The failure policies.
const (
	FailClosed FailurePolicy = "Fail"
	FailOpen   FailurePolicy = "Ignore"
)

// WebhookState is the webhook as a controller can see it.
type WebhookState struct {
	FailurePolicy FailurePolicy
	Timeout       time.Duration
	// Answering means that a call to the webhook would be answered within the timeout.
	Answering bool
}
