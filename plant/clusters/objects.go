package clusters

import (
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// childKind is a kind that a person can delete or edit, and the part that provides the kind.
type childKind struct {
	*kube.Kind
	part api.Part
}

var (
	podKind        = childKind{api.Pods.Kind, api.RolloutsPart}
	replicaSetKind = childKind{api.ReplicaSets.Kind, api.RolloutsPart}
	cronJobKind    = childKind{api.CronJobs.Kind, api.CronPart}
)

// onObjects holds the options that select some of a cluster's objects.
type onObjects struct {
	plant.OnClusters
	kind childKind
	name string
}

func (*onObjects) Part() record.Part { return record.AtPlant }

func (o *onObjects) fields(kinds ...childKind) []decl.Field {
	var choices []decl.Choice[childKind]
	for _, kind := range kinds {
		choices = append(choices, decl.Choice[childKind]{Word: kind.Name, Value: kind, Also: kind.Aliases})
	}
	return []decl.Field{
		decl.Required("kind", decl.OneOf(&o.kind, choices...), "The kind of the object."),
		decl.Option("name", decl.Text(&o.name), "", "The object's name. By default, all of the cluster's objects of that kind."),
		o.ClustersField(),
	}
}

func (o *onObjects) Check(c plant.Config) *decl.Problem {
	problem := c.Lacking(o.kind.part)
	if problem != nil {
		problem.Key, problem.What = "kind", "this plant has no such "+o.kind.Name
	}
	return problem
}

func (o *onObjects) subject() string {
	return plant.Either(o.name == "", "each "+o.kind.Name, o.kind.Name+" "+o.name)
}

type deleteObject struct{ onObjects }

func (a *deleteObject) Type() decl.Type {
	access, database := api.AccessPart, api.DatabasePart
	return decl.Mapping(func() []decl.Field {
		return a.fields(replicaSetKind, cronJobKind, childKind{api.Secrets.Kind, access}, childKind{api.Logins.Kind, access}, childKind{api.Proxies.Kind, access},
			childKind{api.Backups.Kind, database}, childKind{api.ConfigMaps.Kind, database}, childKind{api.Services.Kind, database},
			childKind{api.Poolers.Kind, database}, childKind{api.Certificates.Kind, database}, childKind{api.Budgets.Kind, api.MaintenancePart})
	}).Short("kind")
}

func (a *deleteObject) Describe() string { return a.subject() + " is deleted" }

func (a *deleteObject) Apply(s plant.Stage) { a.change(s, nil) }

// editable holds the fields that editObject can change, grouped by kind.
type editable struct {
	set api.ReplicaSetSpec
	job api.CronJobSpec
	pod api.PodSpec
}

func (e *editable) fields() []decl.Field {
	return []decl.Field{
		decl.Option("replicas", decl.Count(&e.set.Replicas, 0, api.MaxReplicas), "", "A ReplicaSet's size."),
		decl.Option("schedule", api.Schedule(&e.job.Schedule), "", "A CronJob's schedule."),
		decl.Option("suspend", decl.Bool(&e.job.Suspend), "", "Whether a CronJob is suspended."),
		decl.Option("image", api.Image(&e.pod.Image), "", "A Pod's image. The kubelet restarts its container in place."),
	}
}

type editObject struct {
	onObjects
	patch decl.Patch[editable]
}

func (a *editObject) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return append(a.fields(replicaSetKind, cronJobKind, podKind), a.patch.Fields((*editable).fields)...)
	}).Checked(func() *decl.Problem {
		keys := map[childKind][]string{replicaSetKind: {"replicas"}, cronJobKind: {"schedule", "suspend"}, podKind: {"image"}}[a.kind]
		for _, v := range a.patch.Values {
			if decl.Index(keys, v.Path[0]) < 0 {
				return &decl.Problem{Key: v.Path[0], What: fmt.Sprintf("%s cannot be edited in a %s", v.Path[0], a.kind.Name), Hint: "give its " + decl.Or(keys)}
			}
		}
		return a.patch.Given(strings.Join(keys, " or "))
	})
}

func (a *editObject) Describe() string { return "in " + a.subject() + ", " + a.patch.String() }

func (a *editObject) Apply(s plant.Stage) { a.change(s, a.edit) }

func (a *editObject) edit(o *kube.Object) kube.Object {
	switch a.kind {
	case replicaSetKind:
		return edited(a, api.ReplicaSets, o, func(e *editable) *api.ReplicaSetSpec { return &e.set })
	case cronJobKind:
		return edited(a, api.CronJobs, o, func(e *editable) *api.CronJobSpec { return &e.job })
	default:
		return edited(a, api.Pods, o, func(e *editable) *api.PodSpec { return &e.pod })
	}
}

func edited[Spec, Status comparable](a *editObject, t kube.Type[Spec, Status], o *kube.Object, spec func(*editable) *Spec) kube.Object {
	var e editable
	r := t.View(o)
	*spec(&e) = r.Spec
	a.patch.Apply(&e)
	r.Spec = *spec(&e)
	return t.Object(r)
}

// change edits each selected object. If edit is nil, it deletes the object.
func (o *onObjects) change(s plant.Stage, edit func(*kube.Object) kube.Object) {
	kind, name := o.kind.Kind, o.name
	s.Server.WhenUp(func() {
		which := api.Labelled(s.Cluster)
		if kind == api.Secrets.Kind { // a Secret is shared, and has no cluster label
			which.Labels = nil
		}
		for _, object := range s.Server.Append(nil, kind, which) {
			var err error
			switch {
			case name != "" && object.Name != name || object.Terminating():
				continue
			case edit == nil:
				_, err = s.Server.Delete(record.User, kind, object.Key)
			default:
				_, err = s.Server.Update(record.User, edit(object), kube.Main)
			}
			if err == nil {
				*s.Hits++
			}
		}
	})
}
