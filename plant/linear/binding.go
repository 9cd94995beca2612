package linear

import (
	"reflect"

	"github.com/loopsim/loopsim/plant/api"
)

var binding = &api.Binding{
	Noun: "a plant that is a transfer function", Hint: "give the scenario a plant.linear",
	Sensors: []api.Function{{Name: "output", Returns: "measurement", Func: api.Linear.Sense, Doc: "A linear plant's output, its target, and the actuator's position."}},
	Calls:   []api.Function{{Name: "drive", Params: "control", Func: api.Linear.Drive, Doc: "Moves a linear plant's actuator, within its limits."}},
	Values:  []api.Value{{Name: "measurement", Type: reflect.TypeFor[api.Measurement](), Doc: "What ctx.sensors.output returns."}},
}
