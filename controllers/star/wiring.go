package star

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/controllers/internal/collector"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// readySamples stands for the ready sensor among the kinds that a script watches.
var readySamples = &kube.Kind{Name: "ready"}

// wire sets up all the watches and timers that trigger the script.
func (p *process) wire(o *tuning) {
	s, m := &p.settings, p.manager
	switch {
	case p.reconcile == nil:
	case o.poll > 0:
		m.Reconcile(rounds{p}, o.Options).Poll(o.poll)
		if p.sensors.Linear() != nil {
			return
		}
		m.Inform(p.keep(s.primary))
	default:
		p.watch(m.Reconcile(p, o.Options), o)
	}
	for _, h := range s.handlers {
		p.wireHandler(h)
	}
	kinds := s.owns
	if p.reconcile != nil {
		kinds = s.owned()
	}
	for _, k := range slices.Concat(kinds, s.watches, s.caches) {
		if p.channel(k) == nil && k != readySamples && !slices.Contains(p.cached, k) {
			m.Inform(p.keep(k))
		}
	}
	if p.disks != nil {
		p.disks.Start(m, p.sensors.Database())
	}
}

// keep records that a kind has a cache.
func (p *process) keep(k *kube.Kind) *kube.Kind {
	p.cached = append(p.cached, k)
	return k
}

func (p *process) watch(c *manager.Controller, o *tuning) {
	s := &p.settings
	c.For(p.keep(s.primary))
	for _, k := range s.owned() {
		c.Owns(p.keep(k))
	}
	var samples manager.Feed
	for _, k := range s.watches {
		if channel := p.channel(k); channel != nil {
			c.Listen(channel)
		} else if k == readySamples {
			samples = p.sensors.Ready().Samples
		} else {
			p.vocabulary.of(p.keep(k)).watch(c, p.keysFor)
		}
	}
	c.Resync(o.resync).WakeOn(samples)
}

// keysFor returns the keys to reconcile for a watched object: those with the same cluster label or, if it has no
// such label, all keys in its namespace.
func (p *process) keysFor(m *kube.Meta) []kube.Key {
	sel := kube.Selector{Namespace: m.Namespace}
	if cluster := api.ClusterOf(m); cluster.Name != "" && p.settings.primary == api.Clusters.Kind {
		return []kube.Key{cluster}
	} else if cluster.Name != "" {
		sel = api.Labelled(cluster)
	}
	return p.vocabulary.of(p.settings.primary).peek(p.manager, sel)
}

// channel returns the event channel of a sensor kind, and starts its collector on first use. It returns nil for
// any other kind.
func (p *process) channel(k *kube.Kind) *manager.Channel {
	switch k {
	case api.DiskUsage:
		if p.disks == nil {
			p.disks = collector.WatchDisks(p.manager, p.settings.threshold)
		}
		return p.disks.Crossings
	case api.InstanceHealth:
		if p.healthEvents == nil {
			p.healthEvents = collector.HealthChanges(p.manager, p.sensors.Database())
		}
		return p.healthEvents
	default:
		return nil
	}
}

var (
	changeFields = []string{"type", "key", "old", "new"}
	noticeFields = []string{"type", "key", "instance", "message"}
)

func (p *process) wireHandler(h handler) {
	if channel := p.channel(h.kind); channel != nil {
		channel.Handle(func(worker *client.Context, n manager.Notification) error {
			return p.handle(worker, h.function, n.Key, newBundle("event", noticeFields, starlark.String(h.kind.Name), keyValue(n.Key), starlark.String(n.Part), starlark.String(n.What)))
		})
		return
	}
	p.vocabulary.of(p.keep(h.kind)).handle(p.manager, p.settings.onRestart, func(worker *client.Context, what kube.EventType, old starlark.Value, now *object) error {
		key := now.meta().Key
		return p.handle(worker, h.function, key, newBundle("event", changeFields, starlark.String(what), keyValue(key), old, now))
	})
}
