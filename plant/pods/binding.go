package pods

import (
	"reflect"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

var binding = &api.Binding{
	Noun: "Pods", Hint: "remove plant.linear, which replaces the cluster",
	Sensors: []api.Function{{
		Name: "ready", Params: "cluster", Returns: "reading", Doc: "How many Pods are ready. Use the sample's number to tell a new sample from one that you have already acted on.",
		Func: func(s api.Sensor, ctx *client.Context, c api.Cluster) api.Reading { return s.Read(ctx, c.UID) },
	}},
	Values: []api.Value{{Name: "reading", Type: reflect.TypeFor[api.Reading](), Doc: "What ctx.sensors.ready returns."}},
}
