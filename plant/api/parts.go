package api

// Parts is a set of the optional parts of a plant that has Pods. A key of the
// scenario brings one, or a controller that needs it. Signals, metrics and actions
// say which they are for.
type Parts uint16

// The parts.
const (
	// Processes is there if a controller has several, an election or a rate limit.
	Processes Parts = 1 << iota
	// Finalizers is there if a controller puts one on the cluster.
	Finalizers
	// Reports is there if one counts the ready Pods in the status.
	Reports
	// InCloud is there if one calls the cloud, or the scenario describes it.
	InCloud
	// Fleet is there if the scenario counts its clusters, or has Pods that are none's.
	Fleet
	// Rollouts gives the Pods an image.
	Rollouts
	// Git is a repository that holds the clusters' manifest.
	Git
	// Cron turns backup schedules into backups.
	Cron
	// Access is a shared Secret, and each cluster's Login and Proxy.
	Access
)

// Has reports whether the set has all of another.
func (p Parts) Has(other Parts) bool { return p&other == other }
