package external

import "github.com/loopsim/loopsim/plant/api"

// call is one that should take effect exactly once.
type call struct {
	// token is the same in every pass and process, since it comes from the UID.
	token string
	make  func(token string) (api.CloudID, error)
	// find looks for what an earlier try made, and returns "" if nothing shows.
	find func() (api.CloudID, error)
}

// once makes a call whose step has no ID yet. The caller records the ID afterwards,
// if it lives that long.
type once func(p *pass, step *api.Checkpoint, c call) (api.CloudID, error)

// withToken leaves it to the provider, which alone can act and remember in one step.
// However often the call is repeated, it acts once and gives the same answer.
func withToken(_ *pass, _ *api.Checkpoint, c call) (api.CloudID, error) {
	return c.make(c.token)
}
