package toypart

import (
	"math/rand/v2"
	"reflect"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	chillerName api.Part     = "chiller"
	roomHeat    plant.Signal = 0
	staysCool                = "stays-cool"
)

// chillerPart cools the machine room. While it is off the room warms by a degree a second.
var chillerPart = &plant.Part{
	Name: chillerName, Keys: []string{"plant.chiller"}, Hint: "give plant a chiller",
	Options: plant.Options{Plant: func(c *plant.Config) []decl.Field {
		return []decl.Field{decl.Section("chiller", decl.Mapping(plant.OptionsOf[options](c).fields), "Cools the machine room.")}
	}},
	Build: func(p *plant.Plant) { p.Add(&chiller{options: plant.OptionsOf[options](p.Config)}) },
	Offer: func(s *plant.ControllerView) any { return plant.Model[*chiller](s.Plant) },
	Script: &api.Binding{
		InNeeds: true,
		Sensors: []api.Function{{Name: "room", Returns: "room", Func: (*chiller).room, Doc: "How the machine room is."}},
		Group:   "chiller", Doc: "The chiller's control panel.",
		Calls: []api.Function{{
			Name: "reset", Params: `breaker, delay = 2`, Words: map[string][]string{"breaker": {"main", "pump"}}, Slow: true, Func: (*chiller).reset,
			Doc: "Closes a breaker, which starts the chiller at once.",
		}},
		Values: []api.Value{{Name: "room", Type: reflect.TypeFor[room](), Doc: "What ctx.sensors.room returns."}},
	},
	Actions: []plant.ActionType{
		{Name: "tripChiller", New: plant.NewAction[trip], Example: "{breaker: main}", Doc: "The chiller loses power, and has to be reset."},
	},
	Faults: []plant.FaultClass{{
		Name: "trip-chiller", Action: "tripChiller", Doc: "tripped chillers", Length: plant.NeverLasts,
		Draw: func(*rand.Rand, *plant.Shape) *plant.FaultTarget { return mainBreaker },
	}},
	Signals: []decl.Signal{roomHeat: {Name: "roomHeat", Charted: true, Doc: "Degrees above normal in the machine room."}},
	Metrics: []plant.Metric{
		plant.MetricOf(decl.Metric{Name: "timeUncooled", Unit: decl.Seconds, Headline: true, Doc: "The time in which the chiller was off."},
			func(c *chiller, _ *manager.Group) float64 { return c.off.Total.Seconds() }),
	},
	Invariants: []decl.Invariant{{Name: staysCool, Doc: "The chiller is never off for longer than plant.chiller.tolerance."}},
	Observe:    observe,
}

var mainBreaker = &plant.FaultTarget{Options: [][]string{{"breaker", "main"}}}

type options struct{ resetTime, tolerance time.Duration }

func (o *options) fields() []decl.Field {
	return []decl.Field{
		decl.Option("resetTime", decl.Duration(&o.resetTime), "40s", "How long the chiller takes to start again."),
		decl.Option("tolerance", decl.Duration(&o.tolerance), "30s", "How long the room can go without it."),
	}
}

type trip struct{ breaker string }

func (a *trip) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{decl.Option("breaker", decl.Word(&a.breaker, "main", "pump"), "main", "Which breaker trips.")}
	})
}

func (*trip) Check(c plant.Config) *decl.Problem { return c.LackingNamed(chillerName, "chiller") }

func (a *trip) Describe() string { return "the chiller's " + a.breaker + " breaker trips" }

func (*trip) Part() record.Part { return record.AtPlant }

func (a *trip) Apply(s plant.Stage) {
	if c := plant.Model[*chiller](s.Plant); !c.off.Running {
		*s.Hits++
		c.tripped = a.breaker
		c.setOff(true)
		s.Server.Kernel.After(c.resetTime, func() { c.setOff(false) })
	}
}

type chiller struct {
	*options
	lane    *plant.Observer
	off     plant.Stopwatch
	tripped string
	overdue *sim.Timer
	finding plant.Condition
}

type room struct {
	Cooled  bool
	Tripped string
}

func (c *chiller) room(*client.Context) room { return room{!c.off.Running, c.tripped} }

func (c *chiller) reset(ctx *client.Context, breaker string, delay time.Duration) error {
	ctx.Sleep(delay)
	if breaker != c.tripped {
		return kube.ErrConflict
	}
	c.setOff(false)
	return nil
}

var chillerKind = record.EntityKind{Name: "chiller", Noun: "chiller", Display: record.AsRows, Order: 90}

func observe(o *plant.Observer) any {
	c := plant.Model[*chiller](o.Plant)
	c.lane = o
	c.overdue = o.Kernel.NewTimer(func() { o.Violate(staysCool, "the room overheated", o.Kernel.Cause()) })
	c.finding = plant.Condition{
		Lane: o, IfOpen: record.Failing,
		Template: record.Finding{
			Code: "no-cooling", Name: "loss of cooling", Harm: record.Unavailable, Signal: "roomHeat", Metrics: []string{"timeUncooled"}, Breaks: []string{staysCool},
		},
		Describe: plant.OpenOr("has had no cooling since %s%s", "had no cooling for %s"),
		Holder: func(*plant.Problem) record.Hold {
			return record.Hold{
				Code: "chiller-reset", Holder: "the chiller", Text: "the chiller was being reset",
				Option: record.Option{Path: "plant.chiller.resetTime", Try: "5s"},
			}
		},
	}
	o.Finish = func(*record.Lane) (string, sim.Cause) {
		c.off.Set(o.Kernel.Now(), false)
		return "", 0
	}
	c.setOff(false)
	return c
}

func (c *chiller) setOff(off bool) {
	o := c.lane
	c.off.Set(o.Kernel.Now(), off)
	o.Plot(roomHeat, 0, plant.Indicator(off))
	c.finding.Set(o.Census.Tallies[0], off)
	if off {
		c.overdue.After(c.tolerance)
		o.Recorder.Show(&chillerKind, "frosty", record.Condition{State: "tripped", Phase: record.Halted, Health: record.Critical})
	} else {
		c.overdue.Stop()
		o.Recorder.Show(&chillerKind, "frosty", record.Condition{State: "humming"})
	}
}
