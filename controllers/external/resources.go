package external

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// resources makes and deletes a job's resources, a step of the ledger to each.
type resources struct {
	cloud api.Cloud
	types []api.CloudType
	once  once
	// propagation is how long the provider's reads may take to show a new resource.
	propagation time.Duration
	poll        time.Duration
}

// ensure returns a step's resource once it is ready. It asks the provider, and
// takes the ledger's word only for the name.
func (r *resources) ensure(p *pass, step *api.Checkpoint, order api.Order) (api.CloudResource, error) {
	var none api.CloudResource
	if step.ID == "" {
		if err := r.create(p, step, order); err != nil {
			return none, err
		}
	}
	have, err := r.cloud.Get(p.Context, step.ID)
	missing := errors.Is(err, kube.ErrNotFound)
	switch {
	case missing && (step.State == api.StepReady || p.now() >= step.At+record.Time(r.propagation)):
		if err := r.forget(p, step); err != nil {
			return none, err
		}
		return r.ensure(p, step, order)
	case missing, err == nil && !have.Ready:
		return none, wait{r.poll, api.Waiting, fmt.Sprintf("%s is not ready yet", step.ID)}
	case err != nil:
		return none, err
	}
	step.State = api.StepReady
	return have, p.save()
}

func (r *resources) create(p *pass, step *api.Checkpoint, order api.Order) error {
	order.Tags = p.tags(step.Attempt)
	id, err := r.once(p, step, call{
		token: fmt.Sprintf("uid%d/%s/%d", p.cluster.UID, order.Type, step.Attempt),
		make: func(token string) (api.CloudID, error) {
			order.Token = token
			return r.cloud.Create(p.Context, order)
		},
		find: func() (api.CloudID, error) {
			tagged, err := r.cloud.Find(p.Context, order.Tags)
			if i := slices.IndexFunc(tagged, func(t api.CloudResource) bool { return t.Type == order.Type && t.Tags == order.Tags }); i >= 0 {
				return tagged[i].ID, nil
			}
			return "", err
		},
	})
	if err != nil {
		return err
	}
	// A crash here leaves a resource that only the provider knows of.
	step.State, step.ID, step.At = api.StepMade, id, p.now()
	return p.save()
}

// forget gives up a resource that cannot be found. The next attempt has a new token,
// since the old one would be answered with the old name.
func (r *resources) forget(p *pass, step *api.Checkpoint) error {
	if step.State != api.StepReady { // it may be only slow to show, and forgetting it would leak it
		if err := r.cloud.Delete(p.Context, step.ID); kube.IgnoreNotFound(err) != nil {
			return err
		}
	}
	*step = api.Checkpoint{Attempt: step.Attempt + 1}
	return p.save()
}

// release deletes all that the job has made, last first, since the provider keeps a
// parent while it has a child. It can be cut short anywhere, and run again.
func (r *resources) release(p *pass, because string) error {
	undo := &p.ledger.Rollback
	if undo.Done {
		return nil
	}
	if undo.Because == "" {
		*undo = api.Rollback{Because: because, Since: p.now(), Generation: p.cluster.Generation}
		if err := p.save(); err != nil {
			return err
		}
	}
	// A create may have landed and never been recorded. Its tag finds it, in time.
	doubt := time.Duration(undo.Since-p.now()) + r.propagation
	tagged, err := r.cloud.Find(p.Context, p.tags(0))
	if err != nil {
		return err
	}
	for i, t := range slices.Backward(r.types) {
		step := &p.ledger.Steps[i]
		ids := owned(*step, t, tagged)
		// A later step needs no such wait: its parent cannot be deleted before it.
		if i == 0 && ids == nil && step.State != api.StepDeleted && doubt > 0 {
			return wait{doubt, api.Waiting, fmt.Sprintf("an unrecorded %s may yet show", t)}
		}
		if err := r.delete(p, step, ids); err != nil {
			return err
		}
	}
	undo.Done = true
	return nil
}

// owned returns the resources of a type that a step names, or that bear the tag.
func owned(step api.Checkpoint, t api.CloudType, tagged []api.CloudResource) (ids []api.CloudID) {
	if step.ID != "" {
		ids = append(ids, step.ID)
	}
	for _, found := range tagged {
		if found.Type == t && found.ID != step.ID && found.Tags.Attempt == step.Attempt {
			ids = append(ids, found.ID)
		}
	}
	return ids
}

func (r *resources) delete(p *pass, step *api.Checkpoint, ids []api.CloudID) error {
	for _, id := range ids {
		// NotFound is success: an earlier pass, or a person, has got there first.
		if err := r.cloud.Delete(p.Context, id); kube.IgnoreNotFound(err) != nil {
			return err
		}
		step.State = api.StepDeleted
	}
	step.ID = ""
	return p.save()
}
