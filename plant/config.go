package plant

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Config is the plant at time zero.
type Config struct {
	*Shape
	Fleet
	Name string
	Spec api.ClusterSpec
	// Clock gives the time of day.
	Clock record.Clock
	// Kinds are the kinds that the scenario declares. All its lanes share them.
	Kinds []*kube.Kind
	// options holds a pointer to each part's options.
	options []any
}

// OptionsOf returns a part's options, which are looked up by their type. Copies of a Config share the options, so
// only the code that reads a scenario may modify them.
func OptionsOf[T any](c *Config) *T {
	options, found := find[*T](c.options)
	if !found {
		options = new(T)
		c.options = append(slices.Clip(c.options), options)
	}
	return options
}

// EditOptions returns a part's options, to be changed in this Config alone.
func EditOptions[T any](c *Config) *T {
	shared := OptionsOf[T](c)
	own := new(*shared)
	c.options = slices.Clone(c.options)
	c.options[slices.Index(c.options, any(shared))] = own
	return own
}

func find[T any](list []any) (t T, found bool) {
	for i := 0; i < len(list) && !found; i++ {
		t, found = list[i].(T)
	}
	return t, found
}

// InitialSpec returns the clusters' spec at time zero, with only the keys that the plant has.
func (c *Config) InitialSpec() api.ClusterSpec {
	spec := api.ClusterSpec{Replicas: c.Spec.Replicas, Memory: c.Spec.Memory, Protected: c.Spec.Protected}
	for _, p := range c.Parts {
		if p.Spec != nil {
			p.Spec(&spec, &c.Spec)
		}
	}
	return spec
}

// SharedFields declares the parts' keys that a lane cannot override. They are read before the other keys.
func (c *Config) SharedFields(parts List) (fields []decl.Field) {
	for _, p := range parts {
		if p.Options.Shared != nil {
			fields = append(fields, p.Options.Shared(c)...)
		}
	}
	return fields
}

// Sections declares the keys of a scenario that describe the plant. The fields in others are inserted before the
// sensors section.
func (c *Config) Sections(parts List, others ...decl.Field) []decl.Field {
	gather := func(of func(*Options) func(*Config) []decl.Field) func() []decl.Field {
		return func() (fields []decl.Field) {
			for _, p := range parts {
				if declare := of(&p.Options); declare != nil {
					fields = append(fields, declare(c)...)
				}
			}
			return fields
		}
	}
	top := gather(func(o *Options) func(*Config) []decl.Field { return o.Top })
	machines := gather(func(o *Options) func(*Config) []decl.Field { return o.Plant })
	sensors := gather(func(o *Options) func(*Config) []decl.Field { return o.Sensors })
	return slices.Concat([]decl.Field{
		decl.Section("cluster", decl.Mapping(c.ClusterFields), "The PostgresCluster's spec at time 0, already converged. A database key, such as storage, makes its Pods a database."),
		decl.Section("plant", decl.Mapping(machines), "The nodes, Postgres, the volumes and the network, and how fast each is."),
	}, top(), others, []decl.Field{
		decl.Section("sensors", decl.Mapping(sensors), "The delay and noise of each sensor. With all options 0, a sensor is read on demand."),
	})
}

// Check rejects a plant that could not exist. The problem's Key is a dot-separated path of keys.
func (c *Config) Check() *decl.Problem {
	problem := c.checkFleet()
	for _, p := range c.Parts {
		if problem == nil && p.Check != nil {
			problem = p.Check(c)
		}
	}
	return problem
}

// ClusterFields declares the cluster section.
func (c *Config) ClusterFields() []decl.Field {
	return append(append(SpecFields(&c.Spec), c.clusterFields()...),
		decl.Option("ephemeral", decl.Bool(&c.Spec.Ephemeral), "false", "Keeps each instance's data in its Pod, and not on a claim's volume."),
		decl.Option("secret", decl.Text(&c.Spec.Secret).Where(validSecret), "credentials", "Names the Secret that the clusters of a namespace share, and gives each a Login and a Proxy with its password."),
		decl.Option("spread", decl.OneOf(&c.Spec.Spread, decl.Choice[api.Spread]{Word: "none"},
			decl.Choice[api.Spread]{Word: "preferred", Value: api.PreferredSpread}, decl.Choice[api.Spread]{Word: "required", Value: api.RequiredSpread}), "none",
			"Whether a new Pod goes to a zone that has the fewest of the cluster's Pods. If no such zone can take it, preferred uses another zone, and required leaves it Pending."),
		decl.Option("name", decl.Text(&c.Name).Where(validName), "db", "The cluster's name. Its first Pods are NAME-0, NAME-1 and so on."))
}

func validName(name string) *decl.Problem {
	if name == "" || len(name) > 57 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || name == "node" {
		return &decl.Problem{What: fmt.Sprintf("%q is not a valid cluster name", name), Hint: "use up to 57 lower-case letters, digits and hyphens, such as orders-db"}
	}
	return nil
}

func validSecret(name string) *decl.Problem {
	if validName(name) != nil {
		return &decl.Problem{What: fmt.Sprintf("%q is not a valid Secret name", name), Hint: "use lower-case letters, digits and hyphens, such as credentials"}
	}
	return nil
}
