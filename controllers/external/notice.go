package external

import (
	"fmt"

	"github.com/loopsim/loopsim/plant/api"
)

// notice sends a notification for each generation of the spec that it sees. A duplicate
// resource can be deleted later, but a duplicate message cannot.
type notice struct {
	cloud api.Cloud
	once  onceStrategy
}

func (n notice) converge(rec *reconciliation) error {
	step := &rec.ledger.Steps[0]
	if rec.ledger.Announcing != rec.cluster.Generation {
		rec.ledger.Announcing, *step = rec.cluster.Generation, api.Checkpoint{}
	}
	if step.ID != "" {
		return nil
	}
	message := api.Notification{Tags: rec.tags(0), Generation: rec.cluster.Generation}
	id, err := n.once.do(rec, step, call{
		token: fmt.Sprintf("uid%d/generation/%d", rec.cluster.UID, rec.cluster.Generation),
		make: func(token string) (api.CloudID, error) {
			message.Token = token
			return n.cloud.Notify(rec.Context, message)
		},
		find: func() (api.CloudID, error) { return n.cloud.FindSent(rec.Context, message) },
	})
	if err == nil {
		*step = api.Checkpoint{State: api.StepMade, ID: id, At: rec.now()}
	}
	return err
}
