package plant

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// MaxClusters is the largest number of clusters in a fleet.
	MaxClusters = 100_000
	// MaxPods is the largest number of Pods that a fleet may start with. It is Kubernetes' own limit.
	MaxPods = 150_000
	// fewClusters is the largest fleet for which a recording keeps every cluster's events.
	fewClusters = 10
	// otherPod is the name prefix of the Pods that belong to no cluster. A cluster's name cannot contain a dot.
	otherPod = "web."
)

// Fleet is how many clusters there are, and what else shares their API server.
type Fleet struct {
	Count, Namespaces, OtherPods int
	// Focus names the one cluster that is observed and recorded, or is "" for all.
	Focus string
}

func (f *Fleet) clusterFields() []decl.Field {
	return []decl.Field{
		decl.Option("count", decl.Count(&f.Count, 1, MaxClusters), "1", "How many clusters have this spec. Several are named NAME1, NAME2 and so on."),
		decl.Option("namespaces", decl.Count(&f.Namespaces, 1, MaxClusters), "1", "How many namespaces the clusters are spread over. One is named default, and several are named team-1, team-2 and so on."),
	}
}

// OtherPodsField declares the Pods that belong to no cluster.
func (f *Fleet) OtherPodsField() decl.Field {
	return decl.Option("otherPods", decl.Count(&f.OtherPods, 0, MaxPods), "0", "Pods of other applications in the same namespaces, labelled app=web. They never change, and a Pod cache with no selector holds them all.")
}

// Namespace returns the namespace of the cluster with an index in the fleet.
func (f *Fleet) Namespace(place int) string {
	if f.Namespaces <= 1 {
		return "default"
	}
	return "team-" + strconv.Itoa(place%f.Namespaces+1)
}

// Key returns the key of the cluster with an index in the fleet.
func (c *Config) Key(place int) kube.Key {
	if c.Count <= 1 {
		return kube.Key{Namespace: c.Namespace(place), Name: c.Name}
	}
	return kube.Key{Namespace: c.Namespace(place), Name: c.Name + strconv.Itoa(place+1)}
}

// Place returns the index in the fleet of the cluster with a name, or -1.
func (c *Config) Place(name string) int {
	n, err := strconv.Atoi(strings.TrimPrefix(name, c.Name))
	if c.Count <= 1 {
		n, err = 1, nil
	}
	if err != nil || n < 1 || n > max(c.Count, 1) || c.Key(n-1).Name != name {
		return -1
	}
	return n - 1
}

// CheckCluster refuses a name that no cluster has.
func (c *Config) CheckCluster(name string) *decl.Problem {
	if c.Place(name) >= 0 {
		return nil
	}
	hint := "the only one is " + c.Name + "; cluster.count makes more"
	if c.Count > 1 {
		hint = fmt.Sprintf("use %s to %s", c.Key(0).Name, c.Key(c.Count-1).Name)
	}
	return &decl.Problem{What: fmt.Sprintf("this plant has no cluster %q", name), Hint: hint}
}

// MayHavePod reports whether some cluster could have a Pod of a name.
func (c *Config) MayHavePod(name string) bool {
	cluster := c.clusterIn(name)
	return c.Place(cluster) >= 0 && strings.HasPrefix(name, cluster+"-")
}

// clusterIn returns the cluster's name that is part of another name, or "": db7 in data-db7-0.
func (c *Config) clusterIn(name string) string {
	if c.Count <= 1 {
		return c.Name
	}
	for from := 0; ; from++ {
		i := strings.Index(name[from:], c.Name)
		if i < 0 {
			return ""
		}
		from += i
		end := from + len(c.Name)
		for end < len(name) && name[end] >= '0' && name[end] <= '9' {
			end++
		}
		if end > from+len(c.Name) && (from == 0 || name[from-1] == '-' || name[from-1] == '/') {
			return name[from:end]
		}
	}
}

// Abridged reports whether the fleet is so large that a recording omits the events of all clusters.
func (f *Fleet) Abridged() bool { return f.Focus == "" && f.Count > fewClusters }

// Several reports whether more than one cluster is observed.
func (f *Fleet) Several() bool { return f.Focus == "" && f.Count > 1 }

func (c *Config) visibility(name string) record.Visibility {
	if strings.HasPrefix(name, otherPod) {
		return record.Hidden
	}
	switch cluster := c.clusterIn(name); {
	case cluster == "" || c.Count <= 1:
		return record.Shared
	case cluster == c.Focus || c.Focus == "" && !c.Abridged():
		return record.Kept
	default:
		return record.Hidden
	}
}

func (c *Config) checkFleet() *decl.Problem {
	if pods := c.Count*c.Spec.Replicas + c.OtherPods; pods > MaxPods {
		return &decl.Problem{
			Key:  "cluster.count",
			What: fmt.Sprintf("that makes %d Pods, past the limit of %d that a Kubernetes cluster holds", pods, MaxPods), Hint: "lower count, replicas or plant.otherPods",
		}
	}
	return nil
}

// seedOtherPods must be called before anything watches Pods, because the nodes of these Pods are not modelled.
func (c *Config) seedOtherPods(server *kube.Server) {
	labels := kube.Labels{api.AppLabel: "web"}
	for i := range c.OtherPods {
		meta := kube.Meta{Key: kube.Key{Namespace: c.Namespace(i), Name: otherPod + strconv.Itoa(i+1)}, Labels: labels}
		server.Seed(api.Pods.Object(api.Pod{Meta: meta, Status: api.PodStatus{Ready: true}}))
	}
}
