package record

import "strings"

// Alert is one of a scenario's alerts, in words.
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
	// AlertPrefix and an alert's name make that of the metric which says when it first fired.
	AlertPrefix = "alerts."
	// AlertsTopic is that of the [StatusRow] which says which are pending and firing.
	AlertsTopic = "alerts"
	// Alerted is the type of their events. Name is the alert's, and Reason its new state.
	Alerted Type = "alert"
)

// The states of an alert.
const (
	Inactive  Reason = "inactive"
	Pending   Reason = "pending"
	Triggered Reason = "firing"
)

// Alerting is what became of one alert in one lane.
type Alerting struct {
	// Expr is the alert in PromQL, over the run as it is exported.
	Expr string `json:"expr"`
	// Fired is when it first did, or Never, and Count how often.
	Fired Time `json:"fired"`
	Count int  `json:"count"`
	// Worst words the worst that it saw. It is empty if there never was a series to look at.
	Worst string `json:"worst,omitempty"`
	// Spells are the first hundred that it fired in, and as many that it did not.
	Spells []ActivePeriod `json:"spells"`
}

// ActivePeriod is a stretch of time in which an alert's expression held.
type ActivePeriod struct {
	From Time `json:"from"`
	// Fired is Never if it was only pending, and To if it lasted to the end.
	Fired Time `json:"fired"`
	To    Time `json:"to"`
	// Value is the expression's at From, and Saw words it.
	Value float64 `json:"value"`
	Saw   string  `json:"saw"`
}

// IsAlertMetric reports whether a metric is the time at which an alert fired.
func IsAlertMetric(name string) bool { return strings.HasPrefix(name, AlertPrefix) }
