package star

import (
	"cmp"
	"maps"
	"slices"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// objectMembers declares the calls to the API server.
func objectMembers() []member {
	const lock = " With lock it is a Conflict if the object has changed since."
	return []member{
		{name: "get", params: "kind, key, live = None", returns: "object" + withError, call: get,
			doc: "Reads one object, by its key or by its name in this reconcile's namespace. A cache read takes no time, but may be stale. With live = True it calls the API server."},
		{name: "list", params: "kind, owner = None, labels = None, namespace = None, live = None", returns: "objects" + withError, call: list,
			doc: `Lists the objects with an owner or with some labels, oldest first. The default namespace is this reconcile's, and "" means all namespaces. Terminating objects are listed too.`},
		{name: "new", params: `kind, owner = None, name = ""`, returns: "object", call: newObject,
			doc: "Builds an object to pass to create, with its owner's namespace and labels and an owner reference. Only the scenario's own kinds can have no owner. It makes no API call. `loopsim explain kinds` lists the initial names and specs."},
		{name: "own", params: "object, owner", call: own, doc: "Makes an owner the object's controller, replacing any other. It makes no API call: update or patch the object afterwards."},
		{name: "create", params: "object", returns: anError, call: writer(kube.VerbCreate, kube.Main), slow: true,
			doc: "Creates an object. Like every successful write, it updates the script's copy to match the API server's."},
		{name: "update", params: "object", returns: anError, call: writer(kube.VerbUpdate, kube.Main), slow: true,
			doc: "Replaces the metadata and spec. It is a Conflict if the object has changed since it was read."},
		{name: "patch", params: "object, lock = False", returns: anError, call: writer(kube.VerbPatch, kube.Main), slow: true,
			doc: "Sends what has been set in the metadata and spec since the object was read, as a merge patch, in which a list is sent whole." + lock},
		{name: "updateStatus", params: "object", returns: anError, call: writer(kube.VerbUpdate, kube.Status), slow: true, doc: "Like update, for the status alone."},
		{name: "patchStatus", params: "object, lock = False", returns: anError, call: writer(kube.VerbPatch, kube.Status), slow: true, doc: "Like patch, for the status alone."},
		{name: "delete", params: `object, sameUID = False, lock = False, force = False, propagation = "background"`, returns: anError, call: remove, slow: true,
			doc: "Deletes the object with this name. With sameUID it is a Conflict if that object has a different UID." + lock + " With force there is no grace period. Propagation is background, foreground or orphan."},
		{name: "evict", params: "pod", returns: anError, call: evict, slow: true,
			doc: "Deletes a Pod through the eviction API. It is a TooManyRequests if the Pod's budget does not allow that, and an InternalError if the Pod has several budgets. A role must allow delete on Pod."},
	}
}

// source returns where a read of a kind goes.
func (r *request) source(k *kind) client.Source {
	p := r.process
	live := p.live
	if r.given("live") {
		live = r.flag("live")
	}
	switch {
	case r.err != nil:
	case live:
		r.note(r.countCall())
		return client.Live
	case !slices.Contains(p.cached, k.Kind):
		r.note(newMistake(`add live = True, or keep one with controller(caches = ["`+k.Name+`"]); a kind in owns or watches has one too`, "the script has no cache of %s", k.Name))
	}
	return p.cache
}

func get(r *request) (starlark.Value, error) {
	k := r.kind()
	key, isKey := r.value("key").(keyValue)
	if !isKey {
		key = keyValue{Namespace: r.key.Namespace, Name: r.text("key")}
	}
	from := r.source(k)
	if r.err != nil {
		return nil, r.err
	}
	if k.clusterScoped() {
		key.Namespace = ""
	}
	if key.Name == "" { // the zero key would list
		return answer(nil, kube.ErrNotFound)
	}
	found, err := from(r.worker, client.Query{Kind: k.Kind, Key: kube.Key(key)})
	if len(found) == 0 {
		return answer(nil, cmp.Or[error](err, kube.ErrNotFound))
	}
	return answer(&object{kind: k, stored: found[0]}, nil)
}

// selector reads the arguments owner, labels and namespace.
func (r *request) selector() kube.Selector {
	sel := kube.Selector{Namespace: r.key.Namespace}
	if r.given("namespace") {
		sel.Namespace = r.text("namespace")
	}
	labels := argument(r, "labels", asLabels)
	if r.given("owner") {
		if owner := r.stored("owner"); owner != nil {
			sel = kube.OwnedBy(*owner.meta())
		}
		if labels != nil {
			r.note(r.misuse("takes an owner or labels, and not both"))
		}
	}
	if labels != nil {
		for _, key := range slices.Sorted(maps.Keys(labels)) {
			sel.Labels = append(sel.Labels, kube.Requirement{Key: key, Value: labels[key]})
		}
	}
	return sel
}

func list(r *request) (starlark.Value, error) {
	k, sel := r.kind(), r.selector()
	from := r.source(k)
	if r.err != nil {
		return nil, r.err
	}
	if k.clusterScoped() {
		sel.Namespace = ""
	}
	objects, err := from.List(r.worker, k.Kind, sel)
	values, overrun := r.objectList(k, objects)
	if overrun != nil {
		return nil, overrun
	}
	return answer(values, err)
}

// objectList returns the script's own copies of some stored objects.
func (r *request) objectList(k *kind, objects []*kube.Object) (starlark.Value, error) {
	if err := r.meter.alloc(times(int64(len(objects)), objectSize)); err != nil {
		return nil, err
	}
	values := make([]starlark.Value, len(objects))
	for i, o := range objects {
		values[i] = &object{kind: k, stored: o}
	}
	return starlark.NewList(values), nil
}

// stored returns an argument that must be an object which was read from the API server.
func (r *request) stored(name string) *object {
	o := r.object(name)
	if o != nil && o.meta().UID == 0 {
		r.note(newMistake("create it first", "%s got %s that has not been created, as %s", r.function.path, aOrAn(o), name))
	}
	return o
}

func newObject(r *request) (starlark.Value, error) {
	k, name := r.kind(), r.text("name")
	if r.err == nil && k.Declared && !r.given("owner") {
		return k.wrap(&api.Custom{Meta: kube.Meta{Key: kube.Key{Namespace: r.key.Namespace, Name: name}}}), nil
	}
	if !r.given("owner") {
		r.note(r.misuse("needs owner"))
	}
	owner := r.stored("owner")
	if r.err != nil {
		return nil, r.err
	}
	return k.make(owner, name), nil
}

func own(r *request) (starlark.Value, error) {
	o, owner := r.object("object"), r.stored("owner")
	if r.err != nil {
		return nil, r.err
	}
	m := metaOf(o.edit())
	others := slices.DeleteFunc(slices.Clone(m.Owners), func(ref kube.OwnerRef) bool { return ref.Controller || ref.UID == owner.meta().UID })
	m.Owners, o.editable[editableOwners] = slices.Concat(others, []kube.OwnerRef{owner.reference()}), nil
	return starlark.None, nil
}

func writer(verb kube.Verb, part kube.Part) func(*request) (starlark.Value, error) {
	return func(r *request) (starlark.Value, error) {
		o := r.object("object")
		lock := client.Locking(verb == kube.VerbPatch && r.flag("lock"))
		if r.err != nil {
			return nil, r.err
		}
		if verb == kube.VerbCreate && metaOf(o.read()).Labels[api.ClusterLabel] != o.meta().Labels[api.ClusterLabel] {
			// Only the script's own copy knows which cluster ctx.new made the object for.
			return errorValue(invalid("the label %s cannot be changed", api.ClusterLabel)), nil
		}
		return errorValue(o.kind.write(r.worker, verb, part, o, lock)), nil
	}
}

func remove(r *request) (starlark.Value, error) {
	o := r.object("object")
	sameUID, lock := r.flag("sameUID"), r.flag("lock")
	options := kube.DeleteOptions{Now: r.flag("force"), Propagation: word(r, "propagation", kube.Background, kube.Foreground, kube.Orphan)}
	if r.err != nil {
		return nil, r.err
	}
	m := o.meta()
	if sameUID {
		options.UID = m.UID
	}
	if lock {
		options.ResourceVersion = m.ResourceVersion
	}
	return errorValue(o.kind.delete(r.worker, m.Key, options)), nil
}

func evict(r *request) (starlark.Value, error) {
	o := r.object("pod")
	if o != nil && o.kind.Kind != api.Pods.Kind {
		r.note(r.misuse("needs a Pod"))
	}
	if r.err != nil {
		return nil, r.err
	}
	return errorValue(o.kind.delete(r.worker, o.meta().Key, kube.DeleteOptions{Evict: true})), nil
}

// clusterScoped reports whether the kind's objects are in no namespace.
func (k *kind) clusterScoped() bool { return k.Kind == api.Nodes.Kind || k.Kind == api.Volumes.Kind }
