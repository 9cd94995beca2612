// Package access is how applications get into a cluster: a shared Secret, a Login
// with its password, and a Proxy that connects with that. Each child starts anew
// when its password changes. One that starts before what it depends on fails, and
// is tried again with the kubelet's backoff.
//
// This package is not a stable API.
package access

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	startTime    = 2 * time.Second
	backoffFirst = 10 * time.Second
	backoffMax   = 300 * time.Second
)

// System runs the Logins and Proxies of all clusters.
type System struct {
	// FalseStart is called for each start that fails.
	FalseStart func(cluster kube.Key)

	server   *kube.Server
	serves   func(cluster kube.Key) bool
	secrets  []kube.Key
	password int
	starts   map[kube.UID]*start
}

// start tracks a child's attempts to start with one password.
type start struct {
	timer   *sim.Timer
	begun   bool
	backoff time.Duration
}

// Start seeds the Secrets, Logins and Proxies of the clusters, all already running.
func Start(server *kube.Server, clusters []api.Cluster, serves func(cluster kube.Key) bool) *System {
	s := &System{FalseStart: func(kube.Key) {}, server: server, serves: serves, password: 1, starts: map[kube.UID]*start{}}
	for _, cluster := range clusters {
		if key := api.SecretKey(cluster); server.Get(api.Secrets.Kind, key) == nil {
			s.secrets = append(s.secrets, key)
			server.Seed(s.secret(key))
		}
	}
	for _, kind := range []api.ChildKind{api.Logins, api.Proxies} {
		for _, cluster := range clusters {
			child := api.NewChild(kind, cluster, api.SecretSpec{Password: 1})
			child.Status.Password = 1
			server.Seed(kind.Object(child))
		}
		server.Watch(kind.Kind, func(e kube.Event) { s.changed(kind, e) })
	}
	return s
}

func (s *System) secret(key kube.Key) kube.Object {
	return api.Secrets.Object(api.Plain[api.SecretSpec]{Meta: kube.Meta{Key: key, Labels: kube.Labels{api.AppLabel: "postgres"}}, Spec: api.SecretSpec{Password: s.password}})
}

// Rotate gives every Secret a new password. It recreates a Secret that has been deleted.
func (s *System) Rotate() {
	s.password++
	for _, key := range s.secrets { // these writes cannot fail: the copy is current, or the name is free
		if secret, old := s.secret(key), s.server.Get(api.Secrets.Kind, key); old == nil {
			_, _ = s.server.Create(record.User, secret)
		} else {
			secret.Meta = old.Meta
			_, _ = s.server.Update(record.User, secret, kube.Main)
		}
	}
}

func (s *System) changed(kind api.ChildKind, e kube.Event) {
	o := e.Object
	if e.Type == kube.Modified && e.Old.Body.SameSpec(o.Body) {
		return
	}
	if old := s.starts[o.UID]; old != nil {
		old.timer.Stop()
		delete(s.starts, o.UID)
	}
	if e.Type != kube.Deleted {
		attempt := new(start)
		attempt.timer = s.server.Kernel.After(0, func() { s.server.WhenUp(func() { s.advance(kind, &o.Meta, attempt) }) })
		s.starts[o.UID] = attempt
	}
}

func (s *System) advance(kind api.ChildKind, of *kube.Meta, attempt *start) {
	if s.starts[of.UID] != attempt { // a newer attempt replaced this one during an outage
		return
	}
	child := kind.View(s.server.Get(kind.Kind, of.Key))
	child.Status.Lacks = s.missingDependency(kind, child)
	switch {
	case child.Status.Lacks != "":
		s.FalseStart(api.ClusterOf(of))
		attempt.begun, attempt.backoff = false, min(max(2*attempt.backoff, backoffFirst), backoffMax)
		s.server.Recorder.EmitCause(record.Event{
			Type: record.Plant, Notable: true, Actor: record.World, Kind: kind.Name, Name: child.Name, Reason: "refused", Wait: record.Time(attempt.backoff),
			Text: "fails to start, because " + child.Status.Lacks,
		})
		attempt.timer.After(attempt.backoff)
	case attempt.begun:
		child.Status.Password = child.Spec.Password
		delete(s.starts, of.UID)
	default:
		attempt.begun = true
		attempt.timer.After(startTime)
	}
	_, _ = s.server.Update(api.Kubelet, kind.Object(child), kube.Status) // the copy is current, so there is no conflict
}

func (s *System) missingDependency(kind api.ChildKind, child api.Child) string {
	cluster := api.ClusterOf(&child.Meta)
	switch {
	case kind == api.Logins && !s.serves(cluster):
		return "no Pod is serving"
	case kind == api.Proxies && api.Logins.View(s.server.Get(api.Logins.Kind, api.ChildKey(api.Logins, cluster))).Status.Password != child.Spec.Password:
		return "no Login has its password"
	default:
		return ""
	}
}
