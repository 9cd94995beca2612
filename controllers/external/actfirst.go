package external

import "github.com/loopsim/loopsim/plant/api"

// actFirst makes the call whenever the ledger has no record of it: at least once. If the reply
// is lost, or the controller crashes before it saves the ID, the next reconcile repeats the
// call.
type actFirst struct{}

func (actFirst) do(_ *reconciliation, _ *api.Checkpoint, c call) (api.CloudID, error) {
	return c.make("")
}
