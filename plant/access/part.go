package access

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// Part is a shared Secret, and each cluster's Login and Proxy.
var Part = &plant.Part{
	Name: api.AccessPart, Keys: []string{"cluster.secret"}, Hint: "add a stack controller", Duty: "manages the Logins and Proxies",
	Script: &api.Binding{InNeeds: true},
	Spec:   func(to, from *api.ClusterSpec) { to.Secret = from.Secret },
	Start: func(p *plant.Plant) {
		p.Add(Start(p.Server, p.StoredClusters(), func(cluster kube.Key) bool { return p.Census.Named(cluster).Serving > 0 }))
	},
	Actions: []plant.ActionType{
		{Name: "rotateSecret", New: plant.NewAction[rotateSecret], Example: "{}",
			Doc: "Gives the shared Secret a new password, in every namespace, and recreates the Secret if it was deleted."},
	},
	Signals: signals, Metrics: metrics, Observe: observe,
}

const lockedOut plant.Signal = 0

var signals = []decl.Signal{
	lockedOut: {Name: "lockedOut", Heading: "clusters locked out", Unit: decl.Clusters, Doc: "The clusters whose Login or Proxy is not running with the Secret's password."},
}
