package pods

import (
	"reflect"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

var binding = &api.Binding{
	Noun: "Pods", Hint: "remove plant.linear, which stands in place of the cluster",
	Sensors: []api.Function{{
		Name: "ready", Params: "cluster", Returns: "reading", Doc: "How many Pods are ready. The sample's number tells one that has been acted on from a new one.",
		Func: func(s api.Sensor, ctx *client.Context, c api.Cluster) api.Reading { return s.Read(ctx, c.UID) },
	}},
	Values: []api.Value{{Name: "reading", Type: reflect.TypeFor[api.Reading](), Doc: "What ctx.sensors.ready returns."}},
}
