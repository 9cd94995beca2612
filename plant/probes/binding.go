package probes

import (
	"fmt"
	"reflect"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

var words = map[string][]string{"probe": api.ProbeTypes[:], "check": decl.Names(checks, func(c api.Check) string { return string(c) })}

var binding = &api.Binding{
	InNeeds: true, Group: "probes", Doc: "The probes that a cluster's new Pods get. These calls take no time.",
	Calls: []api.Function{
		{Name: "get", Params: "cluster, probe", Words: words, Returns: "probe", Func: (*templates).get, Doc: "The settings of the startup, liveness or readiness probe."},
		{Name: "set", Params: `cluster, probe, check = "pg_isready", initialDelay = 0, period = 10, failureThreshold = 3, successThreshold = 1`, Words: words, Func: (*templates).set,
			Doc: `Replaces a probe, or removes it with check = "off". A Pod that exists keeps its probes, so delete it to apply the change.`},
	},
	Values: []api.Value{{Name: "probe", Type: reflect.TypeFor[api.Probe](), Doc: `What ctx.probes.get returns. The check is "off" if there is no such probe.`}},
}

func (t *templates) get(_ *client.Context, cluster api.Cluster, name string) api.Probe {
	if probe := t.of(cluster.Key)[typeNamed(name)]; probe.On() {
		return probe
	}
	return api.Probe{Check: api.NoCheck}
}

func (t *templates) set(ctx *client.Context, cluster api.Cluster, name string, check api.Check, delay, period time.Duration, failures, successes int) error {
	probe := api.Probe{Check: check, InitialDelay: delay, Period: period, FailureThreshold: failures, SuccessThreshold: successes}
	changes := t.of(cluster.Key)[typeNamed(name)] != probe
	problem := t.edit(cluster.Key, typeNamed(name), func(p *api.Probe) { *p = probe })
	if problem != nil {
		return fmt.Errorf("%w: %s", kube.ErrInvalid, problem.What)
	}
	if changes {
		ctx.Remark("", func() string { return fmt.Sprintf("changes the %s probe of the new Pods of %s", name, cluster.Name) })
	}
	return nil
}
