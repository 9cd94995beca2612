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

// resources creates and deletes a job's cloud resources. Each has one step in the ledger.
type resources struct {
	cloud api.Cloud
	types []api.CloudType
	once  onceStrategy
	// propagation is how long the provider's reads may take to show a new resource.
	propagation time.Duration
	poll        time.Duration
}

// ensure returns a step's resource once it is ready. It takes only the ID from the ledger, and
// asks the provider for the state.
func (r *resources) ensure(rec *reconciliation, step *api.Checkpoint, order api.Order) (api.CloudResource, error) {
	var none api.CloudResource
	if step.ID == "" {
		if err := r.create(rec, step, order); err != nil {
			return none, err
		}
	}
	have, err := r.cloud.Get(rec.Context, step.ID)
	missing := errors.Is(err, kube.ErrNotFound)
	switch {
	case missing && (step.State == api.StepReady || rec.now() >= step.At+record.Time(r.propagation)):
		if err := r.forget(rec, step); err != nil {
			return none, err
		}
		return r.ensure(rec, step, order)
	case missing, err == nil && !have.Ready:
		return none, waitError{r.poll, api.Waiting, fmt.Sprintf("%s is not ready yet", step.ID)}
	case err != nil:
		return none, err
	}
	step.State = api.StepReady
	return have, rec.save()
}

func (r *resources) create(rec *reconciliation, step *api.Checkpoint, order api.Order) error {
	order.Tags = rec.tags(step.Attempt)
	id, err := r.once.do(rec, step, call{
		token: fmt.Sprintf("uid%d/%s/%d", rec.cluster.UID, order.Type, step.Attempt),
		make: func(token string) (api.CloudID, error) {
			order.Token = token
			return r.cloud.Create(rec.Context, order)
		},
		find: func() (api.CloudID, error) {
			tagged, err := r.cloud.Find(rec.Context, order.Tags)
			if i := slices.IndexFunc(tagged, func(t api.CloudResource) bool { return t.Type == order.Type && t.Tags == order.Tags }); i >= 0 {
				return tagged[i].ID, nil
			}
			return "", err
		},
	})
	if err != nil {
		return err
	}
	// A crash here leaves a resource that only the provider knows about.
	step.State, step.ID, step.At = api.StepMade, id, rec.now()
	return rec.save()
}

// forget gives up on a resource that cannot be found. The next attempt gets a new token,
// because the provider would answer the old token with the old ID.
func (r *resources) forget(rec *reconciliation, step *api.Checkpoint) error {
	if step.State != api.StepReady { // the resource may exist but not be visible yet, and would then leak
		if err := r.cloud.Delete(rec.Context, step.ID); kube.IgnoreNotFound(err) != nil {
			return err
		}
	}
	*step = api.Checkpoint{Attempt: step.Attempt + 1}
	return rec.save()
}

// release deletes everything that the job has created, in reverse order, because the provider
// refuses to delete a parent that has a child. It is safe to interrupt and run again.
func (r *resources) release(rec *reconciliation, because string) error {
	undo := &rec.ledger.Rollback
	if undo.Done {
		return nil
	}
	if undo.Because == "" {
		*undo = api.Rollback{Because: because, Since: rec.now(), Generation: rec.cluster.Generation}
		if err := rec.save(); err != nil {
			return err
		}
	}
	// A create may have succeeded without being recorded. A search by tag finds that resource once
	// the provider's reads catch up.
	remaining := time.Duration(undo.Since-rec.now()) + r.propagation
	tagged, err := r.cloud.Find(rec.Context, rec.tags(0))
	if err != nil {
		return err
	}
	for i, t := range slices.Backward(r.types) {
		step := &rec.ledger.Steps[i]
		ids := owned(*step, t, tagged)
		// Only the first step needs this wait. A later step's resource blocks the deletion of its
		// parent.
		if i == 0 && ids == nil && step.State != api.StepDeleted && remaining > 0 {
			return waitError{remaining, api.Waiting, fmt.Sprintf("an unrecorded %s may still appear", t)}
		}
		if err := r.delete(rec, step, ids); err != nil {
			return err
		}
	}
	undo.Done = true
	return nil
}

// owned returns the IDs of a step's resources: the one in the ledger, and any found by tag.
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

func (r *resources) delete(rec *reconciliation, step *api.Checkpoint, ids []api.CloudID) error {
	for _, id := range ids {
		// NotFound counts as success: an earlier reconcile, or a person, has already deleted the
		// resource.
		if err := r.cloud.Delete(rec.Context, id); kube.IgnoreNotFound(err) != nil {
			return err
		}
		step.State = api.StepDeleted
	}
	step.ID = ""
	return rec.save()
}
