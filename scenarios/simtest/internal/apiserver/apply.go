package apiserver

import (
	"errors"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim/kube"
)

// settledApply is an apply that has succeeded, and the object that it left.
type settledApply struct {
	manager string
	intent  digest
	result  *kube.Object
}

func (l *fieldOwners) settledFor(part kube.Part) *settledApply {
	if part == kube.Status {
		return &l.settled[1]
	}
	return &l.settled[0]
}

// unsettle forgets the applies that would have work to do after a write.
func (l *fieldOwners) unsettle(part kube.Part, before, after *kube.Object) {
	*l.settledFor(part) = settledApply{}
	if l.applied && (before == nil || !sameMetadata(before, after)) {
		clear(l.settled[:])
	}
}

// apply merges a manager's whole intent into an object, and creates it if need be.
func (s *Server) apply(w write, key kube.Key, p Patch) (*kube.Object, error) {
	if w.kind.isEventsAPI() {
		return nil, Unsupported("server-side apply of an events.k8s.io Event: apply a core/v1 Event")
	}
	current, err := s.Find(w.kind, key)
	if err != nil {
		return nil, err
	}
	l := new(fieldOwners)
	if current != nil {
		l = s.ownersOf(current)
	} else if w.subresource() != "" {
		return nil, kube.ErrNotFound
	}
	intent, reviewed := digestOf(p.Data), s.hasWebhooks(w.kind, operationOn(current), w.subresource())
	// An operator applies the same intent in every reconcile. The garbage collector's writes are not tracked, so
	// the metadata is compared.
	if last := l.settledFor(w.part); !reviewed && !w.scale && last.manager == w.Manager && last.intent == intent && sameMetadata(last.result, current) {
		return current, nil
	}
	if err := l.catchUp(); err != nil {
		return nil, err
	}
	change, err := s.merge(w, l.ownership, current, key, p, reviewed)
	if err != nil {
		return nil, err
	}
	stored, err := s.storeMerged(w, change.merged.DeepCopyObject().(client.Object), current)
	if err != nil || w.DryRun || s.Get(stored.Kind, key) == nil {
		return stored, err
	}
	l.advance(change, s.Kernel.Now())
	l.unsettle(w.part, current, stored)
	l.applied, s.fieldOwners[stored.UID] = true, l
	if !reviewed && !w.scale && change.merged.GetResourceVersion() == "" { // an intent with a version may conflict next time
		*l.settledFor(w.part) = settledApply{w.Manager, intent, stored}
	}
	return stored, nil
}

func (s *Server) storeMerged(w write, merged client.Object, current *kube.Object) (*kube.Object, error) {
	if current == nil {
		if merged.GetUID() != "" {
			return nil, Refuse(kube.ErrConflict, "uid mismatch: the object to apply has a UID, and none exists")
		}
		merged.SetResourceVersion("")
		return s.create(w, merged)
	}
	if merged.GetResourceVersion() == "" {
		merged.SetResourceVersion(versionText(current))
	}
	return s.update(w, merged, current)
}

// merge returns what an apply makes of an object. The result has only the part that is written, unless whole is set,
// as it is for webhooks.
func (s *Server) merge(w write, owners ownership, current *kube.Object, key kube.Key, p Patch, whole bool) (*fieldChange, error) {
	k := w.kind
	if whole && current != nil {
		live := new(unstructured.Unstructured)
		if err := k.Fill(live, s.document(current), true); err != nil {
			return nil, err
		}
		live.SetManagedFields(owners.entries)
		return w.mergeInto(live, key, p)
	}
	live := partOf(current, w.part)
	if err := live.setMetadata(current); err != nil {
		return nil, err
	}
	inputs := fieldsKey{
		owners: owners.digest, liveMetadata: digestOf(live.metadata), live: live.digest, nextMetadata: digestOf([]byte(key.Namespace + "/" + key.Name)), next: digestOf(p.Data),
		manager: w.Manager, subresource: w.subresource(), apply: true, force: p.Force,
	}
	return k.fieldChanges.get(inputs, max(len(p.Data), len(live.text)), func() (*fieldChange, error) {
		u, err := live.unstructured(k, owners)
		if err != nil {
			return nil, err
		}
		return w.mergeInto(u, key, p)
	})
}

func (w write) mergeInto(live *unstructured.Unstructured, key kube.Key, p Patch) (*fieldChange, error) {
	intent, err := w.kind.readIntent(key, p.Data, w.part)
	if err != nil {
		return nil, err
	}
	managers, err := w.kind.fieldManagers()
	if err != nil {
		return nil, err
	}
	merged, err := managers[w.subresource()].Apply(live, intent, w.Manager, p.Force)
	if err != nil {
		return nil, applyRefusal(err)
	}
	change, err := newFieldChange(merged.(client.Object))
	if err == nil {
		change.merged, err = w.kind.Decode(merged.(client.Object))
	}
	return change, err
}

func applyRefusal(err error) error {
	switch status, isStatus := errors.AsType[*apierrors.StatusError](err); {
	case isStatus && status.ErrStatus.Details != nil:
		return &refusalError{kube.Error(status.ErrStatus.Reason), status.Error(), status.ErrStatus.Details.Causes}
	case isStatus:
		return Refuse(kube.Error(status.ErrStatus.Reason), status.Error())
	default:
		return Refuse(kube.ErrInternal, err.Error())
	}
}

// readIntent leaves out what the part does not take, so that no manager comes to own it.
func (k *Kind) readIntent(key kube.Key, data []byte, part kube.Part) (*unstructured.Unstructured, error) {
	intent := new(unstructured.Unstructured)
	err := kjson.Unmarshal(data, &intent.Object) // most are JSON, which the YAML parser reads far more slowly
	if err != nil {
		err = yaml.Unmarshal(data, &intent.Object)
	}
	if err != nil {
		return nil, Refuse(ErrBadRequest, err.Error())
	}
	if intent.GroupVersionKind() != k.GVK {
		return nil, Refuse(ErrBadRequest, "invalid object type: "+intent.GroupVersionKind().String())
	}
	maps.DeleteFunc(intent.Object, func(name string, _ any) bool {
		return k.HasStatus && !slices.Contains([]string{"apiVersion", "kind", "metadata"}, name) && (name == "status") != (part == kube.Status)
	})
	intent.SetName(key.Name)
	intent.SetNamespace(key.Namespace)
	return intent, nil
}
