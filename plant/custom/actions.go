package custom

import (
	"cmp"
	"strings"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// objectAction is what the three actions have in common.
type objectAction struct {
	manifest
	selector     kube.LabelSelector
	selectorText string
}

const whichName = "The object's name. By default, all objects of the kind in the namespace."

func (*objectAction) Part() record.Part { return record.AtSetpoint }

func (*objectAction) Check(c plant.Config) *decl.Problem { return c.Lacking(api.CustomPart) }

func (a *objectAction) selectorField() decl.Field {
	t := a.selector.Type().Where(func(text string) *decl.Problem {
		a.selectorText = strings.Join(strings.Fields(text), "")
		return nil
	})
	return decl.Option("selector", t, "", "Only the objects with these labels, as for kubectl -l.")
}

func (a *objectAction) subject() string {
	subject := plant.Either(a.name == "", "each "+a.kind.Name, a.kind.Name+" "+a.name)
	if a.namespace != "" {
		subject += " in " + a.namespace
	}
	if a.selectorText != "" {
		subject += " with " + a.selectorText
	}
	return subject
}

// each calls write for each object that the action selects, once the API server is up.
func (a *objectAction) each(s plant.Stage, write func(*kube.Object) error) {
	s.Server.WhenUp(func() {
		for _, o := range s.Server.Append(nil, a.kind, kube.Selector{Namespace: a.key().Namespace, Labels: a.selector}) {
			if a.name != "" && o.Name != a.name {
				continue
			}
			if err := write(o); err == nil {
				*s.Hits++
			}
		}
	})
}

// store writes an object's status, and then the rest. The status goes first, because the second
// write can remove the last finalizer, and the object with it.
func store(server *kube.Server, before *kube.Object, after kube.Object) error {
	change := kube.Patch{Before: *before, After: after}
	if _, err := server.Patch(record.User, change, kube.Status); err != nil {
		return err
	}
	_, err := server.Patch(record.User, change, kube.Main)
	return err
}

type create struct{ objectAction }

func (a *create) Type() decl.Type { return a.objectType() }

func (a *create) Describe() string { return a.subject() + " is created" }

func (a *create) Apply(s plant.Stage) {
	s.Server.WhenUp(func() {
		object, ok := a.newObject(s.Server.Store)
		if !ok {
			return
		}
		created, err := s.Server.Create(record.User, object)
		if err == nil { // a create drops the status, so that takes a second write
			_, err = s.Server.Patch(record.User, kube.Patch{Before: *created, After: object}, kube.Status)
		}
		if err == nil {
			*s.Hits++
		}
	})
}

type patch struct{ objectAction }

func (a *patch) Type() decl.Type {
	return decl.Mapping(func() []decl.Field { return append(a.fields(whichName), a.selectorField()) }).Checked(func() *decl.Problem {
		if a.changes() == nil {
			return &decl.Problem{What: "this changes nothing", Hint: "give spec, status, labels, annotations, finalizers or ownerReferences"}
		}
		return a.checkLists()
	})
}

func (a *patch) changes() []string {
	changes := describePatch(nil, "", map[string]any{"spec": a.spec, "status": a.status, "labels": a.labels, "annotations": a.annotations})
	if a.finalizers != nil {
		changes = append(changes, "finalizers is set to "+formatValue(a.finalizers))
	}
	if a.owners != nil {
		changes = append(changes, "ownerReferences is replaced")
	}
	return changes
}

func (a *patch) Describe() string { return "in " + a.subject() + ", " + summarize(a.changes()) }

func (a *patch) Apply(s plant.Stage) {
	a.each(s, func(o *kube.Object) error {
		after, ok := a.applyTo(api.CustomType(a.kind).View(o), s.Server.Store)
		if !ok {
			return kube.ErrNotFound
		}
		return store(s.Server, o, after)
	})
}

type remove struct {
	objectAction
	propagation kube.Propagation
}

func (a *remove) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		propagation := decl.Word(&a.propagation, kube.Background, kube.Foreground, kube.Orphan)
		return append(append([]decl.Field{a.kindField()}, a.keyFields(whichName)...), a.selectorField(),
			decl.Option("propagation", propagation, "background", "Whether its dependents are deleted after it, before it, or not at all."))
	})
}

func (a *remove) Describe() string {
	how := map[kube.Propagation]string{kube.Foreground: " in the foreground", kube.Orphan: ", and its dependents are orphaned"}
	return a.subject() + " is deleted" + how[a.propagation]
}

func (a *remove) Apply(s plant.Stage) {
	a.each(s, func(o *kube.Object) error {
		_, err := s.Server.DeleteWith(record.User, a.kind, o.Key, kube.DeleteOptions{Propagation: cmp.Or(a.propagation, kube.Background)})
		return err
	})
}
