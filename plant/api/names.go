package api

// These are the names under which the cluster's own controllers appear in writes and events.
const (
	Scheduler            = "scheduler"
	Kubelet              = "kubelet"
	NodeController       = "node controller"
	PodCollector         = "pod garbage collector"
	DisruptionController = "disruption controller"
	StorageLoops         = "storage" // the controllers that provision, attach and resize volumes
)
