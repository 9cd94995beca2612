package api

import (
	"fmt"

	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// SecretSpec is a password. It is modelled as a number, which each rotation increments.
type SecretSpec struct {
	Password int `json:"password"`
}

func (s SecretSpec) String() string { return fmt.Sprintf("password %d", s.Password) }

// Secrets is the Secret kind. A Secret has no owner, because several clusters use it.
var Secrets = kube.Define("Secret", kube.Traits[SecretSpec, struct{}]{
	NoGeneration: true,
	State:        func(s Plain[SecretSpec]) string { return s.Spec.String() },
	Describe: func(before, after Plain[SecretSpec]) string {
		return fmt.Sprintf("%s → %d", before.Spec, after.Spec.Password)
	},
})

// SecretKey returns the key of the Secret that a cluster uses.
func SecretKey(cluster Cluster) kube.Key {
	return kube.Key{Namespace: cluster.Namespace, Name: cluster.Spec.Secret}
}

// ChildStatus says whether a child has started with the password in its spec.
type ChildStatus struct {
	// Password is the password that the child runs with, or zero.
	Password int `json:"password"`
	// Lacks says why the child's last start failed.
	Lacks string `json:"lacks,omitempty"`
}

type (
	// Child is a Login or a Proxy, with a copy of the Secret's password.
	Child = kube.Resource[SecretSpec, ChildStatus]
	// ChildKind is the kind of a Child.
	ChildKind = kube.Type[SecretSpec, ChildStatus]
	// ChildClient reads and writes Logins or Proxies.
	ChildClient = client.Client[SecretSpec, ChildStatus]
)

// These are the kinds of child, in the order in which they can start. A Login needs a cluster
// with a ready Pod, and a Proxy connects with the Login.
var (
	Logins  = childKind("Login")
	Proxies = childKind("Proxy")
)

func childKind(name string) ChildKind {
	state := func(c Child) string {
		switch {
		case c.Status.Password == c.Spec.Password:
			return "runs with " + c.Spec.String()
		case c.Status.Lacks != "":
			return "cannot start, because " + c.Status.Lacks
		default:
			return "starts with " + c.Spec.String()
		}
	}
	return kube.Define(name, kube.Traits[SecretSpec, ChildStatus]{State: state, Describe: func(before, after Child) string {
		if before.Spec != after.Spec {
			return fmt.Sprintf("%s → %d", before.Spec, after.Spec.Password)
		}
		return state(after)
	}})
}

// ChildKey returns the key of a cluster's child of a kind.
func ChildKey(kind ChildKind, cluster kube.Key) kube.Key {
	cluster.Name += "-"
	if kind == Logins {
		cluster.Name += "login"
	} else {
		cluster.Name += "proxy"
	}
	return cluster
}

// NewChild returns a cluster's child of a kind.
func NewChild(kind ChildKind, cluster Cluster, secret SecretSpec) Child {
	return Child{Meta: owned(cluster, ChildKey(kind, cluster.Key).Name), Spec: secret}
}
