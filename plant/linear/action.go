package linear

import (
	"fmt"
	"math"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

type disturb struct {
	by    float64
	lasts time.Duration
}

func (a *disturb) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("by", decl.Number(&a.by, -api.MaxLevel, api.MaxLevel), "The size of the disturbance, in the units of the control. It is added after the limits, and before the dead time."),
			decl.Option("for", plant.Span(&a.lasts), "forever", "How long it lasts."),
		}
	}).Short("by")
}

func (*disturb) WithoutCluster() {}

func (*disturb) Check(c plant.Config) *decl.Problem { return c.Lacking(api.LinearPart) }

func (*disturb) Part() record.Part { return record.AtPlant }

func (a *disturb) Describe() string {
	return "a disturbance of " + record.Number(a.by) + " is added to the input" + plant.UnlessEndless(a.lasts)
}

func (a *disturb) Apply(s plant.Stage) {
	*s.Hits++
	wiringOf(s.Plant).plant.Disturb(a.by, a.lasts)
}

func exampleDisturbance(s plant.Situation) string {
	if control := s.Now(ControlSignal); math.Abs(control) >= 0.01 && math.Abs(control) < 1e6 {
		return fmt.Sprintf("{by: %s}", record.Number(-control/2))
	}
	return "{by: -0.5}"
}
