package api

import (
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// Image declares the name of an image.
func Image(p *string) decl.Type {
	return decl.Text(p).Where(func(name string) *decl.Problem {
		if name == "" || len(name) > 255 || strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return &decl.Problem{What: fmt.Sprintf("%q is not a valid image name", name), Hint: "write a tag with no spaces, such as v2 or postgres:17.2"}
		}
		return nil
	})
}

// ReplicaSetSpec asks for a number of Pods with one image.
type ReplicaSetSpec struct {
	Replicas int      `json:"replicas"`
	Image    string   `json:"image"`
	Memory   Quantity `json:"memory,omitempty"`
	Spread   Spread   `json:"spread,omitempty"`
}

// ReplicaSetStatus is what its controller last counted.
type ReplicaSetStatus struct {
	ObservedGeneration int64 `json:"observedGeneration"`
	Replicas           int   `json:"replicas"`
	Ready              int   `json:"readyReplicas"`
}

type (
	// ReplicaSet owns a cluster's Pods of one image. A cluster has one for each image that it has
	// used.
	ReplicaSet = kube.Resource[ReplicaSetSpec, ReplicaSetStatus]
	// ReplicaSetClient reads and writes ReplicaSets.
	ReplicaSetClient = client.Client[ReplicaSetSpec, ReplicaSetStatus]
)

// ReplicaSets is the ReplicaSet kind.
var ReplicaSets = kube.Define("ReplicaSet", kube.Traits[ReplicaSetSpec, ReplicaSetStatus]{
	Aliases: []string{"rs"},
	State: func(rs ReplicaSet) string {
		return fmt.Sprintf("%d of %d ready, on %s", rs.Status.Ready, rs.Spec.Replicas, rs.Spec.Image)
	},
	Describe: func(before, after ReplicaSet) string {
		var c changes
		c.add("replicas", strconv.Itoa(before.Spec.Replicas), strconv.Itoa(after.Spec.Replicas))
		c.add("image", before.Spec.Image, after.Spec.Image)
		if c != nil {
			return strings.Join(c, ", ")
		}
		return fmt.Sprintf("status says %d ready of %d", after.Status.Ready, after.Status.Replicas)
	},
})

// IntAnnotation is the key of a number that the Deployment controller stores in a ReplicaSet's
// annotations. The controller keeps no state in memory.
type IntAnnotation string

// These are the Deployment controller's annotations.
const (
	Revision IntAnnotation = "deployment.kubernetes.io/revision"
	// SizedFor is the cluster's replicas when the ReplicaSet was last scaled. Ceiling is that
	// number plus the surge.
	SizedFor IntAnnotation = "deployment.kubernetes.io/desired-replicas"
	Ceiling  IntAnnotation = "deployment.kubernetes.io/max-replicas"
)

// Of returns the annotation's value on a ReplicaSet, or zero.
func (n IntAnnotation) Of(rs ReplicaSet) int {
	value, _ := strconv.Atoi(rs.Annotations[string(n)]) // a missing annotation is zero
	return value
}

// Set writes the annotation into a copy of a ReplicaSet.
func (n IntAnnotation) Set(rs *ReplicaSet, value int) {
	rs.Annotations = rs.Annotations.With(string(n), strconv.Itoa(value))
}

// NewReplicaSet returns an empty set for a cluster's image. It is named for the
// image, so creating it twice makes one set and an AlreadyExists.
func NewReplicaSet(cluster Cluster, revision int) ReplicaSet {
	name := cluster.Spec.Image
	if len(name) > 12 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		h := fnv.New32a()
		_, _ = h.Write([]byte(name)) // a hash never fails
		name = strconv.FormatUint(uint64(h.Sum32()), 36)
	}
	rs := ReplicaSet{Meta: owned(cluster, cluster.Name+"-"+name), Spec: ReplicaSetSpec{Image: cluster.Spec.Image, Memory: cluster.Spec.Memory, Spread: cluster.Spec.Spread}}
	Revision.Set(&rs, revision)
	return rs
}

// ReplicaPod returns a Pod for a set, for the server to name.
func ReplicaPod(rs ReplicaSet) Pod {
	meta := kube.Meta{Key: kube.Key{Namespace: rs.Namespace}, GenerateName: rs.Name + "-", Owners: ReplicaSets.Owning(rs), Labels: rs.Labels}
	return Pod{Meta: meta, Spec: PodSpec{Image: rs.Spec.Image, Memory: rs.Spec.Memory, Spread: rs.Spec.Spread}}
}

// Allowance is a number of Pods, or a percentage of the replicas.
type Allowance struct {
	N       int
	Percent bool
}

func (a Allowance) String() string {
	if a.Percent {
		return strconv.Itoa(a.N) + "%"
	}
	return strconv.Itoa(a.N)
}

// Strategy holds the bounds of a rolling update.
type Strategy struct {
	MaxSurge, MaxUnavailable Allowance
	Deadline                 time.Duration
}

// Bounds returns how many Pods there may be above the replicas, and how many may be
// unavailable. Both round toward more Pods. If both round to zero, no rollout could begin, so
// one Pod may be unavailable.
func (s Strategy) Bounds(replicas int) (surge, unavailable int) {
	surge, unavailable = s.MaxSurge.N, s.MaxUnavailable.N
	if s.MaxSurge.Percent {
		surge = (surge*replicas + 99) / 100
	}
	if s.MaxUnavailable.Percent {
		unavailable = unavailable * replicas / 100
	}
	if surge == 0 && unavailable == 0 {
		unavailable = 1
	}
	return surge, min(unavailable, replicas)
}

// Size sets the size of a copy of a ReplicaSet, and records the replicas that the size was
// computed for.
func (s Strategy) Size(rs *ReplicaSet, size, replicas int) {
	surge, _ := s.Bounds(replicas)
	rs.Spec.Replicas = size
	SizedFor.Set(rs, replicas)
	Ceiling.Set(rs, replicas+surge)
}

// Progress is the reason in a Deployment's Progressing condition.
type Progress string

// The reasons.
const (
	Rolling      Progress = "ReplicaSetUpdated"
	RolledOut    Progress = "NewReplicaSetAvailable"
	PastDeadline Progress = "ProgressDeadlineExceeded"
)

// Rollout is the Deployment controller's part of a cluster's status.
type Rollout struct {
	Revision int `json:"revision"`
	// Updated counts the Pods of that revision, and Available counts the ready Pods of any
	// revision.
	Updated   int      `json:"updatedReplicas"`
	Available int      `json:"availableReplicas"`
	Progress  Progress `json:"reason"`
	// Since is when the rollout last made progress.
	Since record.Time `json:"lastUpdateTime"`
}

func (r Rollout) String() string {
	state := map[Progress]string{Rolling: "under way", RolledOut: "rolled out", PastDeadline: "past its deadline"}[r.Progress]
	return fmt.Sprintf("revision %d is %s, with %d updated and %d available", r.Revision, state, r.Updated, r.Available)
}
