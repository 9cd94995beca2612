package catalog

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// onTraffic is an action that needs some.
type onTraffic struct{ onClusters }

func (onTraffic) Part() record.Part { return record.AtPlant }

func (onTraffic) Check(c plant.Config) *decl.Problem { return lacking(c, plant.Shape{Loaded: true}) }

func perSecond(rate float64) string { return record.Value(rate).Format(decl.PerSecond) }

type changeTraffic struct {
	onTraffic
	rate        float64
	over, lasts time.Duration
}

func (a *changeTraffic) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("rate", decl.Frequency(&a.rate), "How many requests come from then on. This alone is a step."),
			decl.Option("over", decl.Duration(&a.over), "0s", "Makes it a ramp of this long."),
			decl.Option("for", span(&a.lasts), "forever", "Makes it a spike of this long."),
			a.clustersField(),
		}
	}).Short("rate").Checked(func() *decl.Problem {
		if a.over > 0 && a.lasts != sim.Never {
			return &decl.Problem{Key: "for", What: "this is both a ramp and a spike", Cure: "keep one of over and for; a second entry can ramp back"}
		}
		return nil
	})
}

func (a *changeTraffic) Describe() string {
	switch {
	case a.over > 0:
		return fmt.Sprintf("traffic ramps to %s over %s", perSecond(a.rate), decl.FormatDuration(a.over))
	case a.lasts != sim.Never:
		return "traffic jumps to " + perSecond(a.rate) + lasting(a.lasts)
	default:
		return "traffic steps to " + perSecond(a.rate)
	}
}

func (a *changeTraffic) Apply(s Stage) {
	if *s.Hits++; a.lasts == sim.Never {
		s.Plant.Traffic[s.Cluster].Change(a.rate, a.over)
	} else {
		s.Plant.Traffic[s.Cluster].Spike(a.rate, a.lasts)
	}
}

type waveTraffic struct {
	onTraffic
	peak          float64
	period, lasts time.Duration
}

func (a *waveTraffic) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("peak", decl.Frequency(&a.peak), "How many requests come halfway through each period."),
			decl.Required("period", decl.Period(&a.period), "From one peak to the next."),
			decl.Option("for", span(&a.lasts), "forever", "How long it goes on."),
			a.clustersField(),
		}
	})
}

func (a *waveTraffic) Describe() string {
	return fmt.Sprintf("traffic swings to %s and back every %s%s", perSecond(a.peak), decl.FormatDuration(a.period), unlessEndless(a.lasts))
}

func (a *waveTraffic) Apply(s Stage) {
	*s.Hits++
	s.Plant.Traffic[s.Cluster].Wave(a.peak, a.period, a.lasts)
}

type disturb struct {
	by    float64
	lasts time.Duration
}

func (a *disturb) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("by", decl.Number(&a.by, -api.MaxLevel, api.MaxLevel), "How much, in the units of the control. It comes after the limits, and before the dead time."),
			decl.Option("for", span(&a.lasts), "forever", "How long it lasts."),
		}
	}).Short("by")
}

func (*disturb) analog() {}

func (*disturb) Check(c plant.Config) *decl.Problem { return lacking(c, plant.Shape{Analog: true}) }

func (*disturb) Part() record.Part { return record.AtPlant }

func (a *disturb) Describe() string {
	return "a disturbance of " + record.Number(a.by) + " joins the input" + unlessEndless(a.lasts)
}

func (a *disturb) Apply(s Stage) {
	*s.Hits++
	s.Plant.Linear.Disturb(a.by, a.lasts)
}
