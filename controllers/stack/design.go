package stack

import (
	"time"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Design says how the children are divided among controllers, and what triggers those
// controllers.
type Design struct {
	manager.Options
	ordered, split, watchSecret bool
	resync                      time.Duration
}

// Fields declares the options.
func (d *Design) Fields() []decl.Field {
	return append([]decl.Field{
		decl.Option("ordered", decl.Bool(&d.ordered), "true", "Whether each child waits for what it depends on."),
		decl.Option("split", decl.Bool(&d.split), "false", "Gives each kind of child a controller of its own, with its own queue and workers."),
		decl.Option("watchSecret", decl.Bool(&d.watchSecret), "true", "Whether a change of the Secret queues every cluster that uses it."),
		decl.Option("resync", decl.DurationOrOff(&d.resync), "off", "A timer that queues every key, bypassing backoff and predicates."),
	}, d.Options.Fields(api.Clusters.Kind, api.Pods.Kind, api.Secrets.Kind, api.Logins.Kind, api.Proxies.Kind)...)
}

// Setup runs one controller with both steps, or a controller for each step.
func (d *Design) Setup(m *manager.Manager, _ api.Sensors) {
	m.Inform(api.Secrets.Kind)
	login, proxy := loginStep(m.CacheAfterWrites), proxyStep(m.CacheAfterWrites)
	if !d.ordered {
		login.dependency, proxy.dependency = noDependency{}, noDependency{}
	}
	var first, second *manager.Controller
	if d.split {
		first, second = d.run(m, login), d.run(m, proxy)
	} else {
		first = d.run(m, login, proxy)
		second = first
	}
	manager.Watches(first.Owns(api.Logins.Kind), api.Pods, func(pod api.Pod) []kube.Key { return []kube.Key{api.ClusterOf(&pod.Meta)} })
	second.Owns(api.Proxies.Kind)
	if second != first {
		second.Owns(api.Logins.Kind)
	}
}

func (d *Design) run(m *manager.Manager, steps ...step) *manager.Controller {
	r := &reconciler{client.For(api.Clusters, m.Cache), client.For(api.Secrets, m.Cache), steps}
	c := m.Reconcile(r, d.Options).For(api.Clusters.Kind).Resync(d.resync)
	if d.watchSecret {
		manager.Watches(c, api.Secrets, func(secret api.Plain[api.SecretSpec]) []kube.Key { return usersOf(m, secret.Key) })
	}
	return c
}

// usersOf maps a Secret to the clusters that name it. The Secret has no owner reference to
// follow.
func usersOf(m *manager.Manager, secret kube.Key) (users []kube.Key) {
	for _, cluster := range manager.Peek(m, api.Clusters, kube.Selector{Namespace: secret.Namespace}) {
		if cluster.Spec.Secret == secret.Name {
			users = append(users, cluster.Key)
		}
	}
	return users
}

// Role says what the controller needs and what it looks after.
func (*Design) Role() api.Role { return api.LookingAfter(api.AccessPart) }

// Loop describes the controller.
func (d *Design) Loop() controllers.Loop {
	loop := controllers.Loop{
		Wakes: "on events", Decides: "ensures each child in turn", Feedback: api.ByCache, Acts: "write the Login and the Proxy",
		Period: d.resync, Files: []string{"stack/stack.go", "stack/steps.go", "stack/design.go"},
	}
	if !d.watchSecret {
		loop.Wakes += ", but not the Secret's"
	}
	if d.resync > 0 {
		loop.Wakes += ", and every " + decl.FormatDuration(d.resync)
	}
	if !d.ordered {
		loop.Decides, loop.Files = "ensures both children at once", append([]string{"stack/unordered.go"}, loop.Files...)
	}
	loop.Aims, loop.Holds = "the spec", "the children"
	return loop
}
