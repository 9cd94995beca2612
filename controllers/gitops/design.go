package gitops

import (
	"math"
	"time"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Design is an Application's sync policy, and the flags of the controller that runs it.
type Design struct {
	refresh, jitter   time.Duration
	automated         bool
	selfHeal, respect bool
	backoff           backoff
	retryLimit        int
	ignored           []api.SpecKey
}

// Fields declares the options.
func (d *Design) Fields() []decl.Field {
	healing := decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Option("base", decl.Period(&d.backoff.base), "2s", "The wait after the first self-heal."),
			decl.Option("factor", decl.Count(&d.backoff.factor, 1, 100), "3", "The factor by which each self-heal multiplies the wait."),
			decl.Option("max", decl.Period(&d.backoff.max), "5m", "The longest wait."),
		}
	})
	return []decl.Field{
		decl.Option("refresh", decl.Period(&d.refresh), "2m", "The minimum time between fetches from Git."),
		decl.Option("jitter", decl.DurationOrOff(&d.jitter), "1m", "A random time of up to this much is added to each interval."),
		decl.Option("automated", decl.Bool(&d.automated), "true", "Whether it syncs. If not, it reports OutOfSync and changes nothing."),
		decl.Option("selfHeal", decl.Bool(&d.selfHeal), "false", "Whether a commit that has been synced is synced again when the cluster drifts from it."),
		decl.Section("selfHealBackoff", healing, "The wait between self-heals. Only a new commit resets it."),
		decl.Option("retryLimit", decl.Count(&d.retryLimit, 0, 1_000_000).OrWord("unlimited", func() { d.retryLimit = math.MaxInt }), "5",
			"How many times a failed sync is retried: after 10s, doubling up to 3m. Then it waits for a new commit, even with selfHeal."),
		decl.Option("ignoreDifferences", decl.List(&d.ignored, (*api.SpecKey).Type), "", "Keys of the spec that are left out of the comparison. A sync still applies them."),
		decl.Option("respectIgnoreDifferences", decl.Bool(&d.respect), "false", "Whether a sync leaves those keys alone too."),
	}
}

// check refuses options that do not go together.
func (d *Design) check() *decl.Problem {
	if d.selfHeal && !d.automated {
		return &decl.Problem{Key: "selfHeal", What: "a self-heal is an automated sync, but automated sync is off", Hint: "set automated: true, or remove this"}
	}
	if d.respect && d.ignored == nil {
		return &decl.Problem{Key: "respectIgnoreDifferences", What: "there are no differences to ignore", Hint: "add ignoreDifferences: [replicas], or remove this"}
	}
	return nil
}

// Setup runs the syncer on each Application, whenever its cluster's spec changes and when a fetch is due.
func (d *Design) Setup(m *manager.Manager, sensors api.Sensors) {
	period, random := sim.Delay{Min: d.refresh, Max: d.refresh + d.jitter}, m.Stream("refresh")
	r := &syncer{
		apps: client.For(api.Applications, m.CacheAfterWrites), clusters: client.For(api.Clusters, m.CacheAfterWrites),
		git: sensors.Git(), period: func() time.Duration { return period.Draw(random) }, fetched: map[kube.Key]fetch{},
		ignored: d.ignored, automated: d.automated, selfHeal: d.selfHeal, backoff: d.backoff, retryLimit: d.retryLimit,
	}
	if d.respect {
		r.preserved = d.ignored
	}
	options := manager.Options{Workers: 20, Queue: manager.ClassicQueue, Predicates: manager.Predicates{Default: manager.GenerationChanged}}
	decl.SetDefaults(options.Backoff.Type().Fields())
	c := m.Reconcile(r, options).For(api.Applications.Kind)
	manager.Watches(c, api.Clusters, func(cluster api.Cluster) []kube.Key { return []kube.Key{api.ApplicationKey(cluster.Key)} })
}

// Role says what the controller needs and what it looks after.
func (d *Design) Role() api.Role {
	return api.Role{LooksAfter: []api.Part{api.GitPart}, Ignored: d.ignored, Invalid: d.check()}
}

// Loop describes the controller.
func (d *Design) Loop() controllers.Loop {
	loop := controllers.Loop{
		Wakes: "on edits, and every " + decl.FormatDuration(d.refresh), Decides: "applies each new commit", Feedback: api.ByCache,
		Acts: "patch the spec", Files: []string{"gitops/syncer.go", "gitops/heal.go", "gitops/retry.go"},
	}
	if d.jitter > 0 {
		loop.Wakes += " to " + decl.FormatDuration(d.refresh+d.jitter)
	}
	if d.selfHeal {
		loop.Decides += ", and undoes edits"
	}
	if !d.automated {
		loop.Decides, loop.Acts, loop.Files = "compares, and never syncs", "report OutOfSync", []string{"gitops/syncer.go", "gitops/alertonly.go"}
	}
	loop.Aims, loop.Holds = api.GitKind.Peer, "the spec"
	return loop
}
