package external

import "github.com/loopsim/loopsim/plant/api"

// call is a call to the cloud that should take effect exactly once.
type call struct {
	// token is the same in every reconcile and process, because it is derived from the UID.
	token string
	make  func(token string) (api.CloudID, error)
	// find searches for what an earlier attempt created, and returns "" if it finds nothing.
	find func() (api.CloudID, error)
}

// onceStrategy makes the call of a step that has no ID yet. The caller records the ID
// afterwards, unless it crashes first.
type onceStrategy interface {
	do(rec *reconciliation, step *api.Checkpoint, c call) (api.CloudID, error)
}

// withToken sends an idempotency token. Only the provider can act and remember in one atomic
// step. However often the call is repeated, the provider acts once and returns the same
// answer.
type withToken struct{}

func (withToken) do(_ *reconciliation, _ *api.Checkpoint, c call) (api.CloudID, error) {
	return c.make(c.token)
}
