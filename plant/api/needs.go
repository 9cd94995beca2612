package api

// Needs are what a controller would have set up, had it been running since
// before time began.
type Needs struct {
	// Status is a full one, with the primary and the conditions.
	Status bool
	// Undated leaves observedGeneration out of it.
	Undated bool
	// Lease is the primary's, without which nothing is fenced.
	Lease bool
	// Cloud is what all of the lane's controllers keep there.
	Cloud Tenancy
	// Strategy, unless nil, is a Deployment controller's, and puts a ReplicaSet between each cluster and its Pods.
	Strategy *Strategy
	// Ignored are the keys in which a syncer lets a cluster differ from Git.
	Ignored []SpecKey
}
