package controllers

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// openLoop is a person with a runbook: told of a change, it runs the commands
// and leaves. It reads nothing, so it is right only as long as every
// command works and nothing else happens.
type openLoop struct{ pods api.PodClient }

func (c openLoop) scale(ctx *client.Context, e clusterEvent) error {
	for i := e.Old.Spec.Replicas; i < e.New.Spec.Replicas; i++ {
		if err := c.pods.Create(ctx, api.NumberedPod(e.New, i)); err != nil {
			return err
		}
	}
	for i := e.Old.Spec.Replicas - 1; i >= e.New.Spec.Replicas; i-- {
		if err := c.pods.Delete(ctx, api.NumberedPod(e.New, i).Key); kube.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}

// OpenLoop is the design of the open-loop controller.
type OpenLoop struct{}

// Fields declares the options.
func (*OpenLoop) Fields() []decl.Field { return nil }

// Setup runs the controller on each edit that the user makes.
func (*OpenLoop) Setup(m *manager.Manager, _ api.Sensors) {
	manager.HandleCommands(m, api.Clusters, openLoop{client.For(api.Pods, client.Live)}.scale)
}

// Role says what the controller needs and what it looks after.
func (*OpenLoop) Role() api.Role { return api.LookingAfter(api.PodsPart, api.LinearPart) }

// Loop describes the controller.
func (*OpenLoop) Loop() Loop {
	return Loop{Wakes: "on command", Decides: "runs the commands, never checks", Files: []string{"openloop.go"}}
}
