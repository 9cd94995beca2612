package trial

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/manager"
)

type stepKey struct{}

// Upgrade restarts the scenario's own manager with another setup, if that is not nil. If there are programs, each
// container that starts from then on runs one of those. It takes a step's context.
func Upgrade(ctx context.Context, setup func(manager.Manager) error, programs []Program) error {
	k, inStep := ctx.Value(stepKey{}).(stepClient)
	if !inStep {
		return errors.New("an upgrade can only be one of a scenario's steps")
	}
	if programs != nil && k.guests == nil {
		return errors.New("the build has Programs, so the scenario needs some too")
	}
	return k.await("upgrade", func() {
		if programs != nil {
			k.guests.programs = programs
		}
		if setup != nil {
			k.deployments[0].Setup = setup
		}
		for _, h := range k.group.Hosts[:len(k.deployments[0].Names())] {
			k.kernel.SetCause(*k.cause)
			h.Shutdown(0, 0)
		}
	})
}
