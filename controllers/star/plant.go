package star

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// plantMembers declares the sensors and the actuators. Most come from the parts' bindings. The members that are
// written here need the script's collector, or have types that a binding cannot convert.
func (w *vocabulary) plantMembers() []member {
	const instance = "instance, timeout = 1"
	sensors := []member{
		{name: "disks", params: "cluster", returns: "disks", call: readDisks, doc: "Each disk that has been measured since the controller started. It needs DiskUsage in watches or caches."},
		{name: "cpu", params: "cluster", returns: "usage" + withError, call: readCPU, doc: "The CPU of the Pods under traffic, as kubectl top would show it."},
	}
	calls := []member{
		{name: "postgres", doc: "The agent beside each instance. Name the instance by its Pod or the Pod's name. The agent answers while Postgres is down. A call to an unreachable one takes the whole timeout.", members: []member{
			{name: "health", params: instance, returns: "health" + withError, slow: true, call: ask("health", api.Database.Health), doc: "The instance's role, its problem if it has one, and its positions in the WAL."},
			{name: "settings", params: instance, returns: "settings" + withError, slow: true, call: ask("settings", api.Database.Settings), doc: "The instance's parameters, on disk and in effect."},
			{name: "disk", params: instance, returns: "disk" + withError, slow: true, call: ask("disk", api.Database.Disk), doc: "The instance's current disk usage."},
			{name: "run", params: `instance, command, target = "", parameters = None, version = 0, wait = 0, timeout = 1`, returns: anError, slow: true, call: command,
				doc: "Gives a command: promote, demote or follow (a target to stream from), rewind, clone, resume-replay, drop-slot (a target's), configure (parameters), reload, restart, stop, start, " +
					"prepare (a version), upgrade, swap or discard. Promote, rewind, clone and upgrade continue after the call returns; wait sets how long the call waits for them."},
		}},
		{name: "git", doc: "The repository that holds the clusters' manifest. A commit sends no event.", members: []member{
			{name: "fetch", returns: "commit" + withError, slow: true, call: fetch, doc: "The newest commit."},
		}},
	}
	for _, b := range w.parts {
		sensors = append(sensors, w.partMembers(b, b.Sensors)...)
		own := w.partMembers(b, b.Calls)
		if b.Group != "" {
			own = []member{{name: b.Group, doc: b.Doc, members: own}}
		}
		calls = append(calls, own...)
	}
	name := func(m member) string { return m.name }
	group := member{name: "sensors", doc: "The latest measurements. Reading them takes no time, but they may be old.", members: decl.SortByName(sensors, sensorOrder, name)}
	return append([]member{group}, decl.SortByName(calls, callOrder, name)...)
}

// answerType is the result type of a sensor or an actuator.
type answerType struct {
	name, doc string
	typ       reflect.Type
	// fields are the field names, if the result is a bundle.
	fields []string
}

var (
	disksFields  = []string{"instances", "taken", "failing"}
	usageFields  = []string{"utilization", "millicores", "request", "taken", "window"}
	commitFields = []string{"number", "spec", "omitted"}
)

func answers(parts []api.Binding) []answerType {
	all := []answerType{
		{name: "disks", fields: disksFields, doc: "What ctx.sensors.disks returns: a dict of each disk by its instance's name, when they were measured, and whether the sensor has failed since."},
		{name: "disk", typ: reflect.TypeFor[api.Disk](), doc: "An instance's filesystem, in bytes, and the earliest time at which the provider allows another resize."},
		{name: "usage", fields: usageFields, doc: "What ctx.sensors.cpu returns: the mean share of their request that the measured Pods use, and a dict of each one's millicores by its name. A new Pod has none."},
		{name: "health", typ: reflect.TypeFor[api.Health](), doc: "An instance's own view of itself. Flushed and replayed are positions in the WAL, and busy is the command that it is still carrying out."},
		{name: "settings", typ: reflect.TypeFor[api.Settings](), doc: "What ctx.postgres.settings returns."},
		{name: "commit", fields: commitFields, doc: "What ctx.git.fetch returns: a cluster's spec, and the keys of it that the manifest leaves out."},
	}
	for _, b := range parts {
		for _, v := range b.Values {
			all = append(all, answerType{name: v.Name, doc: v.Doc, typ: v.Type})
		}
	}
	return decl.SortByName(all, answerOrder, func(a answerType) string { return a.name })
}

func (r *request) view(name string, v any) starlark.Value {
	return r.process.vocabulary.fixedView(name, v)
}

