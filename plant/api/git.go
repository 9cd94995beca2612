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

// SpecKey is a key of a cluster's spec, by its place among the fields.
type SpecKey int

// Type declares one.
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

// Keeping returns the spec with some keys as another has them.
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

// Since words how the spec differs from an earlier one: "replicas 5 → 3".
func (s ClusterSpec) Since(old ClusterSpec) string { return strings.Join(s.changesFrom(old), ", ") }

// Against words how a live spec differs from this one in Git, or returns "".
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

// Over returns what applying the commit makes of a live spec.
func (c Commit) Over(live ClusterSpec) ClusterSpec { return c.Spec.Keeping(live, c.Omitted) }

func (c Commit) String() string { return fmt.Sprintf("the head is commit %d", c.Number) }

// GitKind is what a fetch is about, for the faults that name a kind.
var GitKind = &kube.Kind{Name: "Git", Outside: true, Peer: "Git"}

// Repository is a Git server. It tells no one of a commit.
type Repository interface {
	// Fetch returns the newest commit.
	Fetch(ctx *client.Context) (Commit, error)
	// Fetched returns a commit that an earlier Fetch has returned, and takes no time.
	// For a number that is no commit's it returns the head.
	Fetched(number int) Commit
}

// ApplicationStatus is a syncer's report on the cluster of the same name, and
// all that it remembers across a crash.
type ApplicationStatus struct {
	// Commit is the one that the cluster was last compared with.
	Commit    int  `json:"revision"`
	OutOfSync bool `json:"outOfSync"`
	LastSync  Sync `json:"operationState"`
}

// Sync is one applying of a commit.
type Sync struct {
	Commit   int         `json:"revision"`
	Finished record.Time `json:"finishedAt"`
	// Heals counts the times that this commit has been applied again.
	Heals int `json:"autoHealAttemptsCount"`
	// Failed means that the last attempt did, and no retry is left.
	Failed bool `json:"failed,omitempty"`
	// Retries counts those made or scheduled. While Retrying, the last of them has yet to be made.
	Retries  int  `json:"retryCount,omitempty"`
	Retrying bool `json:"retrying,omitempty"`
}

type (
	// Application ties a cluster to Git. It is not the cluster's, and outlives it.
	Application = kube.Resource[struct{}, ApplicationStatus]
	// ApplicationClient reads and writes them.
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

// Git is nil unless the plant has a repository.
func (s Sensors) Git() Repository { return offered[Repository](s, GitPart) }
