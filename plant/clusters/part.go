package clusters

import "github.com/loopsim/loopsim/plant"

// Part is what users do to the clusters.
var Part = &plant.Part{
	Name: "clusters", Always: true,
	Actions: []plant.ActionType{
		{Name: "deleteCluster", New: plant.NewAction[deleteCluster], Example: "{propagation: background}",
			Doc: "Deletes the cluster, as kubectl would. The garbage collector deletes what it owns."},
		{Name: "createCluster", New: plant.NewAction[createCluster], Example: "{replicas: 3}",
			Doc: "Creates the cluster again with the same name and a new UID. It has the spec of time 0, except for the keys that are given."},
		{Name: "removeFinalizer", New: plant.NewAction[removeFinalizer], Example: "{}",
			Doc: "Someone removes the cluster's finalizers, so that no cleanup runs."},
		{Name: "deleteObject", New: plant.NewAction[deleteObject], Example: "{kind: CronJob}",
			Doc: "Deletes an object that a cluster owns or uses, as kubectl would."},
		{Name: "editObject", New: plant.NewAction[editObject], Example: "{kind: CronJob, suspend: true}",
			Doc: "Edits an object that a cluster owns, without going through its controller."},
	},
}
