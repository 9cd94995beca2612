package api

import (
	"encoding/json"
	"slices"
)

// Conditions are the conditions of a cluster's status, for people and programs to wait on.
type Conditions struct {
	// Ready means that the whole spec is met.
	Ready Condition
	// Configured means that every instance runs with the spec's parameters.
	Configured Condition
	// Observed means that every sensor answered.
	Observed Condition
	// DiskSpace means that every disk is below the threshold.
	DiskSpace Condition
	// Archiving means that WAL reaches the bucket, and Restored that the last restore has succeeded. A cluster has
	// them only if it is archived, or has been asked to restore.
	Archiving, Restored Condition
}

// Condition is either true, or has a message that says why it is false.
type Condition struct {
	True    bool
	Message string
}

// Unless returns a condition that is true unless there is a problem.
func Unless(problem string) Condition { return Condition{problem == "", problem} }

// AllTrue are the conditions of a healthy cluster.
var AllTrue = Conditions{Ready: Unless(""), Configured: Unless(""), Observed: Unless(""), DiskSpace: Unless("")}

// NamedCondition is a condition as Kubernetes lists it.
type NamedCondition struct {
	Type    string `json:"type"`
	Status  string `json:"status"`
	Message string `json:"message,omitempty"`
}

func (c Conditions) list() []NamedCondition {
	named := func(name string, c Condition) NamedCondition {
		if c.True {
			return NamedCondition{Type: name, Status: "True"}
		}
		return NamedCondition{name, "False", c.Message}
	}
	return []NamedCondition{
		named("Ready", c.Ready), named("Configured", c.Configured), named("Observed", c.Observed), named("DiskSpace", c.DiskSpace),
		named("Archiving", c.Archiving), named("Restored", c.Restored),
	}
}

// Written returns the conditions that a controller has set.
func (c Conditions) Written() []NamedCondition { return slices.DeleteFunc(c.list(), isUnset) }

func isUnset(n NamedCondition) bool { return n.Status == "False" && n.Message == "" }

// MarshalJSON writes a list, as Kubernetes does.
func (c Conditions) MarshalJSON() ([]byte, error) {
	const always = 4 // the others are listed only if they are set
	list := c.list()
	return json.Marshal(append(list[:always:always], slices.DeleteFunc(list[always:], isUnset)...))
}

// describeChanges describes the first condition that has changed.
func (c Conditions) describeChanges(old Conditions) []string {
	before := old.list()
	for i, now := range c.list() {
		switch {
		case now == before[i], isUnset(now):
		case now.Message == "":
			return []string{now.Type}
		default:
			return []string{"not " + now.Type + ", because " + now.Message}
		}
	}
	return nil
}
