package traffic

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// onTraffic is embedded by the actions that need traffic.
type onTraffic struct{ plant.OnClusters }

func (onTraffic) Part() record.Part { return record.AtPlant }

func (onTraffic) Check(c plant.Config) *decl.Problem { return c.Lacking(api.TrafficPart) }

func perSecond(rate float64) string { return record.Value(rate).Format(decl.PerSecond) }

type changeTraffic struct {
	onTraffic
	rate        float64
	over, lasts time.Duration
}

func (a *changeTraffic) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("rate", decl.Frequency(&a.rate), "The new request rate. With no other option, the change is a step."),
			decl.Option("over", decl.Duration(&a.over), "0s", "Makes the change a ramp of this length."),
			decl.Option("for", plant.Span(&a.lasts), "forever", "Makes the change a spike of this length."),
			a.ClustersField(),
		}
	}).Short("rate").Checked(func() *decl.Problem {
		if a.over > 0 && a.lasts != sim.Never {
			return &decl.Problem{Key: "for", What: "this is both a ramp and a spike", Hint: "keep one of over and for; a second entry can ramp back"}
		}
		return nil
	})
}

func (a *changeTraffic) Describe() string {
	switch {
	case a.over > 0:
		return fmt.Sprintf("traffic ramps to %s over %s", perSecond(a.rate), decl.FormatDuration(a.over))
	case a.lasts != sim.Never:
		return "traffic jumps to " + perSecond(a.rate) + plant.Lasting(a.lasts)
	default:
		return "traffic steps to " + perSecond(a.rate)
	}
}

func (a *changeTraffic) Apply(s plant.Stage) {
	*s.Hits++
	if a.lasts == sim.Never {
		of(s.Plant).byCluster[s.Cluster].Change(a.rate, a.over)
	} else {
		of(s.Plant).byCluster[s.Cluster].Spike(a.rate, a.lasts)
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
			decl.Required("peak", decl.Frequency(&a.peak), "The request rate halfway through each period."),
			decl.Required("period", decl.Period(&a.period), "The time from one peak to the next."),
			decl.Option("for", plant.Span(&a.lasts), "forever", "How long the wave lasts."),
			a.ClustersField(),
		}
	})
}

func (a *waveTraffic) Describe() string {
	return fmt.Sprintf("traffic swings to %s and back every %s%s", perSecond(a.peak), decl.FormatDuration(a.period), plant.UnlessEndless(a.lasts))
}

func (a *waveTraffic) Apply(s plant.Stage) {
	*s.Hits++
	of(s.Plant).byCluster[s.Cluster].Wave(a.peak, a.period, a.lasts)
}

func exampleChange(s plant.Situation) string {
	if rate := s.Now("traffic"); rate >= 1 {
		return fmt.Sprintf("{rate: %.0f/s}", 2*rate)
	}
	return ""
}

func exampleWave(s plant.Situation) string {
	if rate := s.Now("traffic"); rate >= 1 {
		return fmt.Sprintf("{peak: %.0f/s, period: %s}", 2*rate, s.Awhile)
	}
	return ""
}
