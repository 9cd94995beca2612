package record

import "strings"

// Alert describes one of a scenario's alerts.
type Alert struct {
	Name  string    `json:"name"`
	Watch AlertKind `json:"watch"`
	// When says what makes it pending: "over 10% of passes fail in 5m".
	When   string `json:"when"`
	Window Time   `json:"window,omitempty"`
	For    Time   `json:"for"`
}

// AlertKind is what an alert watches, by its key in the file.
type AlertKind string

// The kinds.
const (
	OnErrors        AlertKind = "errorRate"
	OnP99           AlertKind = "reconcileP99"
	OnCondition     AlertKind = "conditionFalse"
	OnLongReconcile AlertKind = "longestPass"
	OnDown          AlertKind = "down"
)

const (
	// AlertPrefix followed by an alert's name is the metric that says when the alert
	// first fired.
	AlertPrefix = "alerts."
	// AlertsTopic is the topic of the [StatusRow] that lists the pending and firing
	// alerts.
	AlertsTopic = "alerts"
	// Alerted is the type of the event for an alert's change of state. Name is the
	// alert's name, and Reason is its new state.
	Alerted Type = "alert"
)

// The states of an alert.
const (
	Inactive  Reason = "inactive"
	Pending   Reason = "pending"
	Triggered Reason = "firing"
)

// Alerting is the history of one alert in one lane.
type Alerting struct {
	// Expr is the alert in PromQL, over the run as it is exported.
	Expr string `json:"expr"`
	// Fired is when the alert first fired, or Never. Count is how often it fired.
	Fired Time `json:"fired"`
	Count int  `json:"count"`
	// Worst describes the worst value of the expression. It is empty if the expression
	// never had a series.
	Worst string `json:"worst,omitempty"`
	// Periods holds the first hundred periods in which the alert fired, and the first
	// hundred in which it was only pending.
	Periods []ActivePeriod `json:"spells"`
}

// ActivePeriod is a stretch of time in which an alert's expression held.
type ActivePeriod struct {
	From Time `json:"from"`
	// Fired is Never if the alert was only pending. To is Never if the period lasted
	// to the end of the run.
	Fired Time `json:"fired"`
	To    Time `json:"to"`
	// Value is the expression's value at From, and Saw describes it.
	Value float64 `json:"value"`
	Saw   string  `json:"saw"`
}

// IsAlertMetric reports whether a metric is the time at which an alert fired.
func IsAlertMetric(name string) bool { return strings.HasPrefix(name, AlertPrefix) }
