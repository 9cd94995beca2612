package external

import "github.com/loopsim/loopsim/plant/api"

// actFirst makes the call whenever the ledger does not show it: at least once. If the
// reply is lost, or a crash comes before the ID is saved, the next pass makes it again.
func actFirst(_ *pass, _ *api.Checkpoint, c call) (api.CloudID, error) {
	return c.make("")
}
