package api

// Part names a part of the plant.
type Part string

// The parts that a controller or another part refers to.
const (
	// PodsPart is in every plant that has a cluster.
	PodsPart Part = "pods"
	// DatabasePart makes the Pods a database.
	DatabasePart Part = "database"
	// TrafficPart is read load on the Pods.
	TrafficPart Part = "traffic"
	// ScalingPart sets the setpoint to the number of Pods that the traffic needs.
	ScalingPart Part = "scaling"
	// RolloutsPart gives the Pods an image.
	RolloutsPart Part = "rollouts"
	// GitPart is a repository that holds the clusters' manifest.
	GitPart Part = "git"
	// CronPart turns backup schedules into backups.
	CronPart Part = "cron"
	// AccessPart is a shared Secret, and each cluster's Login and Proxy.
	AccessPart Part = "secrets"
	// FinalizersPart is the finalizers on the clusters.
	FinalizersPart Part = "finalizers"
	// ReportsPart is the count of ready Pods in the status.
	ReportsPart Part = "reports"
	// CloudPart is a provider outside Kubernetes.
	CloudPart Part = "cloud"
	// LinearPart is a transfer function, in place of the cluster.
	LinearPart Part = "linear"
)