// needs records a mistake if the plant lacks a part.
func (r *request) needs(has bool, what, hint string) {
	if !has {
		r.note(newMistake(hint, "%s needs %s", r.function.path, what))
	}
}

func readDisks(r *request) (starlark.Value, error) {
	cluster := r.cluster("cluster")
	r.needs(r.process.disks != nil, "a collector", `start one with controller(watches = ["DiskUsage"])`)
	if r.err != nil {
		return nil, r.err
	}
	last, disks := r.process.disks.Last(r.worker, cluster.Key), new(starlark.Dict)
	for _, disk := range last.Disks {
		r.note(disks.SetKey(starlark.String(disk.Instance), r.view("disk", disk)))
	}
	r.note(r.meter.alloc(times(int64(disks.Len()), objectSize)))
	return newBundle("disks", disksFields, disks, seconds(last.Taken), starlark.Bool(last.Failing)), r.err
}

func readCPU(r *request) (starlark.Value, error) {
	cluster, cpu := r.cluster("cluster"), r.process.sensors.CPU()
	r.needs(cpu != nil, "Pods under load", "give the scenario some, as in traffic: {rate: 500/s}")
	if r.err != nil {
		return nil, r.err
	}
	usage, err := cpu.Read(cluster.Key)
	if err != nil {
		return answer(nil, err)
	}
	var total int64
	pods := new(starlark.Dict)
	for _, name := range slices.Sorted(maps.Keys(usage.Millicores)) {
		total += usage.Millicores[name]
		r.note(pods.SetKey(starlark.String(name), starlark.MakeInt64(usage.Millicores[name])))
	}
	r.note(r.meter.alloc(size(pods)))
	if r.err != nil {
		return nil, r.err
	}
	cpu.ReportUsage(r.worker, usage, total, pods.Len())
	mean := float64(total) / float64(max(pods.Len(), 1)*api.Request)
	return answer(newBundle("usage", usageFields, starlark.Float(mean), pods, starlark.MakeInt(api.Request), seconds(usage.Taken), seconds(usage.Window)), nil)
}

// instance returns the name of an instance, which the script can give as a name or as a Pod.
func (r *request) instance(name string) string {
	if pod, ok := r.value(name).(*object); ok && pod.kind.Kind == api.Pods.Kind {
		return pod.meta().Name
	}
	return r.text(name)
}

func (r *request) database() (db api.Database, instance string, timeout time.Duration) {
	db = r.process.sensors.Database()
	r.needs(db != nil, "a database", "ask for one with controller(database = True)")
	return db, r.instance("instance"), r.duration("timeout")
}

func ask[T any](name string, question func(api.Database, *client.Context, string, time.Duration) (T, error)) func(*request) (starlark.Value, error) {
	return func(r *request) (starlark.Value, error) {
		db, instance, timeout := r.database()
		if r.err != nil {
			return nil, r.err
		}
		v, err := question(db, r.worker, instance, timeout)
		return answer(r.view(name, v), err)
	}
}

func command(r *request) (starlark.Value, error) {
	db, instance, timeout := r.database()
	c := api.Command{Verb: word(r, "command", api.Verbs...), Instance: r.instance("target"), Version: r.count("version"), Wait: r.duration("wait")}
	parameters := reflect.ValueOf(&c.Parameters).Elem()
	r.note(r.process.vocabulary.shapes[parameters.Type()].store(parameters, "parameters", r.value("parameters")))
	switch {
	case c.Verb == api.Configure && !validParameters(c.Parameters):
		r.note(newMistake("give them all, as in parameters = cluster.spec.parameters", "configure got parameters that are missing or out of range"))
	case (c.Verb == api.Follow || c.Verb == api.DropSlot) && c.Instance == "":
		r.note(r.misuse("needs a target to %s", c.Verb))
	case c.Verb == api.Prepare && c.Version == 0:
		r.note(r.misuse("needs a version to prepare"))
	}
	if r.err != nil {
		return nil, r.err
	}
	return errorValue(db.Run(r.worker, instance, timeout, c)), nil
}

func fetch(r *request) (starlark.Value, error) {
	repository := r.process.sensors.Git()
	r.needs(repository != nil, "a repository", "ask for one with controller(syncs = True)")
	if r.err != nil {
		return nil, r.err
	}
	commit, err := repository.Fetch(r.worker)
	var omitted starlark.Tuple
	for _, key := range commit.Omitted {
		omitted = append(omitted, starlark.String(key.String()))
	}
	return answer(newBundle("commit", commitFields, starlark.MakeInt(commit.Number), r.view("spec", commit.Spec), omitted), err)
}
