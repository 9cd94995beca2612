package manager

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// Config is how a controller of any type is deployed. The zero value is one
// process that watches everything.
type Config struct {
	Copies, Shards int
	Election       Election
	QPS            float64
	Burst          int
	SyncPeriod     time.Duration
	Namespaces     []string
	Selector       kube.LabelSelector
	// Rules are the controller's role. If they are nil, it may do everything.
	Rules []kube.Rule
}

// RoleField declares the role, for a world with these kinds.
func (c *Config) RoleField(kinds []*kube.Kind) decl.Field {
	rules := decl.List(&c.Rules, func(r *kube.Rule) decl.Type {
		return decl.Mapping(func() []decl.Field { return r.Fields(kinds) }).Checked(r.Check)
	})
	rules.Name, rules.Begin = "list of rules", func() { c.Rules = []kube.Rule{} }
	return decl.Option("role", rules, "", "The controller's RBAC rules, each as {resources: [Pod], verbs: [get, list, watch]}. Any other call to the API server is Forbidden. By default, it may do everything.")
}

// Fields declares the options.
func (c *Config) Fields() []decl.Field {
	return []decl.Field{
		decl.Option("copies", decl.Count(&c.Copies, 1, 10), "1", "How many processes run the controller. Without leaderElection, all of them are active."),
		decl.Option("leaderElection", c.Election.declare(), "false", "Whether only the holder of a Lease is active. The others are on standby, with empty caches."),
		decl.Option("qps", decl.Number(&c.QPS, 0.001, 1e9).OrWord("off", func() { c.QPS = 0 }), "off", "Each process's client-side rate limit, in calls per second. client-go's default is 5, and controller-runtime's is off."),
		decl.Option("burst", decl.Count(&c.Burst, 1, 1_000_000), "10", "How many calls a process may make at once before qps applies."),
		decl.Option("syncPeriod", decl.DurationOrOff(&c.SyncPeriod), "off", "The informers' own resync period, with 10% jitter. It replays each cache as update events, which predicates may filter out, and does not call the API server."),
		decl.Option("namespaces", decl.List(&c.Namespaces, decl.Text), "", "The namespaces that the controller watches and lists. By default, all of them."),
		decl.Option("selector", c.Selector.Type(), "", "A label selector for everything that the controller watches and lists, such as app=postgres, which a cluster and its dependents have."),
		decl.Option("shards", decl.Count(&c.Shards, 1, 100), "1", "Divides the namespaces among this many deployments of the controller."),
	}
}

// scope returns a filter for the objects that a shard sees, or nil if it sees all
// objects.
func (c *Config) scope(shard int) func(*kube.Object) bool {
	if c.Namespaces == nil && c.Selector == nil && c.Shards <= 1 {
		return nil
	}
	return func(o *kube.Object) bool {
		// An object in no namespace, such as a Node, belongs to no application, so the selector does not apply to it.
		return o.Namespace == "" || c.covers(shard, o.Namespace) && c.Selector.Matches(o.Labels)
	}
}

func (c *Config) covers(shard int, namespace string) bool {
	return namespace == "" || (c.Namespaces == nil || slices.Contains(c.Namespaces, namespace)) && (c.Shards <= 1 || shardOf(namespace, c.Shards) == shard)
}

// Covers reports whether an object is in this process's namespaces. Use it to
// filter input that does not come from a watch.
func (m *Manager) Covers(key kube.Key) bool { return m.host.Conn.CoversNamespace(key.Namespace) }

// shardOf assigns numbered namespaces to shards round-robin, and other namespaces
// by a hash.
func shardOf(namespace string, shards int) int {
	if n, err := strconv.Atoi(namespace[strings.LastIndexByte(namespace, '-')+1:]); err == nil {
		return n % shards
	}
	h := fnv.New32a()
	_, _ = h.Write([]byte(namespace)) // a hash never fails
	return int(h.Sum32() % uint32(shards))
}
