package client

import (
	"cmp"

	"github.com/loopsim/loopsim/sim/kube"
)

// Screen asks the API server's gates about a request of this controller.
func (c *Conn) Screen(p kube.Permission) kube.Ruling {
	ruling := c.Server.Screen(kube.Access{User: c.Name, Role: c.Role, Permission: p})
	c.lastFault = cmp.Or(ruling.Cause, c.lastFault)
	return ruling
}

// passGates blocks a call that has reached the API server for as long as a gate holds it up.
func (c *Conn) passGates(ctx *Context, call Call) kube.Ruling {
	ruling := c.Screen(kube.Permission{Verb: call.Verb, Endpoint: kube.Endpoint{Kind: call.Kind, Status: call.Status}})
	if ruling.Wait > 0 {
		ctx.block(Block{On: OnReply, Call: call, For: ruling.Wait, Slowed: true, By: ruling.By, Cause: ruling.Cause})
		ctx.process.Sleep(ruling.Wait)
	}
	return ruling
}

// May reports whether the controller's role has a permission now.
func (ctx *Context) May(p kube.Permission) bool {
	allowed, _ := ctx.conn.Role.Allows(p)
	return allowed
}

// Configure makes a write to something that the API server holds, but that is not simulated as an object.
func (ctx *Context) Configure(call Call, apply func()) error {
	_, err := ctx.conn.Do(ctx, call, func() (*kube.Object, error) {
		apply()
		return nil, nil
	})
	return err
}
