package plant

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// OnClusters is the clusters option of every action on a cluster or its Pods. An action embeds it and declares its
// field. [Apply] then applies the action to each selected cluster, as Stage.Cluster. The zero value selects all
// clusters.
type OnClusters struct {
	names  []string
	number int
	share  float64
}

// Optional methods of an [Action] on clusters.
type (
	clusterAction interface{ clusters() *OnClusters }
	// Creator is an action that selects among the clusters that do not exist.
	Creator interface{ Creates() }
	// multiClusterAction is an action that is applied once, to all its clusters together.
	multiClusterAction interface{ ApplyTo(Stage, []kube.Key) }
)

func (c *OnClusters) clusters() *OnClusters { return c }

// ClustersField declares the option.
func (c *OnClusters) ClustersField() decl.Field {
	t := decl.Type{Name: "all, a count, a share or names", Scalar: &decl.Scalar{Syntax: decl.AnyText, Words: []string{"all"}, Set: c.read}}
	return decl.Option("clusters", t, "all", "Which clusters of a fleet: all; a count such as 30 or a share such as 10%, picked at random each time; or names, such as db7 or \"db7, db9\".")
}

func (c *OnClusters) read(text string) (usual string, problem *decl.Problem) {
	*c, text = OnClusters{}, strings.ToLower(strings.TrimSpace(text))
	_, notNumber := decl.ParseNumber(text)
	switch {
	case text == "all":
	case strings.HasSuffix(text, "%"):
		usual, problem = decl.Percentage(&c.share, 0, 100).Scalar.Set(text)
		if problem == nil && c.share == 0 {
			problem = &decl.Problem{What: "this selects no cluster", Hint: "give a share above 0%, or leave the entry out with skip: true"}
		}
		return usual, problem
	case notNumber == nil:
		usual, problem = decl.Count(&c.number, 1, MaxClusters).Scalar.Set(text)
		if problem != nil {
			problem.Hint += ", or a share such as 10%"
		}
		return usual, problem
	default:
		c.names = strings.Fields(strings.ReplaceAll(text, ",", " "))
		if len(c.names) == 0 {
			return "", &decl.Problem{What: "this names no cluster", Hint: "write all, a count, a share such as 10%, or a name"}
		}
		slices.SortFunc(c.names, byNumber)
		c.names = slices.CompactFunc(c.names, strings.EqualFold)
		return strings.Join(c.names, ", "), nil
	}
	return text, nil
}

func byNumber(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

func (c *OnClusters) checkClusters(config Config) *decl.Problem {
	for _, name := range c.names {
		if problem := config.CheckCluster(name); problem != nil {
			problem.Key = "clusters"
			return problem
		}
	}
	return nil
}

// CheckGrowth refuses an edit that gives its clusters more Pods than there may be.
func (c *OnClusters) CheckGrowth(config *Config, edit Editor) *decl.Problem {
	if config.Count <= MaxPods/api.MaxReplicas {
		return nil
	}
	var spec api.ClusterSpec
	edit.Edit(&spec)
	clusters := min(cmp.Or(len(c.names), c.number, int(math.Ceil(c.share*float64(config.Count))), config.Count), config.Count)
	if pods := clusters * spec.Replicas; pods > MaxPods {
		return &decl.Problem{Key: "replicas", What: fmt.Sprintf("that makes %d Pods, past the limit of %d", pods, MaxPods), Hint: "lower replicas, or pick fewer clusters"}
	}
	return nil
}

// choose returns the selected clusters. It uses the random stream only for a count or a share. A count larger than
// the fleet selects all clusters.
func (c *OnClusters) choose(s Stage, absent bool) (keys []kube.Key) {
	all := s.Plant.Clusters
	for _, name := range c.names {
		keys = append(keys, all[s.Plant.Config.Place(name)])
	}
	n := c.number
	if c.share > 0 {
		n = max(int(math.Round(c.share*float64(len(all)))), 1)
	}
	switch {
	case c.names != nil:
		return keys
	case n == 0:
		return all
	}
	s.Server.Kernel.Scanned(len(all))
	for _, place := range s.Random.Perm(len(all)) {
		if key := all[place]; len(keys) < n && s.Plant.Census.Named(key).Gone == absent {
			keys = append(keys, key)
		}
	}
	return keys
}

// Apply applies an action. An action on clusters is applied to each cluster that it selects.
func Apply(a Action, s Stage) {
	on, ok := a.(clusterAction)
	if !ok || s.Plant.Config.Standalone != nil {
		a.Apply(s)
		return
	}
	_, absent := a.(Creator)
	keys, cause := on.clusters().choose(s, absent), s.Server.Kernel.Cause()
	if together, ok := a.(multiClusterAction); ok {
		together.ApplyTo(s, keys)
		return
	}
	for _, s.Cluster = range keys {
		s.Server.Kernel.SetCause(cause)
		a.Apply(s)
	}
}

// Describe says what an action does and, in a fleet, where.
func Describe(a Action, fleet bool) string {
	on, ok := a.(clusterAction)
	if aimed, named := a.(interface{ Named() bool }); !ok || !fleet || named && aimed.Named() {
		return a.Describe()
	}
	where := "every cluster"
	switch c := on.clusters(); {
	case c.names != nil:
		where = decl.And(c.names)
	case c.number > 0:
		where = record.Plural(c.number, "random cluster")
	case c.share > 0:
		where = strconv.FormatFloat(record.Tidy(100*c.share), 'g', -1, 64) + "% of the clusters"
	}
	return fmt.Sprintf("for %s, %s", where, a.Describe())
}

// HitsAll reports whether an action applies to every cluster.
func HitsAll(a Action) bool {
	on, ok := a.(clusterAction)
	return !ok || on.clusters().names == nil && on.clusters().number == 0 && on.clusters().share == 0
}

// OnPlant reports whether an action is on clusters, their Pods or their nodes.
func OnPlant(a Action) bool {
	_, ok := a.(clusterAction)
	return ok
}
