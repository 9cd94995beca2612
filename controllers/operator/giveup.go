package operator

import (
	"errors"

	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// gatherOrGiveUp is a mistake: if err != nil { return err }, after every sensor.
// One broken sensor then stops the steps that never needed it, and the status
// is not even written to say so.
func (r *reconciler) gatherOrGiveUp(ctx *client.Context, key kube.Key) (snapshot, error) {
	s, err := r.gather(ctx, key)
	if err == nil && s.blindSpot() != "" {
		err = errors.New(s.blindSpot())
	}
	return s, err
}
