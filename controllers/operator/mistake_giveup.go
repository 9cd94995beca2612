package operator

import (
	"errors"

	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// giveUpOnSensorError is a mistake: it returns an error if any sensor fails. One broken sensor
// then stops the steps that never needed it, and the status is not even updated to say so.
type giveUpOnSensorError struct{ steps }

func (r giveUpOnSensorError) observe(ctx *client.Context, key kube.Key) (snapshot, error) {
	s, err := r.steps.observe(ctx, key)
	if err == nil && s.sensorFailure() != "" {
		err = errors.New(s.sensorFailure()) // the mistake
	}
	return s, err
}
