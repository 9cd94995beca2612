package api

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// SpecKey identifies a field of [ClusterSpec] by its index.
type SpecKey int

// Type declares an option whose value is a SpecKey.
func (k *SpecKey) Type() decl.Type {
	var choices []decl.Choice[SpecKey]
	for i := range reflect.TypeFor[ClusterSpec]().NumField() {
		word := SpecKey(i).String()
		choices = append(choices, decl.Choice[SpecKey]{Word: word, Value: SpecKey(i), Also: []string{"/spec/" + word, "spec." + word}})
	}
	return decl.OneOf(k, choices...)
}

func (k SpecKey) String() string {
	name, _, _ := strings.Cut(reflect.TypeFor[ClusterSpec]().Field(int(k)).Tag.Get("json"), ",")
	return name
}

// Keeping returns a copy of the spec in which the given keys have their values from other.
func (s ClusterSpec) Keeping(other ClusterSpec, keys []SpecKey) ClusterSpec {
	for _, key := range keys {
		reflect.ValueOf(&s).Elem().Field(int(key)).Set(reflect.ValueOf(other).Field(int(key)))
	}
	return s
}

// Differences returns the keys in which two specs differ.
func (s ClusterSpec) Differences(other ClusterSpec) (keys []SpecKey) {
	a, b := reflect.ValueOf(s), reflect.ValueOf(other)
	for i := range a.NumField() {
		if !a.Field(i).Equal(b.Field(i)) {
			keys = append(keys, SpecKey(i))
		}
	}
	return keys
}

// Since describes how the spec differs from an earlier one: "replicas 5 → 3".
func (s ClusterSpec) Since(old ClusterSpec) string { return strings.Join(s.changesFrom(old), ", ") }

// Against describes how a live spec differs from this spec in Git, or returns "".
func (s ClusterSpec) Against(live ClusterSpec) string {
	var words []string
	for _, change := range s.changesFrom(live) {
		words = append(words, strings.Replace(change, " →", ", and in Git", 1))
	}
	return strings.Join(words, "; ")
}

// Commit is the manifest of every cluster, at one point of Git's history.
type Commit struct {
	// Number counts from 1.
	Number int
	Spec   ClusterSpec
	// Omitted are the keys that the manifest leaves out.
	Omitted []SpecKey
}

// Over returns the result of applying the commit to a live spec.
func (c Commit) Over(live ClusterSpec) ClusterSpec { return c.Spec.Keeping(live, c.Omitted) }

func (c Commit) String() string { return fmt.Sprintf("the head is commit %d", c.Number) }

// GitKind is the kind by which faults refer to a fetch.
var GitKind = &kube.Kind{Name: "Git", Outside: true, Peer: "Git"}

// Repository is a Git server. It sends no notifications, so it must be polled.
type Repository interface {
	// Fetch returns the newest commit.
	Fetch(ctx *client.Context) (Commit, error)
	// Fetched returns a commit that an earlier Fetch has returned, and takes no time. For an
	// unknown number it returns the head.
	Fetched(number int) Commit
}

// ApplicationStatus is a GitOps controller's report on a cluster, and everything that the
// controller remembers across a crash.
type ApplicationStatus struct {
	// Commit is the commit that the cluster was last compared with.
	Commit    int  `json:"revision"`
	OutOfSync bool `json:"outOfSync"`
	LastSync  Sync `json:"operationState"`
}

// Sync is one operation that applies a commit.
type Sync struct {
	Commit   int         `json:"revision"`
	Finished record.Time `json:"finishedAt"`
	// Heals counts the times that this commit has been applied again.
	Heals int `json:"autoHealAttemptsCount"`
	// Failed means that the last attempt failed, and no retry is left.
	Failed bool `json:"failed,omitempty"`
	// Retries counts the retries that were made or scheduled. Retrying means that the last of them
	// is still to come.
	Retries  int  `json:"retryCount,omitempty"`
	Retrying bool `json:"retrying,omitempty"`
}

type (
	// Application links a cluster to Git. The cluster does not own it, so it outlives the cluster.
	Application = kube.Resource[struct{}, ApplicationStatus]
	// ApplicationClient reads and writes Applications.
	ApplicationClient = client.Client[struct{}, ApplicationStatus]
)

// Applications is the Application kind.
var Applications = kube.Define("Application", kube.Traits[struct{}, ApplicationStatus]{
	Aliases:  []string{"app"},
	State:    func(a Application) string { return a.Status.String() },
	Describe: func(_, after Application) string { return "status says " + after.Status.String() },
})

func (s ApplicationStatus) String() string {
	if s.OutOfSync {
		return fmt.Sprintf("OutOfSync with commit %d", s.Commit)
	}
	return fmt.Sprintf("Synced to commit %d", s.Commit)
}

// ApplicationKey returns the key of a cluster's Application.
func ApplicationKey(cluster kube.Key) kube.Key {
	return kube.Key{Namespace: cluster.Namespace, Name: cluster.Name + "-app"}
}

// Git returns the repository, or nil if the plant has none.
func (s Sensors) Git() Repository { return offered[Repository](s, GitPart) }
