package controllers

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
)

// unowned is a mistake: it ties Pods to their cluster by a label alone. All goes
// well while the cluster lives. But the garbage collector follows only owner
// references, so the Pods outlive it, and the next cluster of that name takes them
// for its own.
type unowned struct{}

func (unowned) selector(cluster api.Cluster) kube.Selector { return api.Labelled(cluster.Key) }

func (unowned) parent(cluster api.Cluster) api.Cluster {
	cluster.UID = 0 // which a Pod cannot refer to
	return cluster
}

func (unowned) clusterOf(pod api.Pod) []kube.Key { return []kube.Key{api.ClusterOf(&pod.Meta)} }
