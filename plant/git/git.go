// Package git is a repository that holds the clusters' manifest. It is outside
// the API server, and cannot be watched.
//
// This package is not a stable API.
package git

import (
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// timeout is Argo CD's timeout for a call to its repository server.
const timeout = time.Minute

// Config is the repository at time zero.
type Config struct{ Omit []api.SpecKey }

// Fields declares the git section.
func (c *Config) Fields() []decl.Field {
	return []decl.Field{
		decl.Option("omit", decl.List(&c.Omit, (*api.SpecKey).Type), "", "Keys of the spec that the manifest omits, such as replicas. A commit that sets one adds it to the manifest."),
	}
}

// Repository is the true state of the Git repository.
type Repository struct {
	Head api.Commit
	// OnCommit is called after each commit.
	OnCommit func()

	earlier  []api.Commit
	recorder *record.Recorder
}

// New returns a repository whose first commit has already been synced to the clusters.
func New(server *kube.Server, config Config, spec api.ClusterSpec, clusters []api.Cluster) *Repository {
	for _, cluster := range clusters {
		status := api.ApplicationStatus{Commit: 1, LastSync: api.Sync{Commit: 1}}
		server.Seed(api.Applications.Object(api.Application{Meta: kube.Meta{Key: api.ApplicationKey(cluster.Key), Labels: cluster.Labels}, Status: status}))
	}
	show(server.Recorder, 1)
	return &Repository{Head: api.Commit{Number: 1, Spec: spec, Omitted: config.Omit}, OnCommit: func() {}, recorder: server.Recorder}
}

// Commit makes a spec the new head. given reports which keys the commit's author wrote.
func (r *Repository) Commit(spec api.ClusterSpec, given func(api.SpecKey) bool) {
	text := fmt.Sprintf("has commit %d", r.Head.Number+1)
	if spec != r.Head.Spec {
		text += ": " + spec.Since(r.Head.Spec)
	}
	r.recorder.EmitCause(record.Event{Type: record.Plant, Actor: record.User, Kind: api.GitKind.Name, Name: api.GitKind.Name, Reason: "committed", Text: text, Notable: true})
	r.earlier = append(r.earlier, r.Head)
	r.Head = api.Commit{Number: r.Head.Number + 1, Spec: spec, Omitted: slices.DeleteFunc(slices.Clone(r.Head.Omitted), given)}
	show(r.recorder, r.Head.Number)
	r.OnCommit()
}

var repositoryKind = record.EntityKind{Name: "repository", Noun: "repository", Display: record.WhenUnhealthy, Order: 70, Peer: api.GitKind.Peer}

func show(r *record.Recorder, head int) {
	r.Show(&repositoryKind, api.GitKind.Name, record.Condition{State: fmt.Sprintf("at commit %d", head)})
}

// Fetch returns the head, and takes as long as an API call.
func (r *Repository) Fetch(ctx *client.Context) (head api.Commit, err error) {
	err = ctx.CallOutside(client.Outside{
		Call: client.Call{Verb: kube.VerbGet, Kind: api.GitKind, Name: api.GitKind.Name}, Timeout: timeout,
		Serve: func() (fmt.Stringer, error) {
			head = r.Head
			return head, nil
		},
	})
	return head, err
}

// Fetched returns a commit by its number, as a repository server does from its cache.
func (r *Repository) Fetched(number int) api.Commit {
	if number < 1 || number > len(r.earlier) {
		return r.Head
	}
	return r.earlier[number-1]
}
