package controllers

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
)

// unowned is a mistake: it links Pods to their cluster by a label alone. That works while the
// cluster exists. But the garbage collector follows only owner references, so the Pods outlive
// the cluster, and the next cluster with that name counts them as its own.
type unowned struct{}

func (unowned) selector(cluster api.Cluster) kube.Selector { return api.Labelled(cluster.Key) }

func (unowned) parent(cluster api.Cluster) api.Cluster {
	cluster.UID = 0 // without a UID, the Pod gets no owner reference
	return cluster
}

func (unowned) clusterOf(pod api.Pod) []kube.Key { return []kube.Key{api.ClusterOf(&pod.Meta)} }
