package catalog

import (
	"fmt"
	"sync"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/parts"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

type sensorOutage struct {
	sensor string
	silent bool
	lasts  time.Duration
}

func (a *sensorOutage) Type() decl.Type {
	mode := decl.OneOf(&a.silent, decl.Choice[bool]{Word: "error"}, decl.Choice[bool]{Word: "timeout", Value: true})
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("sensor", decl.Word(&a.sensor, sensorNames()...),
				"Which sensor. With health, every query of an instance's health or settings also fails; with disk, df also fails. With cpu, reads fail. The ready and output sensors keep their last value."),
			decl.Option("mode", mode, "error", "Whether a query fails at once, or waits for its timeout."),
			decl.Required("for", plant.Span(&a.lasts), "How long it lasts."),
		}
	})
}

func (a *sensorOutage) Check(c plant.Config) *decl.Problem {
	part, _ := findSensor(a.sensor)
	return c.Lacking(part)
}

func (*sensorOutage) WithoutCluster() {}

func (*sensorOutage) Part() record.Part { return record.AtSensor }

func (a *sensorOutage) Describe() string {
	return "the " + a.sensor + " sensor " + plant.Either(a.silent, "times out", "fails") + plant.Lasting(a.lasts)
}

func (a *sensorOutage) Apply(s plant.Stage) {
	if _, sensor := findSensor(a.sensor); sensor.Fail(s.ControllerView, a.silent, a.lasts) {
		*s.Hits++
	}
}

func sensorOutageExample(s plant.Situation) string {
	if sensor := s.Lead(func(p *plant.Part) bool { return p.MainSensor != "" }).MainSensor; sensor != "" {
		return fmt.Sprintf("{sensor: %s, for: %s}", sensor, s.Awhile)
	}
	return ""
}

var sensorNames = sync.OnceValue(func() []string {
	name := func(s plant.Sensor) string { return s.Name }
	return decl.Names(documented(ofAllParts(func(p *plant.Part) []plant.Sensor { return p.Sensors }), name), name)
})

func findSensor(name string) (api.Part, plant.Sensor) {
	for _, p := range parts.All {
		for _, sensor := range p.Sensors {
			if sensor.Name == name {
				return p.Name, sensor
			}
		}
	}
	panic("catalog: no sensor " + name) // the option takes only their names
}
