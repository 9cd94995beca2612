package api

// The loops of the cluster, as the authors of writes and events.
const (
	Scheduler      = "scheduler"
	Kubelet        = "kubelet"
	NodeController = "node controller"
	PodCollector   = "pod garbage collector"
	StorageLoops   = "storage" // those that provision, attach and resize
)
