package cloud

import (
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// Config is how the provider behaves.
type Config struct {
	Latency, ProvisionTime, ReadLag sim.Delay
	// QPS and TokenLifetime have no limit if zero.
	QPS           float64
	Burst         int
	TokenLifetime time.Duration
	Provisioned   bool
}

// Fields declares the options.
func (c *Config) Fields() []decl.Field {
	return []decl.Field{
		decl.Option("latency", decl.Delay(&c.Latency), "200ms", "The round-trip time of one call. The call takes effect halfway through."),
		decl.Option("provisionTime", decl.Delay(&c.ProvisionTime), "10s", "The time from a create until the resource is ready."),
		decl.Option("readLag", decl.Delay(&c.ReadLag), "0s", "How long a change takes to show in gets and lists. Writes and tokens never lag."),
		decl.Option("qps", decl.Number(&c.QPS, 0.001, 1e9).OrWord("off", func() { c.QPS = 0 }), "off", "The calls per second that the cloud serves, for all callers together. It rejects the rest with TooManyRequests."),
		decl.Option("burst", decl.Count(&c.Burst, 1, 1_000_000), "10", "How many calls it serves at once before qps applies."),
		decl.Option("tokenLifetime", decl.Period(&c.TokenLifetime).OrWord("forever", func() { c.TokenLifetime = 0 }), "forever", "How long it remembers an idempotency token."),
		decl.Option("provisioned", decl.Bool(&c.Provisioned), "true", "Whether the clusters at time 0 already have the resources that their controllers would create. If not, the cloud starts empty."),
	}
}
